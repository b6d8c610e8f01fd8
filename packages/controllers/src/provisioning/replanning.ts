// When pods that have a place in the last plan are worth planning for again.
import {
  isTerminal,
  keyOf,
  minutes,
  type Pod,
  parseResources,
  resourcesFit,
  seconds,
  sumResources,
} from "@joiner/apis";
import { podRequests } from "@joiner/solver";
import type { BatchCause } from "../batcher.ts";
import type { Deps } from "../deps.ts";
import type { Stray } from "./assignments.ts";

type Uses = Pick<Deps, "state" | "assignments">;

export const RETRY_INTERVAL = seconds(10);
const [PODS_AN_INTERVAL, MOST_INTERVALS] = [1000, 12];
const LONGEST_STAND = minutes(5);

/**
 * Whether the last plan is too young to be made again. A large one would else be, for each few pods that stray. Those
 * that they strand go to the back of the scheduler's queue, so their nodes can be bought while it works through the second half.
 */
export function planStands(cause: BatchCause, deps: Uses & Pick<Deps, "spareRoom" | "runtime">): boolean {
  const { state, assignments, spareRoom, runtime } = deps;
  if (cause === "urgent" || (cause === "batch" && spareRoom.needsPlan)) return false;
  const pending = state.unschedulablePods();
  const hasPlace = (pod: Pod): boolean =>
    assignments.nodeOf(keyOf(pod)) !== undefined ||
    Boolean(state.nodes.get(pod.status?.nominatedNodeName ?? ""));
  if (pending.length <= PODS_AN_INTERVAL || !pending.every(hasPlace)) return false;
  const now = runtime.clock.now();
  const isInFirstHalf = now < assignments.boundAt + RETRY_INTERVAL && assignments.waitingShare > 0.5;
  const intervals = Math.min(MOST_INTERVALS, Math.ceil(pending.length / PODS_AN_INTERVAL));
  return now < assignments.plannedAt + (isInFirstHalf ? LONGEST_STAND : RETRY_INTERVAL * (intervals - 1));
}

function countsForOthers({ spec: { affinity, topologySpreadConstraints } }: Pod): boolean {
  return Boolean(affinity?.podAffinity ?? affinity?.podAntiAffinity ?? topologySpreadConstraints?.length);
}

/** Whether a pod that was bound where no plan put it may have cost another its place. Most only fill spare room. */
export function upsetsPlan({ pod: stray, hadPlace }: Stray, { state, assignments }: Uses): boolean {
  if (hadPlace && countsForOthers(stray)) return true;
  const { nodeName = "" } = stray.spec;
  const expected = assignments.expectedOn(nodeName);
  if (expected.length === 0) return false;
  const present = state.pods.byIndex("node", nodeName).filter((pod) => !isTerminal(pod));
  const allocatable = parseResources(state.nodes.get(nodeName)?.status?.allocatable);
  return !resourcesFit(sumResources([...present, ...expected].map(podRequests)), allocatable);
}
