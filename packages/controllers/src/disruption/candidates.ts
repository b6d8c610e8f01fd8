import {
  consolidationReasons,
  disruptionReasons,
  isReschedulable,
  LABELS,
  type NodeClaim,
  type NodePool,
  type Pod,
  type Reason,
} from "@joiner/apis";
import { evictionCost, type PricedNode } from "@joiner/solver";
import { inTurns } from "../concurrency.ts";
import type { Deps } from "../deps.ts";
import { takeoverFreeze } from "../takeover/marks.ts";
import type { DisruptionCause } from "./budgets.ts";
import { failedMoveOf } from "./failed-moves.ts";
import type { Subject } from "./keepers.ts";
import { subjectOf } from "./obstacles.ts";

const UNDERUTILIZED = { budget: "Underutilized" } as const;

/** The budgets that pace consolidation in a pool. One that removes only empty nodes may have none for anything else. */
export function causeIn(pool: NodePool | undefined): DisruptionCause {
  return pool?.spec.disruption.consolidationPolicy === "WhenEmpty" ? "Empty" : "Underutilized";
}

/** Consolidation's view of the fleet. What changes while it is taken is caught when a move begins. */
export interface Survey {
  candidates: PricedNode[];
  /** Nodes with pods that may not be looked at, and why. */
  stays: [NodeClaim, Reason][];
  /** The keys of moves that have failed. */
  avoid: string[];
  /** When a node becomes a candidate by time alone. */
  nextAt: number;
}

/** The setting by which the pool rules out the consolidation of a node with these pods of its own. */
export function poolObjection({ metadata, spec }: NodePool, pods: readonly Pod[]): Reason | undefined {
  const { consolidationPolicy, consolidateAfter } = spec.disruption;
  // As in Karpenter, pods that cost nothing to evict leave a node empty.
  const isEmpty = pods.every((pod) => evictionCost(pod) === 0);
  const cause =
    (spec.replicas !== undefined && "is static") ||
    (consolidateAfter === "Never" && "has consolidateAfter: Never") ||
    (consolidationPolicy === "WhenEmpty" && !isEmpty && "has the policy WhenEmpty");
  return cause ? consolidationReasons.poolForbids({ pool: metadata.name, cause }) : undefined;
}

/** The node as a candidate, whatever the waiting times and budgets say. Otherwise why it stays, if that is worth saying. */
export function candidacyOf(
  claim: NodeClaim,
  { state, offerings, replacements }: Deps,
): PricedNode | Reason | undefined {
  const refusal = replacements.protection([claim], UNDERUTILIZED);
  if (refusal) return refusal.reason;
  const hourlyPrice = offerings.priceOf(claim);
  return hourlyPrice === undefined
    ? consolidationReasons.unpriced({ instanceType: claim.metadata.labels?.[LABELS.instanceType] ?? "" })
    : { node: state.nodeNameOf(claim), hourlyPrice };
}

/** Sorts the nodes that run pods; empty ones are left to emptiness. With `firstOnly` it stops at the first candidate. */
export async function survey(deps: Deps, { firstOnly = false } = {}): Promise<Survey> {
  const { state, assignments, activity, replacements, options, runtime } = deps;
  const now = runtime.clock.now();
  const found: Survey = { candidates: [], stays: [], avoid: [], nextAt: Infinity };

  const judge = ({ claim, pool }: Subject): Reason | undefined => {
    const consolidatableAt = activity.consolidatableAt(claim);
    const steadyAt = activity.quietSince(claim) + options.consolidationInterval;
    const backoffEnd = replacements.backoffs.get(claim.metadata.name)?.until ?? 0;
    const readyAt = Math.max(consolidatableAt, steadyAt, backoffEnd);
    if (readyAt > now) {
      found.nextAt = Math.min(found.nextAt, readyAt);
      const { consolidateAfter } = pool.spec.disruption;
      return consolidatableAt > Math.max(now, steadyAt)
        ? disruptionReasons.tooSoon({ consolidateAfter })
        : undefined;
    }
    const candidacy = candidacyOf(claim, deps);
    if (!candidacy || "id" in candidacy) return candidacy;
    if (assignments.podsOn(candidacy.node).length === 0) found.candidates.push(candidacy);
    return undefined;
  };

  for await (const claim of inTurns(state.claims.values())) {
    // It counts while the node is still starting too, or other nodes would make the same move meanwhile.
    const failed = failedMoveOf(claim, deps);
    if (failed) found.avoid.push(failed.move);
    const subject = subjectOf(claim, UNDERUTILIZED, state);
    const pods = state.podsOf(claim).filter(isReschedulable);
    if (!subject || pods.length === 0) continue;
    const reason =
      poolObjection(subject.pool, pods) ??
      takeoverFreeze(subject.pool, options) ??
      (failed ? disruptionReasons.savingNotDelivered({ until: failed.until }) : judge(subject));
    if (reason) found.stays.push([claim, reason]);
    if (firstOnly && found.candidates.length > 0) break;
  }
  return found;
}
