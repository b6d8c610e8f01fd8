// When steering is worth trying.
import type { Deps } from "../deps.ts";

type Uses = Pick<Deps, "state" | "priorities" | "options">;

/** Each release waits for the scheduler to go through its queue. With a longer one, holds only run out. */
const LONGEST_QUEUE = 10_000;

function canSteer({ state, options }: Uses): boolean {
  return options.steering && state.unschedulableCount <= LONGEST_QUEUE;
}

/** Whether most pending pods will be led to their planned nodes. */
export function steersMost(deps: Uses): boolean {
  if (!canSteer(deps)) return false;
  const pending = deps.state.unschedulablePods();
  return 2 * pending.filter((pod) => deps.priorities.couldPreempt(pod)).length <= pending.length;
}

/** Whether a new node should be held for the pods that the plan has on it. */
export function isWorthHolding(nodeName: string, deps: Uses & Pick<Deps, "assignments">): boolean {
  const { assignments, priorities } = deps;
  const pods = assignments.expectedOn(nodeName).filter((pod) => !pod.spec.nodeName);
  // A pod that can preempt would do so rather than wait for a held node.
  return canSteer(deps) && pods.length > 0 && !pods.some((pod) => priorities.couldPreempt(pod));
}
