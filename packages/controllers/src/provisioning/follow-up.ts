import {
  formatTaint,
  isDeleting,
  isReschedulable,
  keyOf,
  kinds,
  LABELS,
  lifecycleReasons,
  minutes,
  type Node,
  type NodeClaim,
  type Pod,
  type Resources,
} from "@joiner/apis";
import { isTrue } from "@joiner/kube";
import type { Plan } from "@joiner/solver";
import { inTurns } from "../concurrency.ts";
import { trueSince } from "../conditions/status.ts";
import type { Deps } from "../deps.ts";
import { isHeld } from "../steering/marks.ts";
import { plannedPodsOf } from "./assignments.ts";
import { diagnose, freeOn, untoleratedTaint } from "./diagnosis.ts";

type Uses = Pick<Deps, "state" | "assignments" | "misses" | "events" | "runtime">;

/** How long the scheduler is given to use an open node before its silence is reported. */
const SCHEDULER_PATIENCE = minutes(1);

interface Awaited {
  node: Node;
  claim: NodeClaim;
  pods: Pod[];
}

/** The nodes that were bought for any of these pods and have joined, each with those that are still pending. */
async function* boughtFor(keys: readonly string[], { state, assignments }: Uses): AsyncGenerator<Awaited> {
  for await (const [name, own] of inTurns(Map.groupBy(keys, (key) => assignments.nodeOf(key) ?? ""))) {
    const claim = state.claimOf(name);
    const node = claim && state.nodeOf(claim);
    if (!claim || !node || isDeleting(claim) || !isTrue(claim, "Registered")) continue;
    const planned = new Set(plannedPodsOf(claim));
    const pods = own
      .filter((key) => planned.has(key))
      .flatMap((key) => state.pods.get(key) ?? [])
      .filter(({ spec }) => !spec.nodeName);
    if (pods.length > 0) yield { node, claim, pods };
  }
}

/**
 * Tells each pod for which this plan gives up on the node that was bought for it why. Says whether
 * that has paused purchases for any, in which case the plan must not be carried out.
 */
export async function reportMisses(plan: Plan, deps: Uses): Promise<boolean> {
  const { state, misses, events } = deps;
  let paused = false;
  const givenUp = [...plan.nodes.flatMap((node) => node.pods), ...plan.unschedulable.map(({ pod }) => pod)];
  for await (const { node, claim, pods } of boughtFor(givenUp, deps)) {
    const { name } = node.metadata;
    const podsOnNode = state.pods.byIndex("node", name);
    const isOfUse = podsOnNode.some(isReschedulable);
    let free: Resources | undefined;
    for (const pod of pods) {
      if (isOfUse && !untoleratedTaint(pod, node)) {
        // Buying another is then progress and not a loop.
        events.publish(kinds.pod, pod, lifecycleReasons.roomTaken({ node: name }));
        continue;
      }
      free ??= freeOn(node, podsOnNode);
      const cause = diagnose(pod, node, free);
      events.publish(kinds.pod, pod, lifecycleReasons.nodeDidNotTakePod({ node: name, cause }));
      paused = misses.record(keyOf(pod), claim, cause) || paused;
    }
  }
  return paused;
}

/** Tells the pods that still wait for a node that is up what it is that they wait for. */
export async function reportWaits(plan: Plan, deps: Uses): Promise<void> {
  const { state, events, runtime } = deps;
  const placed = plan.placed.map(({ pod }) => pod);
  for await (const { node, claim, pods } of boughtFor(placed, deps)) {
    const since = trueSince(claim, "Initialized");
    if (since === undefined) continue;
    const { name } = node.metadata;
    const nodePool = claim.metadata.labels?.[LABELS.nodePool] ?? "";
    const isOverdue = !isHeld(node) && runtime.clock.now() > since + SCHEDULER_PATIENCE;
    const free = isOverdue && freeOn(node, state.pods.byIndex("node", name));
    for (const pod of pods) {
      const taint = untoleratedTaint(pod, node);
      const reason = taint
        ? lifecycleReasons.unlistedTaint({ node: name, taint: formatTaint(taint), nodePool })
        : free && lifecycleReasons.nodeDidNotTakePod({ node: name, cause: diagnose(pod, node, free) });
      if (reason) events.publish(kinds.pod, pod, reason);
    }
  }
}
