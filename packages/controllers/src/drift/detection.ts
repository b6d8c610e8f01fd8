import { isDeleting, type Node, type NodeClaim, TAINTS } from "@joiner/apis";
import { done, isTrue, type Reconciler, requeueAfter } from "@joiner/kube";
import type { NodeClass } from "@joiner/providers";
import { createdAt, isReady, met, removalPatch, statusPatch } from "../conditions/status.ts";
import { type Controller, objectController } from "../controller.ts";
import type { Deps } from "../deps.ts";
import type { Patch } from "../state/store.ts";
import { includesTaint, taintsWithout } from "../state/taints.ts";
import { isOutdated } from "./birth.ts";
import { type DriftVerdict, judgeDrift, UNLISTED_SIZE_AGE } from "./verdict.ts";

type Uses = Pick<Deps, "state" | "cloud" | "offerings" | "runtime">;

function conditionPatch(claim: NodeClaim, verdict: DriftVerdict, { runtime }: Uses): Patch | undefined {
  if (verdict.kind === "unknown") return undefined;
  return verdict.kind === "drifted"
    ? statusPatch(claim, { conditions: [met("Drifted", verdict.reason)] }, runtime.clock)
    : removalPatch(claim, "Drifted");
}

function taintPatch(node: Node, wanted: boolean): Patch | undefined {
  if (includesTaint(node.spec?.taints, TAINTS.drifted) === wanted) return undefined;
  return { spec: { taints: [...taintsWithout(node, TAINTS.drifted), ...(wanted ? [TAINTS.drifted] : [])] } };
}

/** Marks the claims that differ from what their pool and class would launch now, and steers pods away from their nodes. */
export function driftDetection(deps: Uses): Controller {
  const { state, cloud, offerings, runtime } = deps;
  const isListed = (claim: NodeClaim): boolean | undefined => {
    if (offerings.purchaseOf(claim)) return true;
    return offerings.withdrawals.confirmed.has(claim.metadata.name) ? false : undefined;
  };
  const judge = (claim: NodeClaim): DriftVerdict => {
    const subject = {
      claim,
      node: state.nodeOf(claim),
      pool: state.poolOf(claim),
      nodeClass: state.classOf(claim),
      listed: isListed(claim),
      now: runtime.clock.now(),
    };
    return judgeDrift(subject, cloud);
  };

  const reconcile: Reconciler<NodeClaim> = async (given, signal) => {
    if (!state.manages(given) || isDeleting(given) || !isTrue(given, "Launched")) return done;
    const claim = await state.claims.update(
      given,
      (current) => conditionPatch(current, judge(current), deps),
      signal,
    );
    if (!claim || isDeleting(claim)) return done;
    const node = state.nodeOf(claim);
    if (node && isTrue(claim, "Initialized"))
      await state.nodes.update(node, (current) => taintPatch(current, isOutdated(claim, deps)), signal);
    const young = createdAt(claim) + UNLISTED_SIZE_AGE - runtime.clock.now();
    return young > 0 ? requeueAfter(young) : done;
  };

  const standardOf = (nodeClass: NodeClass | undefined): string | undefined =>
    nodeClass &&
    [isReady(nodeClass), cloud.nodeClasses.hash(nodeClass), cloud.nodes.driftTarget(nodeClass)].join();

  return objectController("drift.detection", state.claims, runtime, reconcile, {
    watch(enqueue, enqueueAll) {
      state.onNodeOfClaimChange(enqueue);
      state.onPoolEdit((claim) => enqueue(claim.metadata.name));
      state.classes.onChange((next, previous) => {
        if (!next || standardOf(next) === standardOf(previous)) return;
        for (const claim of state.claims.byIndex("class", next.metadata.name)) enqueue(claim.metadata.name);
      });
      // Refusals change the offerings too, but only a new catalog can drop one.
      let revision = cloud.catalog.revision;
      offerings.changes.add(() => {
        if (revision !== cloud.catalog.revision) enqueueAll();
        else for (const name of offerings.withdrawals.confirmed) enqueue(name);
        revision = cloud.catalog.revision;
      });
    },
  });
}
