import { LABELS, type NodeClaim, TERMINATION_FINALIZER } from "@joiner/apis";
import type { NodeClass } from "@joiner/providers";
import type { Deps } from "../deps.ts";
import { launchTarget } from "../drift/birth.ts";
import { HASH_VERSION, MARKS } from "../names.ts";
import { chooseLabels } from "./choice.ts";

/** The annotations that a claim has from before the first call to the cloud. */
export function launchAnnotations(
  claim: NodeClaim,
  nodeClass: NodeClass,
  deps: Pick<Deps, "state" | "cloud">,
  classHash: string = deps.cloud.nodeClasses.hash(nodeClass),
): Record<string, string> {
  const { cloud } = deps;
  const { hash, version } = cloud.nodeClasses.hashAnnotations;
  return {
    [hash]: classHash,
    [version]: HASH_VERSION,
    [MARKS.updateHash]: cloud.machines.updateHash(claim, nodeClass),
    [MARKS.launchTarget]: launchTarget(claim, nodeClass, deps, classHash),
    [MARKS.launching]: "true",
  };
}

/**
 * Writes on the claim what is about to be bought, so that a restart buys the same and a delete finds it.
 * A planned claim is born with all of this, and needs no write unless its pool or class has changed since.
 */
export function recordIntent(
  claim: NodeClaim,
  nodeClass: NodeClass,
  deps: Pick<Deps, "state" | "cloud" | "offerings">,
  signal: AbortSignal,
): Promise<NodeClaim | undefined> {
  return deps.state.claims.update(
    claim,
    (current) => {
      const { labels, annotations, finalizers = [] } = current.metadata;
      if (annotations?.[MARKS.launching] && labels?.[LABELS.instanceType]) {
        const target = annotations[MARKS.launchTarget];
        if (target === undefined || target === launchTarget(current, nodeClass, deps)) return undefined;
        // An earlier try may have made the machine, so it could be of either target. Should the first come back, the
        // machine's drift must not be taken for drift from birth.
        return { metadata: { annotations: { [MARKS.launchTarget]: null } } };
      }
      const chosen = chooseLabels(current, deps.offerings.forClass(nodeClass));
      if (!chosen) return undefined;
      const metadata = {
        labels: chosen,
        annotations: launchAnnotations(current, nodeClass, deps),
        finalizers: [...new Set([...finalizers, TERMINATION_FINALIZER])],
      };
      return { metadata };
    },
    signal,
  );
}
