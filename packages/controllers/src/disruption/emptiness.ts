import { disruptionReasons, isReschedulable, type NodeClaim, removalReasons, seconds } from "@joiner/apis";
import { done, type Reconciler, requeueAfter } from "@joiner/kube";
import { onGone } from "../changes.ts";
import { type Controller, objectController } from "../controller.ts";
import type { Deps } from "../deps.ts";
import { takeoverFreeze } from "../takeover/marks.ts";
import { poolObjection } from "./candidates.ts";
import { subjectOf } from "./obstacles.ts";
import { replacementOf } from "./record.ts";
import { Successors } from "./successors.ts";

const TERMS = { budget: "Empty" } as const;
const RECHECK = seconds(2);
const BLOCKED_RECHECK = seconds(10);

/** Removes nodes that run no pods of their own, once their pool's `consolidateAfter` has passed and within its budgets. */
export function emptiness({
  state,
  assignments,
  activity,
  replacements,
  freeze,
  options,
  runtime,
}: Deps): Controller {
  const successors = new Successors({ state, options, runtime });
  const reconcile: Reconciler<NodeClaim> = async (claim, signal) => {
    const subject = subjectOf(claim, TERMS, state);
    if (!subject || replacementOf(claim)) return done;
    const node = subject.node.metadata.name;
    if (state.pods.byIndex("node", node).some(isReschedulable) || assignments.podsOn(node).length > 0)
      return done;
    const wait = activity.consolidatableAt(claim) - runtime.clock.now();
    if (wait > options.consolidationInterval) {
      const { consolidateAfter } = subject.pool.spec.disruption;
      const reason = poolObjection(subject.pool, []) ?? disruptionReasons.tooSoon({ consolidateAfter });
      replacements.stays.report("consolidation", [[claim, reason]]);
    }
    if (wait > 0) return wait === Infinity ? done : requeueAfter(wait);

    const frozen = takeoverFreeze(subject.pool, options);
    if (frozen) {
      replacements.stays.report("consolidation", [[claim, frozen]]);
      return requeueAfter(BLOCKED_RECHECK);
    }

    // A pending pod may have a use for it that no plan has had the chance to see.
    const freeSince = Math.max(activity.quietSince(claim), activity.lastPlanChange(claim));
    if (assignments.plannedAt < freeSince && state.unschedulableCount > 0) return requeueAfter(RECHECK);
    if (successors.areAwaited()) return requeueAfter(RECHECK);

    const attempt = await replacements.begin(
      {
        ...TERMS,
        purpose: "saving",
        claims: [claim],
        reason: removalReasons.empty({ node }),
        move: { nodes: [], placed: [] },
      },
      undefined,
      signal,
    );
    if (attempt.kind === "stays" && attempt.reason)
      replacements.stays.report("consolidation", [[claim, attempt.reason]]);
    return requeueAfter(
      attempt.kind === "stays" && attempt.obstacle === "protected" ? BLOCKED_RECHECK : RECHECK,
    );
  };

  return objectController("disruption.emptiness", state.claims, runtime, reconcile, {
    watch(enqueue, enqueueAll) {
      state.onNodeOfClaimChange(enqueue);
      activity.changes.add(enqueue);
      state.onPoolEdit((claim) => enqueue(claim.metadata.name));
      freeze.changes.add(enqueueAll);
      onGone(state.pods, ({ spec }) => {
        const claim = state.claimOf(spec.nodeName ?? "");
        if (claim) enqueue(claim.metadata.name);
      });
    },
  });
}
