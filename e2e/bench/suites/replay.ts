import { setTimeout } from "node:timers/promises";
import { type Duration, minutes, seconds } from "@joiner/apis";
import { Random } from "../../solver/generate/random.ts";
import type { LogLine } from "../../support/operator.ts";
import { World } from "../../support/world.ts";
import { count, inSeconds, megabytes, printTable, wallAndCpu } from "../figures.ts";
import { MeasuredOperator } from "../measured/operator.ts";
import {
  type Footprint,
  footprintTargets,
  longestLeaseGap,
  longestStall,
  PODS_A_NODE,
  reportErrors,
  requestsAMinute,
  SCRAPE_INTERVAL,
} from "../measured/targets.ts";
import { ReplayedFleet } from "../replay/fleet.ts";
import { type Recording, record } from "../replay/recording.ts";
import { serveReplay } from "../replay/server.ts";
import type { BenchOptions, Suite } from "../suite.ts";

interface Size {
  nodes: number;
  podsANode: number;
}

const SIZES: readonly Size[] = [
  { nodes: 1000, podsANode: PODS_A_NODE },
  { nodes: 5000, podsANode: 30 },
];
const PODS_REPLACED_A_SECOND = 20;
/** A kubelet's status is written this often when nothing has changed. */
const STATUS_INTERVAL = minutes(5);
/** The last pod event of a node is written up to 10 s late. */
const SETTLING = seconds(15);
/** Events are sent slowly, so those of a busy time take minutes to drain. */
const MOST_SETTLINGS = 24;

async function churn(
  fleet: ReplayedFleet,
  nodes: number,
  podsASecond: number,
  duration: Duration,
): Promise<void> {
  for (let second = 0; second < duration / seconds(1); second++) {
    for (let pod = 0; pod < podsASecond; pod++) fleet.replacePod();
    for (let node = 0; node < (nodes * seconds(1)) / STATUS_INTERVAL; node++) fleet.reportNode();
    await setTimeout(seconds(1));
  }
}

async function replay(
  world: World,
  recording: Recording,
  size: Size,
  { seed, quick }: BenchOptions,
): Promise<{ footprint: Footprint; row: Record<string, string> }> {
  const { nodes, podsANode } = size;
  const phase = quick ? seconds(30) : minutes(2);
  console.error(`Replaying ${count(nodes)} nodes`);
  const fleet = new ReplayedFleet(recording, size, new Random(seed));
  using server = await serveReplay(world.sandbox, fleet.collections);
  const log: LogLine[] = [];
  const env = { ...world.sandbox.operatorEnv, KUBECONFIG: server.kubeconfig };
  await using operator = await MeasuredOperator.start(env, log);
  const began = Date.now();
  await operator.untilLeading();
  const leading = Date.now();
  const start = await operator.vitals();

  await using scrapes = operator.scrapeEvery(SCRAPE_INTERVAL);
  await churn(fleet, nodes, PODS_REPLACED_A_SECOND, phase);
  const busy = await operator.vitals();
  for (let round = 0; round < MOST_SETTLINGS; round++) {
    const from = Date.now();
    await churn(fleet, nodes, 0, SETTLING);
    if (!server.requests.some(({ at, url }) => at > from + SETTLING / 2 && url.includes("/events"))) break;
  }
  const [quiet, settled] = [Date.now(), await operator.vitals()];
  await churn(fleet, nodes, 0, phase);
  const [ended, idle] = [Date.now(), await operator.vitals()];
  const { main, solver } = await operator.liveHeaps();

  const footprint = {
    nodes,
    peakBytes: idle.peakBytes,
    stall: longestStall([start, busy, settled, idle]),
    leaseGap: longestLeaseGap(server.requests, leading, ended),
    idleRequests: requestsAMinute(server.requests, quiet, ended),
  };
  const cores = (cpuMs: number): string => (cpuMs / phase).toFixed(2);
  const row = {
    Nodes: count(nodes),
    Pods: count(nodes * podsANode),
    "Leads after": `${inSeconds(leading - began)} (CPU ${inSeconds(start.cpuMs)})`,
    "Resident, at the end": megabytes(idle.residentBytes),
    Peak: megabytes(idle.peakBytes),
    "Live heaps": `${megabytes(main.bytes)} + ${megabytes(solver.bytes)}`,
    "Stall while starting": wallAndCpu(start.stall),
    "Stall after": wallAndCpu(longestStall([busy, settled, idle])),
    "Cores, churn / idle": `${cores(busy.cpuMs - start.cpuMs)} / ${cores(idle.cpuMs - settled.cpuMs)}`,
    "Errors logged": count(reportErrors(log)),
    Scrape: `${megabytes(scrapes.longest.bytes)} in ${inSeconds(scrapes.longest.ms)}`,
  };
  return { footprint, row };
}

/** Measures an operator whose cluster has one node, and records that node. */
async function recordAndIdle(world: World, { quick }: BenchOptions): Promise<[Recording, number]> {
  await using operator = await MeasuredOperator.start(world.sandbox.operatorEnv, world.log);
  await operator.untilLeading();
  await using _ = operator.scrapeEvery(SCRAPE_INTERVAL);
  const recording = await record(world);
  await setTimeout(quick ? seconds(5) : minutes(2));
  return [recording, (await operator.vitals()).residentBytes];
}

export const replayed: Suite = {
  name: "replay",
  summary: "The operator's memory, stalls and requests on a replayed watch of 1,000 and of 5,000 nodes",
  byDefault: false,
  async run(options) {
    await using world = await World.start({ sizes: options.sizes });
    const [recording, idleBytes] = await recordAndIdle(world, options);
    const results = [];
    for (const size of options.nodes ? [{ nodes: options.nodes, podsANode: PODS_A_NODE }] : SIZES)
      results.push(await replay(world, recording, size, options));
    printTable(
      `A replayed watch, with ${PODS_REPLACED_A_SECOND} pods replaced each second and then none`,
      results.map(({ row }) => row),
    );
    return [
      {
        measure: "Memory, idle with one node",
        target: megabytes(150e6),
        figure: megabytes(idleBytes),
        met: idleBytes <= 150e6,
      },
      ...results.flatMap(({ footprint }) => footprintTargets("replayed", footprint)),
    ];
  },
};
