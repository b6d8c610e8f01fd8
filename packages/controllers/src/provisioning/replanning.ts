// When pods that have a place in the last plan are worth planning for again.
import {
  type Duration,
  isTerminal,
  keyOf,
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

/** If all pending pods have a place, the pause grows with the time that the scheduler needs to go through them. */
function retryInterval({ state, assignments }: Uses): Duration {
  const pending = state.unschedulablePods();
  if (pending.some((pod) => assignments.nodeOf(keyOf(pod)) === undefined)) return RETRY_INTERVAL;
  return RETRY_INTERVAL * Math.max(1, Math.min(MOST_INTERVALS, Math.ceil(pending.length / PODS_AN_INTERVAL)));
}

/** Whether the last plan is too young to be made again. A large one would else be, for each few pods that stray. */
export function planStands(cause: BatchCause, deps: Uses & Pick<Deps, "spareRoom" | "runtime">): boolean {
  if (cause === "urgent" || (cause === "batch" && deps.spareRoom.needsPlan)) return false;
  return deps.runtime.clock.now() < deps.assignments.plannedAt + retryInterval(deps) - RETRY_INTERVAL;
}

function countsForOthers({ spec: { affinity, topologySpreadConstraints } }: Pod): boolean {
  return Boolean(affinity?.podAffinity ?? affinity?.podAntiAffinity ?? topologySpreadConstraints?.length);
}

/** Whether a pod that was bound where no plan put it may have cost another its place. Most only fill spare room. */
export function upsetsPlan({ pod: stray, hadPlace }: Stray, { state, assignments }: Uses): boolean {
  if (hadPlace && countsForOthers(stray)) return true;
  const { nodeName = "" } = stray.spec;
  const expected = assignments.podsOn(nodeName).flatMap((key) => state.pods.get(key) ?? []);
  if (expected.length === 0) return false;
  const present = state.pods.byIndex("node", nodeName).filter((pod) => !isTerminal(pod));
  const allocatable = parseResources(state.nodes.get(nodeName)?.status?.allocatable);
  return !resourcesFit(sumResources([...present, ...expected].map(podRequests)), allocatable);
}
