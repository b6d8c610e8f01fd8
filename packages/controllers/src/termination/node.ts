import {
  isDeleting,
  keyOf,
  kinds,
  type Node,
  type NodeClaim,
  type Reason,
  removalReasons,
  seconds,
  TERMINATION_FINALIZER,
} from "@joiner/apis";
import {
  type ConditionUpdate,
  conditionOf,
  done,
  isTrue,
  type Reconciler,
  type Result,
  requeueAfter,
} from "@joiner/kube";
import { onGone } from "../changes.ts";
import { failed, met, pending } from "../conditions/status.ts";
import { type Controller, objectController } from "../controller.ts";
import type { Deps } from "../deps.ts";
import { lossAmongNodes } from "../garbage/plausibility.ts";
import { setClaimStatus } from "../nodeclaim/status.ts";
import { isLeaving } from "../planning/node-view.ts";
import { terminationDeadline } from "./deadline.ts";
import { attachedVolumes, type DrainUses, drain, releasePods } from "./drain.ts";
import { fence, fencedSince } from "./fence.ts";
import { Turns } from "./turns.ts";

type Uses = DrainUses & Pick<Deps, "cloud" | "launches">;

/** The scheduler may bind a pod for a moment after the taint, until its own cache has caught up. */
const SHORTEST_DRAIN = seconds(5);
const LONGEST_RETRY = seconds(10);

/** Takes a deleted Node down in order: fence, drain, volumes, machine, and only then the Node itself. */
export function nodeTermination(deps: Uses): Controller {
  const { state, cloud, launches, events, runtime } = deps;
  const turns = new Turns(deps);
  // Judging takes a pass over all Nodes, and every one of them asks when the claims are lost.
  let halted: { until: number; loss: Reason } | undefined;
  const fleetLoss = (): Reason | undefined => {
    if (halted && runtime.clock.now() < halted.until) return halted.loss;
    const loss = lossAmongNodes(deps);
    halted = loss && { until: runtime.clock.now() + LONGEST_RETRY, loss };
    return loss;
  };
  const reconcile: Reconciler<Node> = async (node, signal) => {
    if (!isDeleting(node) || !node.metadata.finalizers?.includes(TERMINATION_FINALIZER)) return done;
    const { name } = node.metadata;
    const claimName =
      state.claimOf(name)?.metadata.name ??
      cloud.machines.claimName({ name, providerID: node.spec?.providerID });
    if (claimName === undefined) return done;
    const known = state.claims.get(claimName) ?? (await state.claims.fetch(claimName, signal));
    if (known) await state.claims.remove(known, signal);
    const claim = state.claims.get(claimName);

    // Without a machine no pod can confirm that it has stopped, so there is nothing to wait for.
    const gone =
      !isTrue(node, "Ready") &&
      (await cloud.machines.get(claimName, signal).then(
        (machine) => !machine,
        () => false,
      ));
    if (!gone) {
      const loss = claim || isLeaving(node, undefined) ? undefined : fleetLoss();
      if (loss) events.publish(kinds.node, node, loss);
      const wait = loss ? requeueAfter(LONGEST_RETRY) : await vacate(node, claim, deps, turns, signal);
      if (wait) return wait;
    }
    await launches.deleteMachine(claimName, signal);
    // A kubelet that reports itself as not Ready is alive, whatever the cloud says.
    const isSilent = (conditionOf(node, "Ready")?.status ?? "Unknown") === "Unknown";
    if (isSilent) await releasePods(node, deps, signal);
    await state.nodes.removeFinalizer(node, TERMINATION_FINALIZER, signal);
    runtime.logger.info({ node: name, nodeClaim: claimName }, "deleted node");
    return done;
  };
  return objectController("node.termination", state.nodes, runtime, reconcile, {
    concurrency: Infinity,
    when: (next, previous) =>
      isDeleting(next) !== isDeleting(previous) || isTrue(next, "Ready") !== isTrue(previous, "Ready"),
    watch(enqueue) {
      const ifDeleting = (name: string | undefined): void => {
        const node = state.nodes.get(name ?? "");
        if (node && isDeleting(node)) enqueue(node.metadata.name);
      };
      onGone(state.pods, ({ spec }) => ifDeleting(spec.nodeName));
      state.claims.onChange((next, previous) => {
        if (next && previous && terminationDeadline(next) !== terminationDeadline(previous))
          ifDeleting(state.nodeNameOf(next));
      });
      onGone(state.volumeAttachments, ({ spec }) => ifDeleting(spec.nodeName));
    },
  });
}

/** Gives the wait that is still needed, or undefined once the machine may go. */
async function vacate(
  given: Node,
  claim: NodeClaim | undefined,
  deps: Uses,
  turns: Turns,
  signal: AbortSignal,
): Promise<Result | undefined> {
  const { state, events, runtime } = deps;
  const report = async (...conditions: ConditionUpdate[]): Promise<void> => {
    if (claim) await setClaimStatus(claim, { conditions }, deps, signal);
  };
  const node = await state.nodes.update(given, (current) => fence(current, runtime.clock.now()), signal);
  if (!node) return done;
  const deadline = claim && terminationDeadline(claim);
  const step = await drain(node, claim, deps, turns, signal);
  const now = runtime.clock.now();
  const age = now - fencedSince(node);
  // Quick while a drain is young, and calm once it is plainly held. A node that is not Ready costs a read of its machine each time.
  const [shortest, longest] = isTrue(node, "Ready")
    ? [seconds(0.5), LONGEST_RETRY]
    : [seconds(5), seconds(60)];
  const retry = Math.min(Math.max(shortest, age / 4), longest);

  if (step.remaining.length > 0) {
    await report(pending("Drained", removalReasons.draining({ pods: step.remaining.map(keyOf).sort() })));
    return requeueAfter(Math.min(retry, step.nextForceAt - now));
  }
  if (age < SHORTEST_DRAIN) return requeueAfter(SHORTEST_DRAIN - age);

  const volumes = attachedVolumes(node, deps);
  const detaching = removalReasons.awaitingVolumes({ volumes });
  if (volumes.length > 0 && now < (deadline ?? Infinity)) {
    events.publish(kinds.node, node, detaching);
    await report(met("Drained"), pending("VolumesDetached", detaching));
    return requeueAfter(Math.min(LONGEST_RETRY, (deadline ?? Infinity) - now));
  }
  await report(
    met("Drained"),
    volumes.length > 0 ? failed("VolumesDetached", detaching) : met("VolumesDetached"),
    met("InstanceTerminating"),
  );
  return undefined;
}
