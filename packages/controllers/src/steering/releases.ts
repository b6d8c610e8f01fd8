import { formatTimestamp, messageOf, minutes, type Node, seconds } from "@joiner/apis";
import { Batcher } from "../batcher.ts";
import { forEachSettled } from "../concurrency.ts";
import type { Deps } from "../deps.ts";
import { isHeld, opening } from "./marks.ts";
import { nominate, waitingPods } from "./nominations.ts";

type Uses = Pick<Deps, "state" | "assignments" | "runtime">;

/** The scheduler is taken to be at rest when it has written to no pending pod for this long. */
const QUIET = seconds(0.5);
/** In a busy cluster it never is. */
const LONGEST_WAIT = seconds(4);
/** Nominating more at once would take long enough for the first nominations to be cleared again. */
const MOST_PODS = 500;
/** How long nominations stand after the release. */
const NOMINATION_LIFETIME = seconds(30);

/**
 * Opens held nodes, each just after its pods were nominated to it. Opening a node makes the scheduler try every
 * pending pod, and clear the nominations to nodes that are still held. So nodes that are ready together are opened
 * together, and only once the scheduler has finished its last sweep.
 */
export class Releases {
  readonly #ready = new Set<string>();
  #opening: readonly Node[] = [];
  readonly #batcher: Batcher;
  readonly #deps: Uses;

  constructor(deps: Uses) {
    this.#deps = deps;
    this.#batcher = new Batcher(deps.runtime.clock, () => ({ idle: QUIET, max: LONGEST_WAIT }));
    deps.state.pods.onChange((next, previous) => {
      if (this.#ready.size > 0 && next && previous && !previous.spec.nodeName) this.#batcher.trigger();
    });
  }

  add(node: Node): void {
    if (!this.#ready.has(node.metadata.name)) this.#batcher.trigger();
    this.#ready.add(node.metadata.name);
  }

  /** False while the node's pods are being nominated, for nominations that outlive its marks are never withdrawn. */
  cancel({ metadata: { name } }: Node): boolean {
    this.#ready.delete(name);
    return !this.#opening.some(({ metadata }) => metadata.name === name);
  }

  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.#batcher.next(minutes(10), signal);
        this.#opening = this.#take();
        await this.#release(this.#opening, signal);
      } catch (error) {
        if (!signal.aborted)
          this.#deps.runtime.logger.error(
            { controller: "steering", error: messageOf(error) },
            "release failed",
          );
      } finally {
        this.#opening = [];
      }
    }
  }

  #take(): Node[] {
    const nodes: Node[] = [];
    let pods = 0;
    for (const name of this.#ready) {
      if (pods >= MOST_PODS) break;
      this.#ready.delete(name);
      const node = this.#deps.state.nodes.get(name);
      if (!node || !isHeld(node)) continue;
      nodes.push(node);
      pods += waitingPods(node, this.#deps).length;
    }
    if (this.#ready.size > 0) this.#batcher.trigger();
    return nodes;
  }

  async #release(nodes: readonly Node[], signal: AbortSignal): Promise<void> {
    const { state, runtime } = this.#deps;
    try {
      await nominate(nodes, this.#deps, signal);
    } finally {
      const until = formatTimestamp(runtime.clock.now() + NOMINATION_LIFETIME);
      await forEachSettled(nodes, (node) =>
        state.nodes.update(
          node,
          (current) => (isHeld(current) ? opening(current, until) : undefined),
          signal,
        ),
      );
    }
  }
}
