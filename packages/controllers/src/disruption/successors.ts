import { controllerOf, isDeleting, isReschedulable, minutes, type Pod } from "@joiner/apis";
import type { Deps } from "../deps.ts";
import { isUnschedulable } from "../state/pods.ts";

type Uses = Pick<Deps, "state" | "options" | "runtime">;

/** For how many of consolidation's intervals none may come before they are given up. Their workloads may have shrunk. */
const PATIENCE = 2;
const LONGEST_WAIT = minutes(10);

/** No plan sees a pod before this. */
function isJudged(pod: Pod | undefined): boolean {
  return pod !== undefined && (Boolean(pod.spec.nodeName) || isUnschedulable(pod));
}

/**
 * The pods that are yet to take the place of drained ones. Controllers make some dozens a second, so after a large
 * drain the cluster looks emptier than it is.
 */
export class Successors {
  /** By the uid of their controller. */
  readonly #missing = new Map<string, { count: number; since: number }>();
  readonly #deps: Uses;
  #lastArrival = -Infinity;

  constructor(deps: Uses) {
    this.#deps = deps;
    deps.state.pods.onChange((next, previous) => {
      if (previous && !isDeleting(previous) && (!next || isDeleting(next))) this.#noteExit(previous);
      else if (next && isJudged(next) && !isJudged(previous)) this.#noteArrival(next);
    });
  }

  areAwaited(): boolean {
    this.#giveUpOnLate();
    return this.#missing.size > 0;
  }

  #noteExit(pod: Pod): void {
    const { state, runtime } = this.#deps;
    const [owner, claim] = [controllerOf(pod)?.uid, state.claimOf(pod.spec.nodeName ?? "")];
    if (owner === undefined || !claim || !isDeleting(claim) || !isReschedulable(pod)) return;
    this.#giveUpOnLate();
    const count = (this.#missing.get(owner)?.count ?? 0) + 1;
    this.#missing.set(owner, { count, since: runtime.clock.now() });
  }

  #noteArrival(pod: Pod): void {
    const owner = controllerOf(pod)?.uid ?? "";
    const missing = this.#missing.get(owner);
    if (!missing) return;
    this.#lastArrival = this.#deps.runtime.clock.now();
    if (--missing.count === 0) this.#missing.delete(owner);
  }

  #giveUpOnLate(): void {
    const { options, runtime } = this.#deps;
    const now = runtime.clock.now();
    for (const [owner, { since }] of this.#missing) {
      const hopeEnds = Math.max(since, this.#lastArrival) + PATIENCE * options.consolidationInterval;
      if (now >= Math.min(hopeEnds, since + LONGEST_WAIT)) this.#missing.delete(owner);
    }
  }
}
