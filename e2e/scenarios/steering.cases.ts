import { isDaemonPod, keyOf, kinds, type Node } from "@joiner/apis";
import { beforeAll, expect, it } from "vitest";
import { Team } from "../support/team.ts";
import type { World } from "../support/world.ts";
import { D4 } from "./sizes.ts";

const sizes = [D4];

const isSteered = ({ metadata }: Node) =>
  Object.keys(metadata.annotations ?? {}).some((key) => /^joiner\.dev\/(held|nominated)-until$/.test(key));

/** Collects the team's nodes that were ever cordoned, and the last nomination of each of its pods. */
function watch(world: World, team: Team) {
  const seen = { held: new Set<string>(), nominations: new Map<string, string>() };
  world.nodes.onChange(
    (node) => node?.spec?.unschedulable && team.nodes().includes(node) && seen.held.add(keyOf(node)),
  );
  world.pods.onChange(
    (pod) =>
      pod?.metadata.namespace === team.name &&
      pod.status?.nominatedNodeName &&
      seen.nominations.set(keyOf(pod), pod.status.nominatedNodeName),
  );
  return seen;
}

/** For a sandbox with the general sizes and one operator. They need no settings of their own, and so no sandbox. */
export function steeringCases(shared: () => World): void {
  let world: World;
  beforeAll(() => {
    world = shared();
  });

  it.concurrent("holds a new node until it has its DaemonSet pod, nominates its pods, and leaves no mark", async () => {
    const team = await Team.create(world, "tight", { sizes });
    const seen = watch(world, team);
    await team.deploy("agent", { kind: "DaemonSet", requests: { cpu: "300m" } });
    await team.deploy("web", { replicas: 3, requests: { cpu: "1" } });
    await team.untilRunning(3);
    const node = team.nodes()[0]!.metadata.name;
    expect([...seen.held]).toEqual([node]);
    expect(world.log).toContainEqual(expect.objectContaining({ message: "planned", steered: true }));
    expect([...seen.nominations.values()]).toEqual([node, node, node]);
    expect([...world.pods.values()].filter(({ spec }) => spec.nodeName === node)).toHaveLength(4);
    await team.until(
      "no mark is left",
      () => !team.nodes().some((one) => isSteered(one) || one.spec?.unschedulable),
    );
  });

  it.concurrent("keeps a DaemonSet pod's room until the scheduler comes to it", async () => {
    const team = await Team.create(world, "queued", { sizes });
    // The gate stands for a long queue.
    const schedulingGates = [{ name: "example.com/queue" }];
    await team.deploy("agent", { kind: "DaemonSet", requests: { cpu: "1" }, pod: { schedulingGates } });
    await team.deploy("web", { replicas: 2, requests: { cpu: "1" } });
    await team.untilRunning(2);
    await team.until("no mark is left", () => !team.nodes().some(isSteered));
    const first = team.nodes()[0]!.metadata.name;
    await team.deploy("later", { requests: { cpu: "1" } });
    await team.untilRunning(3);
    expect(team.pods().filter(({ spec }) => spec.nodeName === first)).toHaveLength(2);

    const agent = [...world.pods.values()].find(
      (pod) => isDaemonPod(pod) && pod.status?.nominatedNodeName === first,
    )!;
    expect(agent.spec.nodeName).toBeUndefined();
    await world.kube.patch(kinds.pod, keyOf(agent), { spec: { schedulingGates: null } }, world.call);
    await team.until("it is bound", () => world.pods.get(keyOf(agent))?.spec.nodeName === first);
  });

  it.concurrent("holds no node for a pod that could preempt another", async () => {
    const team = await Team.create(world, "urgent", { sizes });
    await world.apply({
      apiVersion: "scheduling.k8s.io/v1",
      kind: "PriorityClass",
      metadata: { name: "urgent" },
      value: 1000,
    });
    await team.deploy("batch");
    await team.untilRunning(1);
    const seen = watch(world, team);
    const term = {
      key: "kubernetes.io/hostname",
      operator: "NotIn",
      values: [team.nodes()[0]!.metadata.name],
    };
    const nodeAffinity = {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions: [term] }] },
    };
    await team.deploy("api", { pod: { priorityClassName: "urgent", affinity: { nodeAffinity } } });
    await team.untilRunning(2);
    expect(seen).toEqual({ held: new Set(), nominations: new Map() });
  });

  it("withdraws a nomination that an earlier run left, and keeps one to a node that it does not steer", async () => {
    const team = await Team.create(world, "stale", { sizes });
    // No scheduler looks after these pods, so only Joiner can change their nomination.
    await team.deploy("web", { replicas: 2, pod: { schedulerName: "absent" } });
    await team.until("the pods exist", () => team.pods().length === 2);
    const [ours, theirs] = team.pods().map(keyOf);
    await world.kube.patch(
      kinds.pod,
      ours!,
      { status: { nominatedNodeName: "steered" } },
      { subresource: "status", ...world.call },
    );
    await world.kube.patch(
      kinds.pod,
      theirs!,
      { status: { nominatedNodeName: "other" } },
      { subresource: "status", ...world.call },
    );
    // A later pod that is planned shows that the operator has seen those two.
    await team.deploy("huge", { requests: { cpu: "100" } });
    await team.untilEvent("PodTooLarge");

    await world.kube.create(
      kinds.node,
      {
        metadata: { name: "steered", annotations: { "joiner.dev/nominated-until": "2020-01-01T00:00:00Z" } },
      },
      world.call,
    );
    await team.until("the mark is gone", () => !isSteered(world.nodes.get("steered")!));
    const nominationOf = async (key: string) =>
      (await world.kube.get(kinds.pod, key, world.call))?.status?.nominatedNodeName;
    expect([await nominationOf(ours!), await nominationOf(theirs!)]).toEqual([undefined, "other"]);
  });
}
