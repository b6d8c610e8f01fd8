import { disruptionReasons, keyOf, minutes, type NodeClaim, type Reason } from "@joiner/apis";
import type { ConsolidateOptions, Move } from "@joiner/solver";
import { type Controller, tryPass } from "../controller.ts";
import type { Deps } from "../deps.ts";
import type { Turn } from "../provisioning/orders.ts";
import { causeIn, type Survey, survey } from "./candidates.ts";
import { searchOptions } from "./destinations.ts";
import { Successors } from "./successors.ts";

/** A cluster in which nothing changes is still looked at this often, since protections and budgets end by time alone. */
const LONGEST_REST = minutes(5);
/** Pending pods wait while the solver searches, so each search is followed by a pause of this many times its length. */
const REST_PER_WORK = 4;

/** Looks for cheaper ways to run the same pods, and begins all that the budgets allow. */
export function consolidation(deps: Deps): Controller {
  const { options, runtime } = deps;
  const { clock } = runtime;
  const successors = new Successors(deps);
  let dueAt = 0;
  onAnyChange(deps, () => {
    dueAt = 0;
  });

  const search = async (signal: AbortSignal): Promise<void> => {
    dueAt = clock.now() + LONGEST_REST;
    // A change during the pass makes the next one due at once, so `dueAt` is read only afterwards.
    const nextAt = await pass(deps, signal);
    dueAt = Math.min(dueAt, nextAt);
  };
  const name = "disruption.consolidation";
  const run = async (signal: AbortSignal): Promise<void> => {
    let worked = 0;
    while (!signal.aborted) {
      await clock
        .sleep(Math.max(options.consolidationInterval, worked * REST_PER_WORK), signal)
        .catch(() => {});
      const started = clock.now();
      const isDue = !signal.aborted && dueAt <= started && deps.offerings.status.kind === "loaded";
      if (isDue && !successors.areAwaited() && !(await tryPass(name, runtime, search, signal))) dueAt = 0;
      worked = clock.now() - started;
    }
  };
  return { name, run };
}

function onAnyChange(
  { state, offerings, freeze, ceiling, surges, optionChanges }: Deps,
  changed: () => void,
): void {
  const { pods, nodes, claims, pools, daemonSets, disruptionBudgets } = state;
  for (const store of [pods, nodes, claims, pools, daemonSets, disruptionBudgets]) store.onChange(changed);
  for (const listeners of [offerings.changes, freeze.changes, ceiling.changes, surges.changes, optionChanges])
    listeners.add(changed);
}

/** Gives the time at which another pass is due even if nothing changes. */
async function pass(deps: Deps, signal: AbortSignal): Promise<number> {
  const { state, orders, planner, quota, replacements, runtime } = deps;
  // This survey only spares an idle fleet the turn.
  const first = await survey(deps, { firstOnly: true });
  if (first.candidates.length === 0) {
    replacements.stays.report("consolidation", first.stays);
    return first.nextAt;
  }
  await quota.refresh(minutes(1), signal);
  return orders.exclusively(async (turn) => {
    const started = runtime.clock.now();
    const found = await survey(deps);
    const { moves, kept } = await planner.ask("consolidate", () => question(found, deps), signal);
    replacements.searches.emit({ moves, kept });
    runtime.logger[moves.length > 0 ? "info" : "debug"](
      { candidates: found.candidates.length, moves: moves.length, solveMs: runtime.clock.now() - started },
      "searched for a cheaper fleet",
    );
    const stays = kept.flatMap(({ node, reason }): [NodeClaim, Reason][] => {
      const claim = state.claimOf(node);
      return claim ? [[claim, reason]] : [];
    });
    replacements.stays.report("consolidation", [...found.stays, ...stays]);
    for (const move of moves) await begin(move, started, turn, deps, signal);
    // A budget's window may open at any minute.
    return stays.some(([, { id }]) => id === "DisruptionBudgetSpent") ? started + minutes(1) : found.nextAt;
  }, signal);
}

function question({ candidates, avoid }: Survey, deps: Deps): ConsolidateOptions {
  const { state, replacements } = deps;
  const budgets = Array.from(state.pools.values(), (pool): [string, number] => [
    keyOf(pool),
    replacements.budgets.headroom(pool, causeIn(pool)),
  ]);
  return {
    ...searchOptions(deps, { settled: true }),
    candidates,
    avoid,
    maxRemovals: Object.fromEntries(budgets),
  };
}

async function begin(
  move: Move,
  plannedAt: number,
  turn: Turn,
  deps: Deps,
  signal: AbortSignal,
): Promise<void> {
  const { state, activity, replacements } = deps;
  const claims = move.removals.flatMap(({ node }) => state.claimOf(node) ?? []);
  if (claims.length < move.removals.length || claims.some((claim) => activity.quietSince(claim) > plannedAt))
    return;
  const reason = disruptionReasons.underutilized({
    nodes: move.removals.map(({ node }) => node),
    sizes: move.nodes.map(({ instanceType }) => instanceType),
    pods: move.pods.length,
    saving: move.saving,
  });
  const isEmptiness = claims.every((claim) => causeIn(state.poolOf(claim)) === "Empty");
  const budget = isEmptiness ? "Empty" : "Underutilized";
  await replacements.begin(
    { budget, purpose: "saving", ruleBound: "NoWorse", claims, reason, move },
    turn,
    signal,
  );
}
