import { isReschedulable, keyOf, LABELS, messageOf, minutes, type NodeClaim } from "@joiner/apis";
import { inTurns } from "../concurrency.ts";
import type { Deps } from "../deps.ts";
import type { BoundQuestion } from "../planning/fleet-bound.ts";
import { nodeView } from "../planning/node-view.ts";
import type { Instruments } from "./instruments.ts";
import { labelIn, placeOf } from "./labels.ts";

/** The bound takes a plan for every pod, so it is worked out only for a scrape, and no more often than this. */
const BOUND_MAX_AGE = minutes(5);

/** What the fleet costs, how far that is from the least that it could, and how much more may be bought. */
export function costMetrics(make: Instruments, deps: Deps, signal: AbortSignal): void {
  const { state, offerings, quota, planner, options, runtime } = deps;
  const claims = (): NodeClaim[] => [...state.claims.values()].filter((claim) => state.manages(claim));
  const costOf = (some: readonly NodeClaim[]): number =>
    some.reduce((sum, claim) => sum + (offerings.priceOf(claim) ?? 0) + options.nodeCost, 0);
  const labelsOf = (claim: NodeClaim): Record<"nodepool" | "capacity_type" | "instance_type", string> => {
    const { nodepool, capacity_type } = placeOf(claim);
    return { nodepool, capacity_type, instance_type: labelIn(claim, LABELS.instanceType) };
  };
  make.gauge(
    "joiner_fleet_cost_usd_per_hour",
    "The price of Joiner's nodes, with NODE_COST.",
    ["nodepool", "capacity_type", "instance_type"],
    () =>
      Map.groupBy(claims(), (claim) => JSON.stringify(labelsOf(claim)))
        .values()
        .flatMap((alike) => alike.slice(0, 1).map((claim) => [labelsOf(claim), costOf(alike)] as const)),
  );

  let askedAt = -Infinity;
  let known: { bound: number; cost: number } | undefined;
  const ask = async (): Promise<void> => {
    const fleet = claims();
    const cost = costOf(fleet);
    const names = fleet.map((claim) => state.nodeNameOf(claim));
    const moving: string[] = [];
    for await (const name of inTurns(names))
      moving.push(...state.pods.byIndex("node", name).filter(isReschedulable).map(keyOf));
    const { nodeCost, preferencePolicy, minValuesPolicy } = options;
    const question = (): BoundQuestion => ({
      nodes: names.flatMap((name) => nodeView(name, deps) ?? []),
      moving,
      nodeCost,
      preferencePolicy,
      minValuesPolicy,
    });
    const bound = await planner.ask("fleetBound", question, signal);
    known = { bound, cost };
  };
  make.gauge(
    "joiner_fleet_lower_bound_usd_per_hour",
    "No fleet could run the same pods for less.",
    [],
    () => {
      if (offerings.status.kind === "loaded" && runtime.clock.now() >= askedAt + BOUND_MAX_AGE) {
        askedAt = runtime.clock.now();
        ask().catch((error: unknown) => {
          if (!signal.aborted)
            runtime.logger.warn({ error: messageOf(error) }, "cannot work out the fleet's lower bound");
        });
      }
      return known ? [[{}, known.bound]] : [];
    },
  );
  make.gauge(
    "joiner_fleet_over_bound_ratio",
    "How far the fleet's cost was over that bound; 0.1 is 10%.",
    [],
    () => (known && known.bound > 0 ? [[{}, known.cost / known.bound - 1]] : []),
  );

  make.gauge("joiner_quota_limit", "The limit of a quota, subnet or reservation.", ["quota"], () =>
    quota.allowances().map(({ name, limit }) => [{ quota: name }, limit]),
  );
  make.gauge("joiner_quota_headroom", "What is left of it, launches in flight counted.", ["quota"], () =>
    quota.allowances().map(({ name, limit, used }) => [{ quota: name }, limit - used]),
  );
}
