import type { Deps } from "../deps.ts";

/** Each release waits for the scheduler to go through its queue. With a longer one, holds only run out. */
const LONGEST_QUEUE = 10_000;

/** Whether a new node should be held for the pods that the plan has on it. */
export function isWorthHolding(
  nodeName: string,
  { state, assignments, priorities, options }: Pick<Deps, "state" | "assignments" | "priorities" | "options">,
): boolean {
  if (!options.steering || state.unschedulableCount > LONGEST_QUEUE) return false;
  const pods = assignments
    .podsOn(nodeName)
    .flatMap((key) => state.pods.get(key) ?? [])
    .filter((pod) => !pod.spec.nodeName);
  // A pod that can preempt would do so rather than wait for a held node.
  return pods.length > 0 && !pods.some((pod) => priorities.couldPreempt(pod));
}
