import { isTerminal, type Pod } from "@joiner/apis";
import type { ClusterState } from "../state/cluster-state.ts";
import { priorityOf } from "../state/pods.ts";

/** Counts the cluster's pods by priority, to tell without a scan whether a pod has any that it could preempt. */
export class Priorities {
  readonly #counts = new Map<number, number>();

  constructor({ pods }: ClusterState) {
    for (const pod of pods.values()) this.#count(pod, 1);
    pods.onChange((next, previous) => {
      this.#count(next, 1);
      this.#count(previous, -1);
    });
  }

  couldPreempt(pod: Pod): boolean {
    return (
      pod.spec.preemptionPolicy !== "Never" &&
      this.#counts.keys().some((priority) => priority < priorityOf(pod))
    );
  }

  #count(pod: Pod | undefined, step: number): void {
    if (!pod || isTerminal(pod)) return;
    const count = (this.#counts.get(priorityOf(pod)) ?? 0) + step;
    if (count > 0) this.#counts.set(priorityOf(pod), count);
    else this.#counts.delete(priorityOf(pod));
  }
}
