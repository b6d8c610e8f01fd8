import {
  disruptionReasons,
  isDeleting,
  isReschedulable,
  kinds,
  type NodeClaim,
  type Reason,
} from "@joiner/apis";
import { forEachSettled } from "../concurrency.ts";
import type { Deps } from "../deps.ts";
import { deleteClaim } from "../nodeclaim/status.ts";
import { isOverLimits } from "../nodepool/limits.ts";
import { isUnschedulable } from "../state/pods.ts";
import { fetchPodsOn } from "../termination/drain.ts";
import { isBeingReplaced, REPLACEMENT_MARKS, type Replacement, replacementOf } from "./record.ts";

/** Takes the record off every claim that has it. */
export async function forget({ id }: Replacement, { state }: Deps, signal: AbortSignal): Promise<void> {
  await forEachSettled(state.claims.byIndex("replacement", id), (claim) =>
    state.claims.update(
      claim,
      (current) =>
        replacementOf(current)?.id === id
          ? { metadata: { annotations: { [REPLACEMENT_MARKS.record]: null } } }
          : undefined,
      signal,
    ),
  );
}

/** A replacement may pass its pool's limits while it lasts. A new node that would keep it so becomes the one to go. */
async function returnExcess(
  claim: NodeClaim,
  undone: Replacement,
  deps: Deps,
  signal: AbortSignal,
): Promise<void> {
  const pool = deps.state.poolOf(claim);
  if (!pool || !isOverLimits(pool, deps)) return;
  const { name } = claim.metadata;
  const { id, message } = disruptionReasons.overLimits({ pool: pool.metadata.name });
  const record: Replacement = {
    id: `${undone.id}-${name}`,
    reason: { id, message },
    purpose: "return",
    budget: undone.budget,
    old: [name],
    new: [],
    pods: 0,
    saving: 0,
    deadline: undone.deadline,
  };
  await deps.state.claims.annotate(claim, { [REPLACEMENT_MARKS.record]: JSON.stringify(record) }, signal);
}

/** Whether pods run on a new node or wait for it, or some of the old nodes have gone already. */
async function isOfUse(
  claim: NodeClaim,
  record: Replacement,
  deps: Deps,
  signal: AbortSignal,
): Promise<boolean> {
  const { state, assignments } = deps;
  const old = record.old.map((name) => state.claims.get(name));
  if (old.some((one) => !one || isDeleting(one))) return true;
  if (assignments.expectedOn(state.nodeNameOf(claim)).some(isUnschedulable)) return true;
  const node = state.nodeOf(claim);
  return node !== undefined && (await fetchPodsOn(node, deps, signal)).some(isReschedulable);
}

/** Keeps the old nodes, and deletes the new ones that are of no use. The record goes last, so a restart does the rest. */
export async function undo(
  record: Replacement,
  reason: Reason,
  deps: Deps,
  signal: AbortSignal,
): Promise<void> {
  const { state, replacements, events, decisions, runtime } = deps;
  const members = state.claims.byIndex("replacement", record.id).filter((claim) => !isDeleting(claim));
  const old = members.filter(isBeingReplaced);
  for (const { metadata } of old) replacements.backoffs.fail(metadata.name);
  const unneeded = disruptionReasons.replacementUnneeded({ claims: record.old });
  const kept: NodeClaim[] = [];
  await forEachSettled(
    members.filter((claim) => !old.includes(claim)),
    async (claim) =>
      (await isOfUse(claim, record, deps, signal))
        ? kept.push(claim)
        : deleteClaim(claim, unneeded, deps, signal),
  );
  await forEachSettled(kept, (claim) => returnExcess(claim, record, deps, signal));
  await forget(record, deps, signal);
  if (old.length === 0) return;

  for (const claim of old) {
    const node = state.nodeOf(claim);
    if (node) events.publish(kinds.node, node, reason);
  }
  decisions.record({
    kind: "result",
    outcome: "failed",
    reason,
    nodes: old.map((claim) => state.nodeNameOf(claim)),
  });
  runtime.logger.info(
    { nodeClaims: record.old, reason: reason.id, detail: reason.message },
    "undid a replacement",
  );
  replacements.outcomes.emit({ record, result: "undone", reason });
}
