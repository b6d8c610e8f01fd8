import {
  formatTaint,
  isDeleting,
  kinds,
  LABELS,
  lifecycleReasons,
  type Node,
  type NodeClaim,
  nodeClaimKind,
  TAINTS,
  TERMINATION_FINALIZER,
} from "@joiner/apis";
import { done, isTrue, type Reconciler } from "@joiner/kube";
import { met, pending } from "../conditions/status.ts";
import { type Controller, objectController } from "../controller.ts";
import type { Deps } from "../deps.ts";
import { REPLACEMENT_MARKS } from "../disruption/record.ts";
import { MARKS } from "../names.ts";
import type { Patch } from "../state/store.ts";
import { includesTaint, taintsWithout } from "../state/taints.ts";
import { hold } from "../steering/marks.ts";
import { isWorthHolding } from "../steering/worth.ts";
import { setClaimStatus } from "./status.ts";

type Uses = Pick<
  Deps,
  "state" | "assignments" | "priorities" | "registrations" | "events" | "options" | "runtime"
>;

const BOOKKEEPING: ReadonlySet<string> = new Set([
  ...Object.values(MARKS),
  ...Object.values(REPLACEMENT_MARKS),
]);

/** One write gives the Node all that its claim says, and opens it. With `heldUntil`, steering holds it instead. */
export function registrationPatch(node: Node, claim: NodeClaim, heldUntil: number | undefined): Patch {
  const { name, uid = "", labels, annotations = {} } = claim.metadata;
  const { apiVersion, kind } = nodeClaimKind;
  const own = taintsWithout(node, TAINTS.unregistered);
  const syncsTaints = node.metadata.labels?.[LABELS.doNotSyncTaints] !== "true";
  const claimed = syncsTaints ? [...(claim.spec.taints ?? []), ...(claim.spec.startupTaints ?? [])] : [];
  const held = heldUntil === undefined || node.spec?.unschedulable ? undefined : hold(heldUntil);
  return {
    metadata: {
      labels: { ...labels, [LABELS.registered]: "true" },
      annotations: {
        ...Object.fromEntries(Object.entries(annotations).filter(([key]) => !BOOKKEEPING.has(key))),
        ...held?.annotations,
      },
      finalizers: [...new Set([...(node.metadata.finalizers ?? []), TERMINATION_FINALIZER])],
      ownerReferences: [
        ...(node.metadata.ownerReferences ?? []),
        { apiVersion, kind, name, uid, blockOwnerDeletion: true },
      ],
    },
    spec: { taints: [...own, ...claimed.filter((taint) => !includesTaint(own, taint))], ...held?.spec },
  };
}

/** Pairs each launched claim with the Node that joins for it. */
export function nodeClaimRegistration(deps: Uses): Controller {
  const { state, registrations, events, options, runtime } = deps;

  const reconcile: Reconciler<NodeClaim> = async (claim, signal) => {
    if (
      !state.manages(claim) ||
      isDeleting(claim) ||
      !isTrue(claim, "Launched") ||
      isTrue(claim, "Registered")
    )
      return done;
    const name = state.nodeNameOf(claim);
    const node = state.nodes.get(name);
    if (!node || isDeleting(node) || node.spec?.providerID !== claim.status?.providerID) {
      await setClaimStatus(
        claim,
        { conditions: [pending("Registered", lifecycleReasons.nodeNotFound({ node: name }))] },
        deps,
        signal,
      );
      return done;
    }
    const registered = await state.nodes.update(
      node,
      (current) => {
        if (current.metadata.labels?.[LABELS.registered] === "true") return undefined;
        if (!includesTaint(current.spec?.taints, TAINTS.unregistered)) {
          events.publish(
            kinds.node,
            current,
            lifecycleReasons.unregisteredTaintMissing({
              node: name,
              taint: formatTaint(TAINTS.unregistered),
            }),
          );
        }
        return registrationPatch(
          current,
          claim,
          isWorthHolding(name, deps) ? runtime.clock.now() + options.steeringTimeout : undefined,
        );
      },
      signal,
    );
    if (!registered) return done;
    await setClaimStatus(
      claim,
      { conditions: [met("Registered")], fields: { nodeName: name } },
      deps,
      signal,
    );
    registrations.joined(claim);
    runtime.logger.info({ nodeClaim: claim.metadata.name, node: name }, "registered");
    return done;
  };
  return objectController("nodeclaim.registration", state.claims, runtime, reconcile, {
    watch: (enqueue) => state.onNodeOfClaimChange(enqueue),
  });
}
