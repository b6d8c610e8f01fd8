import { createHash } from "node:crypto";
import { isDeleting, minutes, type NodeClaim } from "@joiner/apis";
import { isTrue } from "@joiner/kube";
import type { NodeClass } from "@joiner/providers";
import { trueSince } from "../conditions/status.ts";
import type { Deps } from "../deps.ts";
import { MARKS } from "../names.ts";

type Uses = Pick<Deps, "state" | "cloud">;

/** Drift that shows later than this after a node has initialized is something that happened to the node. */
const INFANCY = minutes(1);

/** Stands for all that a claim's drift is judged against. Two claims with the same one were asked to be the same. */
export function launchTarget(
  claim: NodeClaim,
  nodeClass: NodeClass,
  { state, cloud }: Uses,
  classHash: string = cloud.nodeClasses.hash(nodeClass),
): string {
  const parts = [state.poolOf(claim)?.spec.template, classHash, cloud.nodes.driftTarget(nodeClass)];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}

/** Whether the claim was drifted from the start, though nothing has changed since. Its replacement would be too. */
export function isBornDrifted(claim: NodeClaim, deps: Uses): boolean {
  const since = trueSince(claim, "Drifted");
  if (since === undefined || since > (trueSince(claim, "Initialized") ?? Infinity) + INFANCY) return false;
  const nodeClass = deps.state.classOf(claim);
  return (
    nodeClass !== undefined &&
    claim.metadata.annotations?.[MARKS.launchTarget] === launchTarget(claim, nodeClass, deps)
  );
}

/** Whether a new node would be better than this one, so that pods should keep away from it. */
export function isOutdated(claim: NodeClaim, deps: Uses): boolean {
  return isTrue(claim, "Drifted") && !isDeleting(claim) && !isBornDrifted(claim, deps);
}
