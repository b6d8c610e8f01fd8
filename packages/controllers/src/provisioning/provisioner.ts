import { setImmediate } from "node:timers/promises";
import { isDeleting, keyOf, kinds, minutes, seconds } from "@joiner/apis";
import type { Plan, SolveOptions } from "@joiner/solver";
import { type BatchCause, Batcher } from "../batcher.ts";
import { noteSpareMisses } from "../buffers/misses.ts";
import { turnsReady } from "../changes.ts";
import { waitAtMost } from "../concurrency.ts";
import { createdAt, trueSince } from "../conditions/status.ts";
import { batchController, type Controller } from "../controller.ts";
import { recordUnplaced } from "../decisions/purchases.ts";
import type { Deps } from "../deps.ts";
import { solveOptions } from "../planning/solve-options.ts";
import { requestWaitOf } from "../requests/consumers.ts";
import { isUnschedulable } from "../state/pods.ts";
import { steersMost } from "../steering/worth.ts";
import { plannedPodsOf } from "./assignments.ts";
import { type Basis, carryOut } from "./carry-out.ts";
import { reportMisses, reportWaits } from "./follow-up.ts";
import { hasMovingPods, movingPods } from "./moving-pods.ts";
import { planStands, RETRY_INTERVAL, upsetsPlan } from "./replanning.ts";

/** How old quota figures may be, by what set the plan off. After a refusal no time is spent on them. */
const QUOTA_MAX_AGE = { batch: seconds(3), quiet: seconds(25) };
const QUOTA_WAIT = seconds(3);

/** Plans pending pods in batches, and buys the nodes that they need. */
export function provisioning(deps: Deps): Controller {
  const { options, runtime } = deps;
  const batcher = new Batcher(runtime.clock, () => ({
    idle: options.batchIdleDuration,
    max: options.batchMaxDuration,
  }));
  subscribe(batcher, deps);

  // At once, since other controllers read it from their first reconcile on.
  restoreAssignments(deps);

  const pace = { batcher, patience: () => RETRY_INTERVAL };
  return batchController("provisioning", pace, runtime, (cause, signal) => pass(cause, deps, signal));
}

async function pass(cause: BatchCause, deps: Deps, signal: AbortSignal): Promise<void> {
  const { assignments, misses, offerings, orders, quota, runtime } = deps;
  if (offerings.status.kind === "loading") return;
  if (!needsPlan(deps)) return assignments.replace(new Map(), runtime.clock.now());
  if (planStands(cause, deps)) return;
  if (cause !== "urgent")
    await waitAtMost(QUOTA_WAIT, quota.refresh(QUOTA_MAX_AGE[cause], signal), runtime.clock, signal);
  misses.endExpiredPauses();
  await orders.exclusively(async (turn) => {
    let made = await makePlan(deps, signal);
    while (await reportMisses(made.plan, deps)) made = await makePlan(deps, signal);
    noteSpareMisses(made.plan, deps);
    reportUnplaced(made.plan, deps);
    await reportWaits(made.plan, deps);
    // Reporting on a large plan and carrying it out each keep timers and watches waiting.
    await setImmediate();
    await carryOut(made, turn, deps, signal);
  }, signal);
}

function needsPlan({ state, spareRoom, runtime }: Deps): boolean {
  return spareRoom.needsPlan || state.unschedulableCount > 0 || hasMovingPods(state, runtime.clock.now());
}

function subscribe(batcher: Batcher, deps: Deps): void {
  const { state, offerings, assignments, spareRoom, freeze, ceiling } = deps;
  state.pods.onChange((next, previous) => {
    if (next && isUnschedulable(next) && !(previous && isUnschedulable(previous))) batcher.trigger();
  });
  state.claims.onChange((next, previous) => {
    if (previous && !isDeleting(previous) && (!next || isDeleting(next))) batcher.hurry();
  });
  for (const store of [state.pools, state.classes, state.computeClasses]) {
    store.onChange((next, previous) => {
      if (turnsReady(next, previous)) batcher.trigger();
    });
  }
  for (const listeners of [offerings.changes, freeze.changes, ceiling.changes, spareRoom.demands])
    listeners.add(() => batcher.trigger());
  assignments.strays.add((stray) => {
    // An open batch waits while the scheduler goes through the plan's pods, but not for a busy cluster's others.
    if (batcher.isOpen ? stray.hadPlace : upsetsPlan(stray, deps)) batcher.trigger();
  });
}

/** After a restart, the claims still know what they were bought for. */
function restoreAssignments({ state, assignments, runtime }: Deps): void {
  const recent = runtime.clock.now() - minutes(10);
  const claims = [...state.claims.values()]
    .filter((claim) => !isDeleting(claim) && (trueSince(claim, "Initialized") ?? Infinity) > recent)
    .sort((a, b) => createdAt(a) - createdAt(b));
  const waiting = new Set([
    ...state.unschedulablePods().map(keyOf),
    ...movingPods(state, runtime.clock.now()),
  ]);
  const placements = claims.flatMap((claim) =>
    plannedPodsOf(claim).map((pod) => [pod, state.nodeNameOf(claim)] as const),
  );
  assignments.replace(new Map(placements.filter(([pod]) => waiting.has(pod))), -Infinity);
}

async function makePlan(deps: Deps, signal: AbortSignal): Promise<{ plan: Plan; basis: Basis }> {
  const { planner, runtime } = deps;
  const started = runtime.clock.now();
  let basis: Basis = { at: started, moving: new Set() };
  let steered = true;
  const input = (): SolveOptions => {
    const options = solveOptions(deps);
    basis = { at: runtime.clock.now(), moving: new Set(options.moving) };
    steered = steersMost(deps);
    return { ...options, steered };
  };
  const plan = await planner.ask("solve", input, signal);
  const { hourlyCost, lowerBound, nodes, placed, unschedulable } = plan;
  const summary = {
    nodes: nodes.length,
    pods: nodes.reduce((sum, { pods }) => sum + pods.length, 0),
    placed: placed.length,
    unschedulable: unschedulable.length,
    hourlyCost,
    lowerBound,
    steered,
    solveMs: runtime.clock.now() - started,
  };
  runtime.logger[nodes.length > 0 ? "info" : "debug"](summary, "planned");
  return { plan, basis };
}

function reportUnplaced(plan: Plan, deps: Deps): void {
  const { state, misses, events } = deps;
  const reasons = new Map(plan.unschedulable.map(({ pod, reason }) => [pod, reason]));
  const unplaced = state.unschedulablePods().flatMap((pod) => {
    const reason = reasons.get(keyOf(pod)) ?? misses.pauseOf(keyOf(pod)) ?? requestWaitOf(pod, state);
    return reason ? [{ pod, reason }] : [];
  });
  for (const { pod, reason } of unplaced) events.publish(kinds.pod, pod, reason);
  recordUnplaced(unplaced, deps);
}
