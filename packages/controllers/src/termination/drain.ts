import {
  ANNOTATIONS,
  formatTimestamp,
  isDaemonPod,
  isProtected,
  isReschedulable,
  isTerminal,
  keyOf,
  kinds,
  type Node,
  type NodeClaim,
  type Pod,
  removalReasons,
} from "@joiner/apis";
import { isTrue } from "@joiner/kube";
import { forEachSettled } from "../concurrency.ts";
import type { Deps } from "../deps.ts";
import { surgeOf } from "../surge/record.ts";
import { followRelease, isReadyToGo } from "../surge/surge.ts";
import { isLost, terminationDeadline } from "./deadline.ts";
import { type DrainStep, drainStep } from "./drain-rules.ts";
import type { Turns } from "./turns.ts";
import { inTheirWave } from "./waves.ts";

export type DrainUses = Pick<
  Deps,
  "state" | "activity" | "kube" | "events" | "evictions" | "options" | "runtime"
>;

/** Reads a node's pods from the API server, for a decision that a lagging watch must not make. */
export function fetchPodsOn(node: Node, { kube }: Pick<Deps, "kube">, signal: AbortSignal): Promise<Pod[]> {
  return kube.list(kinds.pod, { fieldSelector: `spec.nodeName=${node.metadata.name}`, signal });
}

/** Evicts the pods whose turn it is. The drain is over when the step has none remaining. */
export async function drain(
  node: Node,
  claim: NodeClaim | undefined,
  deps: DrainUses,
  turns: Turns,
  signal: AbortSignal,
): Promise<DrainStep> {
  const { state, kube, events, runtime } = deps;
  const { name } = node.metadata;
  const deadline = claim && terminationDeadline(claim);
  const lost = isLost(claim);
  const stepFor = (pods: readonly Pod[]): DrainStep => drainStep(pods, runtime.clock.now(), deadline, lost);
  const cached = stepFor(state.pods.byIndex("node", name));
  const step = cached.remaining.length > 0 ? cached : stepFor(await fetchPodsOn(node, deps, signal));
  const holds = (pod: Pod, cause: string): void =>
    events.publish(kinds.node, node, removalReasons.evictionBlocked({ pod: keyOf(pod), cause }));

  for (const pod of step.held) holds(pod, `it has the annotation ${ANNOTATIONS.doNotDisrupt}`);
  await forEachSettled(step.force, async ({ pod, gracePeriodSeconds }) => {
    await kube.delete(kinds.pod, keyOf(pod), { uid: pod.metadata.uid, gracePeriodSeconds, signal });
    events.publish(
      kinds.pod,
      pod,
      removalReasons.deletedAtDeadline({ node: name, deadline: formatTimestamp(deadline ?? 0) }),
    );
  });
  // One of the DaemonSets may be the storage driver, without which no volume is unmounted.
  const mayWait = step.evict.some(isDaemonPod) && runtime.clock.now() < (deadline ?? Infinity);
  const volumes = mayWait ? attachedVolumes(node, deps) : [];
  if (volumes.length > 0) events.publish(kinds.node, node, removalReasons.awaitingVolumes({ volumes }));
  const surges = !lost && isTrue(node, "Ready");
  const evict = async (pod: Pod): Promise<void> => {
    if (surges && !(await isReadyToGo(pod, claim && state.poolOf(claim), deps, signal))) return;
    // The API server guards a PodDisruptionBudget, but nothing guards an annotation that the watch has yet to bring.
    const current = await state.pods.fetch(keyOf(pod), signal);
    if (!current || isProtected(current, runtime.clock.now())) return;
    const eviction = await kube.evict(pod, { signal });
    deps.evictions.emit(eviction);
    if (eviction.kind === "blocked") holds(pod, eviction.message);
    if (eviction.kind === "evicted") events.publish(kinds.pod, pod, removalReasons.evicted({ node: name }));
  };
  await turns.forEach(volumes.length > 0 ? [] : inTheirWave(step.evict, claim, deps), claim, evict, signal);
  // A pod that was protected after its release must not stay without an owner for ever.
  await forEachSettled(step.held, async (pod) => {
    const surge = surgeOf(pod);
    if (surge?.phase === "released") await followRelease(pod, surge, deps, signal);
  });
  return step;
}

/** Deletes the pods of a node whose machine is gone. Kubernetes would too, but their successors would wait a minute for that. */
export async function releasePods(
  node: Node,
  { state, kube }: Pick<Deps, "state" | "kube">,
  signal: AbortSignal,
): Promise<void> {
  await forEachSettled(state.pods.byIndex("node", node.metadata.name).filter(isReschedulable), (pod) =>
    kube.delete(kinds.pod, keyOf(pod), { uid: pod.metadata.uid, gracePeriodSeconds: 0, signal }),
  );
}

/** The volumes that are still attached to a node, but for those of the pods that are still on it. */
export function attachedVolumes(node: Node, { state }: Pick<Deps, "state">): string[] {
  const { name } = node.metadata;
  const staying = state.pods.byIndex("node", name).filter((pod) => !isTerminal(pod));
  const inUse = new Set(
    staying.flatMap(({ metadata, spec }) =>
      (spec.volumes ?? []).map((volume) => {
        const claimName = volume.persistentVolumeClaim?.claimName ?? `${metadata.name}-${volume.name}`;
        return state.persistentVolumeClaims.get(`${metadata.namespace}/${claimName}`)?.spec.volumeName;
      }),
    ),
  );
  return state.volumeAttachments
    .byIndex("node", name)
    .flatMap(({ spec }) => spec.source.persistentVolumeName ?? [])
    .filter((volume) => !inUse.has(volume));
}
