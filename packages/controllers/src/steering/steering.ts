import { controllerOf, isDaemonPod, isDeleting, messageOf, type Node, seconds } from "@joiner/apis";
import { done, isTrue, type Reconciler, requeueAfter } from "@joiner/kube";
import { daemonSetRunsOn } from "@joiner/solver";
import { forEachSettled } from "../concurrency.ts";
import { trueSince } from "../conditions/status.ts";
import { type Controller, objectController } from "../controller.ts";
import type { Deps } from "../deps.ts";
import { MARKS } from "../names.ts";
import { awaitedNode } from "../state/pods.ts";
import { CORDON, taintsWithout } from "../state/taints.ts";
import { deadlineIn, isHeld, isUnderSteering, opening } from "./marks.ts";
import { nominate, nominateDaemons, waitingPods, withdrawNominations } from "./nominations.ts";
import { Releases } from "./releases.ts";

type Uses = Pick<Deps, "state" | "assignments" | "options" | "runtime">;

/** How long an initialized node waits for DaemonSet pods that may never come. */
const DAEMON_WAIT = seconds(10);
/** A release that failed is tried again after this long. */
const RETRY = seconds(5);
const SHUTDOWN_LIMIT = seconds(5);

/**
 * Leads kube-scheduler to the plan: a node that registration has held is released
 * once it is ready and has its DaemonSet pods, just after its pods were nominated to it. This is a best
 * effort; a pod that lands elsewhere is simply planned again.
 */
export function steering(deps: Uses): Controller {
  const { state, options, runtime } = deps;
  const releases = new Releases(deps);
  const reconcile: Reconciler<Node> = async (node, signal) => {
    if (!isUnderSteering(node)) return done;
    const now = runtime.clock.now();
    const deadline = deadlineIn(node, isHeld(node) ? MARKS.heldUntil : MARKS.nominatedUntil);
    if (now >= deadline || waitingPods(node, deps).length === 0 || !options.steering || isDeleting(node)) {
      if (!releases.cancel(node)) return requeueAfter(RETRY);
      await endSteering(node, deps, signal);
      return done;
    }
    if (!isHeld(node)) {
      // An attempt that failed on the cordon at the last moment has cleared that pod's nomination.
      await nominate([node], deps, signal);
      return requeueAfter(deadline - now);
    }
    const releaseAt = releaseTime(node, deps);
    if (now >= releaseAt) releases.add(node);
    return requeueAfter(Math.min(now >= releaseAt ? RETRY : releaseAt - now, deadline - now));
  };

  const controller = objectController("steering", state.nodes, runtime, reconcile, {
    watch(enqueue) {
      const ifSteered = (name: string | undefined): void => {
        const node = state.nodes.get(name ?? "");
        if (node && isUnderSteering(node)) enqueue(node.metadata.name);
      };
      state.onNodeChange(ifSteered);
      deps.assignments.changes.add(ifSteered);
      state.pods.onChange((next, previous) => {
        if (next && isDaemonPod(next)) ifSteered(next.spec.nodeName ?? awaitedNode(next));
        else if (!next?.status?.nominatedNodeName) ifSteered(previous?.status?.nominatedNodeName);
      });
    },
  });
  return {
    name: controller.name,
    async run(signal) {
      await Promise.all([controller.run(signal), releases.run(signal)]);
      await endAllSteering(deps, AbortSignal.timeout(SHUTDOWN_LIMIT)).catch((error: unknown) =>
        runtime.logger.warn({ error: messageOf(error) }, "nodes are still held; the next start frees them"),
      );
    },
  };
}

function releaseTime(node: Node, { state }: Uses): number {
  const { name, labels = {} } = node.metadata;
  const claim = state.claimOf(name);
  const initialized = claim && trueSince(claim, "Initialized");
  if (initialized === undefined) return Infinity;
  const present = new Set(state.pods.byIndex("node", name).map((pod) => controllerOf(pod)?.uid));
  const target = { name, labels, taints: taintsWithout(node, CORDON) };
  const missing = state.daemonSets
    .values()
    .some((daemonSet) => !present.has(daemonSet.metadata.uid) && daemonSetRunsOn(daemonSet, target));
  return missing ? initialized + DAEMON_WAIT : 0;
}

/** The stop may have cut off the reply to a registration, so the cache cannot tell whether those nodes are held. */
async function endAllSteering(deps: Uses, signal: AbortSignal): Promise<void> {
  const { state } = deps;
  await forEachSettled(state.nodes.values(), async (cached) => {
    const claim = state.claimOf(cached.metadata.name);
    const node =
      claim && !isTrue(claim, "Registered") ? await state.nodes.fetch(cached.metadata.name, signal) : cached;
    if (node && isUnderSteering(node)) await endSteering(node, deps, signal);
  });
}

/** The annotations go last: they are what tells a later run that there is something to undo. */
async function endSteering(node: Node, deps: Uses, signal: AbortSignal): Promise<void> {
  const { state, options, runtime } = deps;
  await withdrawNominations(node, state, signal);
  if (options.steering && !isDeleting(node)) {
    // A node must not stay cordoned for the sake of this.
    await nominateDaemons(node, deps, signal).catch((error: unknown) =>
      runtime.logger.warn(
        { node: node.metadata.name, error: messageOf(error) },
        "no room is kept for a DaemonSet pod",
      ),
    );
  }
  await state.nodes.update(
    node,
    (current) => (isUnderSteering(current) ? opening(current, null) : undefined),
    signal,
  );
}
