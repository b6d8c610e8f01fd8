import { costOf, type Outcome } from "../attempt.ts";
import { sumOf } from "../collections.ts";
import type { Offer } from "../market/market.ts";
import { firstFitOutcome, outcomeOf } from "../outcome.ts";
import { isCheaper } from "../packing/model.ts";
import type { Placement } from "../placing/lots.ts";
import { Dimensions } from "../problem/dimensions.ts";
import { Problem } from "../problem/problem.ts";
import type { Vector } from "../vector.ts";
import { forecast } from "./forecast.ts";
import { marginsFor } from "./margins.ts";

/** The share of the usual work to spend on packing a rival. */
const CARE = 1 / 16;
/** A forecast places every pod, so it costs much and tells little if the new nodes hold less than this share. */
const LEAST_SHARE = 0.1;
/** With this many pods, each rival takes as long as a whole small plan. */
const MANY_PODS = 5000;
/** The search among so many then ends with a forecast this near the tight plan's cost, which hardly a rival is under. */
const NEAR_ENOUGH = 1.03;

export interface Hedged {
  readonly problem: Problem;
  readonly outcome: Outcome;
}

interface Caution {
  readonly sells: (offer: Offer) => boolean;
  readonly margin: Vector;
}

/** Amounts with twice the memory for each CPU are one apart. */
function proportionOf(milliCpu: number, memoryBytes: number): number {
  return Math.log2(memoryBytes / 2 ** 30 / (milliCpu / 1000));
}

/**
 * All sizes of the plan's pools, and then those on either side of the pods' proportion. The scheduler gives every
 * node much the same mix of pods, so uniform nodes strand fewest.
 */
function rangesOf(
  { dimensions }: Problem,
  { machines }: Outcome,
  pods: readonly Placement[],
): Caution["sells"][] {
  const pools = new Set(machines.map(({ offer }) => offer.pool));
  const [cpu = 0, memory = 0] = [0, 1].map((d) => sumOf(pods, ({ shape }) => shape.size[d] ?? 0));
  const below = Math.floor(proportionOf(cpu, memory));
  const devices = dimensions.resources.filter((name) => name.includes("/"));
  const within =
    (wanted: number): Caution["sells"] =>
    ({ pool, type: { capacity } }) =>
      pools.has(pool) &&
      (devices.some((name) => capacity[name]) ||
        Math.round(proportionOf(capacity.cpu ?? 0, capacity.memory ?? 0)) === wanted);
  return [({ pool }) => pools.has(pool), within(below), within(below + 1)];
}

/** The weight of the pool that each pod's new node is from. */
function weightsOf({ draft }: Outcome): Map<string, number | undefined> {
  return new Map(draft.placements.map(({ pod, site }) => [pod, site?.offer?.pool.weight]));
}

/** Whether the rival places the same pods, with no more preferences given up and none in a lighter pool. */
function isAsGood(rival: Outcome, tight: Outcome): boolean {
  const [now, before] = [weightsOf(rival), weightsOf(tight)];
  const keepsWeight = ([pod, weight]: [string, number | undefined]): boolean =>
    before.has(pod) && (weight ?? Infinity) >= (before.get(pod) ?? -Infinity);
  return (
    rival.compromises <= tight.compromises && now.size === before.size && now.entries().every(keepsWeight)
  );
}

function variantOf(whole: Problem, { sells, margin }: Caution): Problem {
  return new Problem(whole.cluster, whole.options, {
    dimensions: new Dimensions(whole.shapes, margin),
    shop: undefined,
    sells,
    care: CARE,
    replicasByZone: (workload) => whole.replicasByZone(workload),
  });
}

/**
 * The cheapest plan is seldom the cheapest in the end if nothing leads the scheduler to it. This tries plans of more
 * uniform nodes, plans with more room on each, and first fit's, and gives the one with the lowest forecast.
 */
export function hedge(whole: Problem, tight: Outcome, foresee: typeof forecast = forecast): Hedged {
  let best: Hedged = { problem: whole, outcome: tight };
  // Nothing is bought for pods that have room on nodes on their way, and one node holds its pods in any order.
  if (tight.machines.length < 2) return best;
  const onNewNodes = tight.draft.placements.filter(({ site }) => site?.offer);
  if (onNewNodes.length < LEAST_SHARE * tight.draft.placements.length) return best;
  let lowest = foresee(whole, tight);
  const isLarge = tight.draft.placements.length >= MANY_PODS;
  const enough = costOf(whole, tight) * (isLarge ? NEAR_ENOUGH : 1);
  if (!isCheaper(enough, lowest)) return best;

  /** Whether it was worth a forecast. */
  const weigh = (problem: Problem, outcome: Outcome | undefined): boolean => {
    if (!outcome || !isAsGood(outcome, tight) || costOf(problem, outcome) >= lowest) return false;
    const expected = foresee(problem, outcome, lowest);
    if (isCheaper(expected, lowest)) [best, lowest] = [{ problem, outcome }, expected];
    return true;
  };
  const margins = [[], ...marginsFor(onNewNodes)];
  const ranges = [...rangesOf(whole, tight, onNewNodes).entries()];
  // Among many nodes uniform ones do best, and spare memory costs less than spare CPU.
  for (const [index, sells] of isLarge ? ranges.toReversed() : ranges) {
    for (const margin of margins.slice(index === 0 ? 1 : 0)) {
      const problem = variantOf(whole, { sells, margin });
      // A wider margin costs more still.
      if (!weigh(problem, outcomeOf(problem))) break;
      if (isLarge && lowest <= enough) return best;
    }
  }
  const plain = variantOf(whole, { sells: () => true, margin: [] });
  weigh(plain, firstFitOutcome(plain));
  return best;
}
