import {
  isDaemonPod,
  isTerminal,
  type Node,
  type Pod,
  parseResources,
  resourcesFit,
  sumResources,
} from "@joiner/apis";
import { podRequests } from "@joiner/solver";
import { forEachSettled } from "../concurrency.ts";
import type { Deps } from "../deps.ts";
import type { ClusterState } from "../state/cluster-state.ts";
import { awaitedNode, isUnschedulable } from "../state/pods.ts";
import { isSteered } from "./marks.ts";

type Uses = Pick<Deps, "state" | "assignments">;

const MOST_ROUNDS = 6;

/** The pending pods that the plan has on this node. */
export function waitingPods(node: Node, { assignments }: Uses): Pod[] {
  return assignments.expectedOn(node.metadata.name).filter(isUnschedulable);
}

function isOpen(pod: Pod): boolean {
  return (isUnschedulable(pod) || awaitedNode(pod) !== undefined) && !pod.status?.nominatedNodeName;
}

/**
 * The pods without a nomination for which the node still has room. Nominating more would make the scheduler
 * fail the others in turn, since it counts every nominated pod as present, and leave their room to strangers.
 */
export function nominees(waiting: readonly Pod[], node: Node, present: readonly Pod[]): Pod[] {
  const allocatable = parseResources(node.status?.allocatable);
  let taken = sumResources(present.filter((pod) => !isTerminal(pod)).map(podRequests));
  return waiting.filter(isOpen).filter((pod) => {
    const more = sumResources([taken, podRequests(pod)]);
    const fits = resourcesFit(more, allocatable);
    if (fits) taken = more;
    return fits;
  });
}

/** Nominates to each node its DaemonSet pods, and then the pods that the plan has there. */
export function nominate(nodes: readonly Node[], deps: Uses, signal: AbortSignal): Promise<void> {
  const wanted = (node: Node): Pod[] => [...daemonsOf(node, deps), ...waitingPods(node, deps)];
  return nominateEach(nodes, wanted, deps, signal);
}

/** A DaemonSet pod without a priority queues behind all older pods, and those would take its room. */
export function nominateDaemons(node: Node, deps: Uses, signal: AbortSignal): Promise<void> {
  return nominateEach([node], () => daemonsOf(node, deps), deps, signal);
}

function daemonsOf(node: Node, { state }: Uses): Pod[] {
  return state.pods.byIndex("awaitedNode", node.metadata.name);
}

/**
 * Fills only empty nominations; the write's precondition keeps it from replacing one that preemption has just made.
 * The scheduler clears a nomination whenever it tries the pod and fails, which it may do while the others are being
 * written. So this goes round again, each round shorter than the last, until all stand.
 */
async function nominateEach(
  nodes: readonly Node[],
  wanted: (node: Node) => Pod[],
  { state: { pods } }: Uses,
  signal: AbortSignal,
): Promise<void> {
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const open = nodes.flatMap((node) => {
      const { name } = node.metadata;
      const present = [...pods.byIndex("node", name), ...pods.byIndex("nominatedNode", name)];
      return nominees(wanted(node), node, present).map((pod) => ({
        pod,
        patch: { status: { nominatedNodeName: name } },
      }));
    });
    if (open.length === 0) return;
    await forEachSettled(open, ({ pod, patch }) =>
      pods.update(pod, (current) => (isOpen(current) ? patch : undefined), signal),
    );
  }
}

/**
 * Withdraws Joiner's nominations to a node. Other autoscalers would ignore those pods for as long as they stand.
 * A DaemonSet pod keeps its own, since it can go nowhere else.
 */
export async function withdrawNominations(
  node: Node,
  state: ClusterState,
  signal: AbortSignal,
): Promise<void> {
  const { name } = node.metadata;
  const isOurs = (pod: Pod): boolean =>
    !pod.spec.nodeName &&
    !isDaemonPod(pod) &&
    pod.status?.nominatedNodeName === name &&
    isSteered(pod, node, state);
  await forEachSettled(state.pods.byIndex("nominatedNode", name), (pod) =>
    state.pods.update(
      pod,
      (current) => (isOurs(current) ? { status: { nominatedNodeName: null } } : undefined),
      signal,
    ),
  );
}
