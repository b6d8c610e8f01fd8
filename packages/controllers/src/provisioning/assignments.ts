import { type Clock, keyOf, type NodeClaim, type Pod } from "@joiner/apis";
import { MARKS } from "../names.ts";
import type { ClusterState } from "../state/cluster-state.ts";
import { Listeners } from "../state/listeners.ts";

/** The keys of the pods that a claim was bought for. */
export function plannedPodsOf(claim: NodeClaim): string[] {
  return claim.metadata.annotations?.[MARKS.plannedPods]?.split(",").filter(Boolean) ?? [];
}

export interface Stray {
  pod: Pod;
  /** Whether the plan had it on another node. Otherwise no plan has seen it. */
  hadPlace: boolean;
}

/**
 * Where the last plan put each pod that has not got there yet. The next plan starts from this, so a
 * tight packing is not bought a second time while its nodes boot.
 */
export class Assignments {
  /** Fires with the name of a node whose pods have changed. */
  readonly changes = new Listeners<string>();
  /** Fires with a pod that was bound where the plan did not put it, while others still wait for their places. */
  readonly strays = new Listeners<Stray>();
  #plannedAt = -Infinity;
  #planned = 0;
  #boundAt = -Infinity;
  readonly #nodeOf = new Map<string, string>();
  readonly #podsOn = new Map<string, Set<string>>();
  readonly #pods: ClusterState["pods"];

  constructor(state: ClusterState, clock: Clock) {
    this.#pods = state.pods;
    state.pods.onChange((next, previous) => {
      if (!previous || (next && next.spec.nodeName === previous.spec.nodeName)) return;
      const meant = this.nodeOf(keyOf(previous));
      this.#set(keyOf(previous), undefined);
      if (next && meant !== undefined) this.#boundAt = clock.now();
      if (next && meant !== next.spec.nodeName && this.#nodeOf.size > 0)
        this.strays.emit({ pod: next, hadPlace: meant !== undefined });
    });
  }

  /** When the cluster was as the last plan saw it, in milliseconds since the epoch. */
  get plannedAt(): number {
    return this.#plannedAt;
  }

  /** When a pod that had a place was last bound, there or elsewhere. */
  get boundAt(): number {
    return this.#boundAt;
  }

  /** The share of the last plan's pods that still wait. */
  get waitingShare(): number {
    return this.#nodeOf.size / Math.max(1, this.#planned);
  }

  nodeOf(pod: string): string | undefined {
    return this.#nodeOf.get(pod);
  }

  podsOn(node: string): string[] {
    return [...(this.#podsOn.get(node) ?? [])];
  }

  /** The cluster's pods among those that the plan has on the node. */
  expectedOn(node: string): Pod[] {
    return this.podsOn(node).flatMap((key) => this.#pods.get(key) ?? []);
  }

  replace(nodeByPod: ReadonlyMap<string, string>, plannedAt: number): void {
    this.#plannedAt = plannedAt;
    this.#planned = nodeByPod.size;
    for (const pod of this.#nodeOf.keys()) if (!nodeByPod.has(pod)) this.#set(pod, undefined);
    for (const [pod, node] of nodeByPod) this.#set(pod, node);
  }

  /** Notes where a replacement's pods are to go. The next plan starts from that too. */
  add(placements: Iterable<{ pod: string; node: string }>): void {
    for (const { pod, node } of placements) this.#set(pod, node);
  }

  #set(pod: string, node: string | undefined): void {
    const before = this.#nodeOf.get(pod);
    if (before === node) return;
    if (before !== undefined) {
      const others = this.#podsOn.get(before);
      others?.delete(pod);
      if (others?.size === 0) this.#podsOn.delete(before);
      this.#nodeOf.delete(pod);
      this.changes.emit(before);
    }
    if (node !== undefined) {
      this.#podsOn.set(node, (this.#podsOn.get(node) ?? new Set<string>()).add(pod));
      this.#nodeOf.set(pod, node);
      this.changes.emit(node);
    }
  }
}
