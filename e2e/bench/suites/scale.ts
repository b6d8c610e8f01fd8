import { setTimeout } from "node:timers/promises";
import { isDeleting, messageOf, minutes, seconds } from "@joiner/apis";
import { type Manifest, workload } from "../../support/manifests.ts";
import { World } from "../../support/world.ts";
import { count, inSeconds, megabytes, printTable, wallAndCpu } from "../figures.ts";
import { createPool, reportProgress, runningPods } from "../live.ts";
import { auditedRequests } from "../measured/audit.ts";
import { MeasuredOperator, type Vitals } from "../measured/operator.ts";
import {
  footprintTargets,
  longestLeaseGap,
  longestStall,
  PODS_A_NODE,
  reportErrors,
  requestsAMinute,
  SCRAPE_INTERVAL,
} from "../measured/targets.ts";
import type { Suite } from "../suite.ts";

const NODES = 1000;
const REPLICAS = 100;
/** Twenty of these fill a D8s_v5. */
const REQUESTS = { cpu: "390m", memory: "1Gi" };
const PATIENCE = { limit: minutes(90), every: seconds(3) };
/** A fleet that has not changed for this long is taken to be as tight as it will get. */
const AT_REST = minutes(3);
/** Longer than the pool's `consolidateAfter`, at whose end each claim is marked. */
const SETTLING = seconds(35);

function deployments(pods: number, share: number): Manifest[] {
  return Array.from({ length: Math.ceil(pods / REPLICAS) }, (_, index) => {
    const replicas = Math.min(REPLICAS, pods - index * REPLICAS) * share;
    return workload("default", `service-${index}`, { replicas, requests: REQUESTS });
  });
}

/** Waits until this many pods run on as few nodes as can hold them, give or take 2%, and no node is on its way. */
async function untilCarrying(world: World, pods: number): Promise<void> {
  let changedAt = Date.now();
  const stop = world.claims.onChange(() => {
    changedAt = Date.now();
  });
  const isDone = (): boolean => {
    const [running, { nodes, claims }] = [runningPods(world), world];
    return (
      running === pods &&
      world.pods.size === pods &&
      nodes.size === claims.size &&
      (claims.size <= Math.ceil((1.02 * pods) / PODS_A_NODE) || Date.now() - changedAt > AT_REST) &&
      claims
        .values()
        .every((claim) => !isDeleting(claim) && !claim.metadata.annotations?.["joiner.dev/replacement"])
    );
  };
  await world.until(`${pods} pods run on a tight fleet`, isDone, PATIENCE);
  stop();
}

/** Events are sent slowly, so those of a scale-up take minutes to drain. Any that still come after ten count as idle. */
async function untilSettled(world: World): Promise<void> {
  const latest = Date.now() + minutes(10);
  let changedAt = Date.now();
  const stop = world.seenEvents.onChange(() => {
    changedAt = Date.now();
  });
  await world.until(
    "no more events come",
    () => Date.now() > Math.min(changedAt + SETTLING, latest),
    PATIENCE,
  );
  stop();
}

async function leftovers(world: World): Promise<number> {
  const { vms, nics, disks } = await world.azure.show();
  return vms.length + nics.length + disks.length + world.nodes.size + world.claims.size;
}

export const scale: Suite = {
  name: "scale",
  summary: "In the sandbox: from nothing to 1,000 nodes and 20,000 pods, then half, then none",
  byDefault: false,
  async run({ sizes, nodes = NODES, quick }) {
    const pods = nodes * PODS_A_NODE;
    await using world = await World.start({ sizes, large: true, schedulerBackoff: seconds(30) });
    using _progress = reportProgress("scale", world);
    await using operator = await MeasuredOperator.start(world.sandbox.operatorEnv, world.log);
    // In a cluster it would not share its CPU with the control plane.
    await operator.raisePriority().catch((error: unknown) => {
      console.error(`The operator keeps its CPU priority, so stalls will be longer: ${messageOf(error)}`);
    });
    await operator.untilLeading();
    const leading = Date.now();
    await using _ = operator.scrapeEvery(SCRAPE_INTERVAL);
    const disruption = { consolidateAfter: "30s", budgets: [{ nodes: "100%" }] };
    await createPool(world, { sizes: ["Standard_D8s_v5"], spec: { disruption } });

    const readings: Vitals[] = [await operator.vitals()];
    const rows: Record<string, string>[] = [];
    const phase = async (name: string, work: () => Promise<unknown>): Promise<void> => {
      const [began, cpuBefore, logged] = [Date.now(), readings.at(-1)?.cpuMs ?? 0, world.log.length];
      await work();
      const vitals = await operator.vitals();
      readings.push(vitals);
      const row = {
        Phase: name,
        Took: inSeconds(Date.now() - began),
        Nodes: count(world.nodes.size),
        Pods: count(world.pods.size),
        "Claims so far": count(world.claimHistory.size),
        "Operator's CPU": inSeconds(vitals.cpuMs - cpuBefore),
        Resident: megabytes(vitals.residentBytes),
        Peak: megabytes(vitals.peakBytes),
        "Longest stall": wallAndCpu(vitals.stall),
        "Errors logged": count(reportErrors(world.log.slice(logged))),
      };
      rows.push(row);
      console.error(JSON.stringify(row));
    };
    const scaleTo = async (share: number): Promise<void> => {
      await world.apply(...deployments(pods, share));
      await untilCarrying(world, pods * share);
    };

    await phase("Up", () => scaleTo(1));
    await phase("Settling", () => untilSettled(world));
    const idleFrom = Date.now();
    const idleTo = idleFrom + (quick ? seconds(30) : minutes(2));
    await phase("Idle", () => setTimeout(idleTo - Date.now()));
    await phase("Half", () => scaleTo(0.5));
    await phase("None", () => scaleTo(0));
    const ended = Date.now();
    const left = await world
      .until("nothing is left", async () => (await leftovers(world)) === 0, { limit: minutes(5) })
      .then(
        () => 0,
        () => leftovers(world),
      );

    printTable(`From nothing to ${count(nodes)} nodes and back`, rows);
    const requests = await auditedRequests(world.sandbox);
    return [
      ...footprintTargets("in the sandbox", {
        nodes,
        peakBytes: Math.max(...readings.map(({ peakBytes }) => peakBytes)),
        stall: longestStall(readings),
        leaseGap: longestLeaseGap(requests, leading, ended),
        idleRequests: requestsAMinute(requests, idleFrom, idleTo),
      }),
      {
        measure: "VMs, NICs, disks, Nodes and claims left over",
        target: "0",
        figure: count(left),
        met: left === 0,
      },
    ];
  },
};
