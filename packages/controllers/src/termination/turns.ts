import { minutes, type NodeClaim, type Pod, seconds } from "@joiner/apis";
import { Seats } from "@joiner/kube";
import { forEachSettled } from "../concurrency.ts";
import type { Deps } from "../deps.ts";
import { isLost, terminationDeadline } from "./deadline.ts";

type Uses = Pick<Deps, "state" | "runtime">;

/** Half of the client's connections, so that a mass drain leaves the rest to other work. */
const EVICTIONS_AT_ONCE = 16;
/** A node with less time left does not wait its turn. */
const URGENT = minutes(5);
/** How often a waiting drain looks whether it has become urgent. */
const RECHECK = seconds(0.5);
const OVERTAKEN = "the drain has become urgent";

/** The turns that all drains share. */
export class Turns {
  readonly #seats = new Seats(EVICTIONS_AT_ONCE);
  readonly #deps: Uses;

  constructor(deps: Uses) {
    this.#deps = deps;
  }

  /** Does the work for each pod in its turn. If the node becomes urgent, those that still wait are left to the drain's next step. */
  async forEach(
    pods: readonly Pod[],
    claim: NodeClaim | undefined,
    work: (pod: Pod) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    if (pods.length === 0 || this.#isUrgent(claim)) return forEachSettled(pods, work);
    const waiting = new AbortController();
    const either = AbortSignal.any([signal, waiting.signal]);
    if (claim) {
      this.#untilUrgent(claim.metadata.name, either).then(
        () => waiting.abort(OVERTAKEN),
        () => {},
      );
    }
    try {
      await forEachSettled(pods, (pod) =>
        this.#seats
          .run(() => work(pod), either)
          .catch((error: unknown) => {
            if (error !== OVERTAKEN) throw error;
          }),
      );
    } finally {
      waiting.abort("done");
    }
  }

  #isUrgent(claim: NodeClaim | undefined): boolean {
    const deadline = (claim && terminationDeadline(claim)) ?? Infinity;
    return isLost(claim) || deadline - this.#deps.runtime.clock.now() < URGENT;
  }

  async #untilUrgent(claimName: string, signal: AbortSignal): Promise<void> {
    const { state, runtime } = this.#deps;
    do await runtime.clock.sleep(RECHECK, signal);
    while (!this.#isUrgent(state.claims.get(claimName)));
  }
}
