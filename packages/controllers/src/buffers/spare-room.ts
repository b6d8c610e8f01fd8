import { isDeepStrictEqual } from "node:util";
import {
  bufferReasons,
  controllerOf,
  isDeleting,
  keyOf,
  type NodeClaim,
  type Pod,
  type Reason,
} from "@joiner/apis";
import type { Plan } from "@joiner/solver";
import { onGone } from "../changes.ts";
import type { Deps } from "../deps.ts";
import { Placeholders } from "../planning/placeholders.ts";
import { Assignments, plannedPodsOf } from "../provisioning/assignments.ts";
import { untoleratedTaint } from "../provisioning/diagnosis.ts";
import { Misses } from "../provisioning/misses.ts";
import { Listeners } from "../state/listeners.ts";
import { takesRoomOn } from "../state/pods.ts";

type Uses = Pick<Deps, "state" | "options" | "runtime">;

export function bufferOf(unit: Pod): string {
  return `${unit.metadata.namespace}/${controllerOf(unit)?.name}`;
}

/** A buffer's units are all alike, so they share one history, under a key that no pod has. */
function historyKey(buffer: string): string {
  return `buffer:${buffer}`;
}

/** The units of all buffers, and where the last plan put them. */
export class SpareRoom {
  /** By the key of their buffer. */
  readonly pods = new Placeholders();
  readonly places: Assignments;
  /** Fires when the units call for a new plan soon. */
  readonly demands = new Listeners();
  readonly plans = new Listeners();
  readonly #deps: Uses;
  /** When the units of each buffer last changed. */
  readonly #setAt = new Map<string, number>();
  readonly #misses: Misses;
  #refusals = new Map<string, Reason>();
  #disturbedAt = -Infinity;
  /** Whether a unit has no place, or one that it may lose by time alone. */
  #unsettled = false;

  constructor(deps: Uses) {
    const { state, runtime } = deps;
    this.#deps = deps;
    this.places = new Assignments(state, runtime.clock);
    this.#misses = new Misses(state, runtime.clock);
    // A change elsewhere can matter too, by a spread or an affinity, but that can wait for the next regular pass.
    const disturb = (node: string): void => {
      this.#disturbedAt = runtime.clock.now();
      if (this.pods.size > 0 && this.places.podsOn(node).length > 0) this.demands.emit();
    };
    state.onNodeChange(disturb);
    state.pods.onChange((next, previous) => {
      const node = takesRoomOn(next);
      if (node !== undefined && node !== takesRoomOn(previous)) disturb(node);
    });
    state.daemonSets.onChange(() => disturb(""));
    onGone(state.buffers, (buffer) => {
      this.set(keyOf(buffer), []);
      this.#setAt.delete(keyOf(buffer));
    });
  }

  /** Whether a plan is due even if no real pod is pending. */
  get needsPlan(): boolean {
    return this.#unsettled || (this.pods.size > 0 && this.#disturbedAt >= this.places.plannedAt);
  }

  set(buffer: string, units: readonly Pod[]): void {
    if (!isDeepStrictEqual(this.pods.of(buffer)[0], units[0])) this.#misses.clear(historyKey(buffer));
    const changed = this.pods.set(buffer, units);
    if (!changed && this.#setAt.has(buffer)) return;
    this.#disturbedAt = this.#deps.runtime.clock.now();
    this.#setAt.set(buffer, units.length > 0 ? this.#disturbedAt : -Infinity);
    this.#unsettled ||= changed;
    if (changed) this.demands.emit();
  }

  /** Whether the last plan knew of the buffer as it is now. */
  isPlanned(buffer: string): boolean {
    const setAt = this.#setAt.get(buffer);
    return setAt !== undefined && (setAt === -Infinity || setAt < this.places.plannedAt);
  }

  /** The buffers whose room could be anywhere, as after a start. */
  unplanned(): string[] {
    const { state, options } = this.#deps;
    if (!options.featureGates.CapacityBuffer) return [];
    return Array.from(state.buffers.values(), keyOf).filter((buffer) => !this.isPlanned(buffer));
  }

  refusalOf(unit: string): Reason | undefined {
    const pause = this.#pauseOf(unit);
    return pause ? bufferReasons.paused({ cause: String(pause.parameters.cause) }) : this.#refusals.get(unit);
  }

  /** Whether the key is a unit's, and a node may be bought for it. */
  wantsNode(key: string): boolean {
    return this.pods.get(key) !== undefined && !this.#pauseOf(key);
  }

  /** Notes that the claim's node does not take the units that are planned for it, so that it is not bought in a loop. */
  missed(claim: NodeClaim, cause: string): void {
    const units = this.places
      .podsOn(this.#deps.state.nodeNameOf(claim))
      .flatMap((key) => this.pods.get(key) ?? []);
    for (const buffer of new Set(units.map(bufferOf))) this.#misses.record(historyKey(buffer), claim, cause);
  }

  #pauseOf(key: string): Reason | undefined {
    const unit = this.pods.get(key);
    return unit && this.#misses.pauseOf(historyKey(bufferOf(unit)));
  }

  /** Whether the unit has its place only because the node's taint is still given time to pass. */
  #isOnTrial(key: string, name: string): boolean {
    const { state } = this.#deps;
    const [unit, node] = [this.pods.get(key), state.nodes.get(name)];
    return Boolean(unit && node && untoleratedTaint(unit, node));
  }

  /** Takes the units' part of a plan that saw the cluster as it was at `at`. */
  notePlan(placements: Plan["placed"], unschedulable: Plan["unschedulable"], at: number): void {
    const isUnit = ({ pod }: { pod: string }): boolean => this.pods.get(pod) !== undefined;
    const places = new Map(placements.filter(isUnit).map(({ pod, node }) => [pod, node]));
    this.#refusals = new Map(unschedulable.filter(isUnit).map(({ pod, reason }) => [pod, reason]));
    this.#unsettled =
      places.size < this.pods.size || places.entries().some(([key, node]) => this.#isOnTrial(key, node));
    this.#misses.endExpiredPauses();
    this.places.replace(places, at);
    this.plans.emit();
  }

  /** After a restart, the claims still know which units they were bought for. */
  restore(): void {
    const { state } = this.#deps;
    for (const claim of state.claims.values()) {
      const node = state.nodeNameOf(claim);
      const units = isDeleting(claim) ? [] : plannedPodsOf(claim).filter((key) => key.includes("/buffer:"));
      this.places.add(units.map((pod) => ({ pod, node })));
    }
  }
}
