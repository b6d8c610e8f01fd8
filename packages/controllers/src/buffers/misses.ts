import { isDeleting, isReschedulable, minutes } from "@joiner/apis";
import { isTrue } from "@joiner/kube";
import type { Plan } from "@joiner/solver";
import { trueSince } from "../conditions/status.ts";
import type { Deps } from "../deps.ts";
import { isBeingReplaced } from "../disruption/record.ts";
import { plannedPodsOf } from "../provisioning/assignments.ts";
import { diagnose, freeOn, untoleratedTaint } from "../provisioning/diagnosis.ts";

type Uses = Pick<Deps, "state" | "spareRoom" | "bookings" | "options" | "runtime">;

/** A node that has held its units for this long past its taints' grace was not bought in vain. */
const PROBATION = minutes(10);

/** Notes each new node that was bought for units and that this plan gives up on. Call it before the plan is noted. */
export function noteSpareMisses(plan: Plan, { state, spareRoom, bookings, options, runtime }: Uses): void {
  const used = new Set(plan.placed.map(({ node }) => node));
  const judged = new Set<string>();
  for (const key of [
    ...plan.nodes.flatMap(({ pods }) => pods),
    ...plan.unschedulable.map(({ pod }) => pod),
  ]) {
    const [unit, name] = [spareRoom.pods.get(key), spareRoom.places.nodeOf(key)];
    if (!unit || name === undefined || judged.has(name)) continue;
    judged.add(name);
    const [claim, node] = [state.claimOf(name), state.nodes.get(name)];
    if (!claim || !node || isDeleting(claim) || isBeingReplaced(claim) || isTrue(claim, "Drifted")) continue;
    if (!plannedPodsOf(claim).some((one) => spareRoom.pods.get(one))) continue;
    const since = trueSince(claim, "Initialized");
    if (since !== undefined && runtime.clock.now() > since + options.unlistedTaintTimeout + PROBATION)
      continue;
    const pods = state.pods.byIndex("node", name);
    const isOfUse = used.has(name) || pods.some(isReschedulable) || bookings.ownersOn(name).length > 0;
    if (!isOfUse || (since !== undefined && untoleratedTaint(unit, node)))
      spareRoom.missed(claim, diagnose(unit, node, freeOn(node, pods)));
  }
}
