import {
  formatResource,
  formatTaint,
  isTerminal,
  type Node,
  type Pod,
  parseResources,
  Requirements,
  type Resources,
  sumResources,
  type Taint,
  tolerates,
} from "@joiner/apis";
import { conditionOf } from "@joiner/kube";
import { podRequests } from "@joiner/solver";
import { CORDON, taintsWithout } from "../state/taints.ts";

export function untoleratedTaint(pod: Pod, node: Node): Taint | undefined {
  return taintsWithout(node, CORDON).find(
    (taint) => taint.effect !== "PreferNoSchedule" && !tolerates(pod.spec.tolerations, taint),
  );
}

export function freeOn(node: Node, podsOnNode: readonly Pod[]): Resources {
  const taken = sumResources(podsOnNode.filter((other) => !isTerminal(other)).map(podRequests));
  return Object.fromEntries(
    Object.entries(parseResources(node.status?.allocatable)).map(([resource, amount]) => [
      resource,
      Math.max(0, amount - (taken[resource] ?? 0)),
    ]),
  );
}

/** The first resource of which less is left than the pod needs. */
export function shortageOf(
  pod: Pod,
  left: Resources,
): { resource: string; free: number; needed: number } | undefined {
  for (const [resource, needed] of Object.entries(podRequests(pod))) {
    const free = left[resource] ?? 0;
    if (needed > free) return { resource, free, needed };
  }
  return undefined;
}

/** Why a node that was bought for a pod does not take it, as the end of a sentence. */
export function diagnose(pod: Pod, node: Node, left: Resources): string {
  const taint = untoleratedTaint(pod, node);
  if (taint) {
    return `the node has the taint ${formatTaint(taint)}, which the pod does not tolerate and the pool does not list in taints or startupTaints`;
  }
  const label = Requirements.fromLabels(pod.spec.nodeSelector).unmetBy(node.metadata.labels);
  if (label) return `the node's labels do not meet ${label.toString()}`;

  const shortage = shortageOf(pod, left);
  if (shortage) {
    const { resource, free, needed } = shortage;
    return `the node has ${formatResource(resource, free)} of ${resource} free, and the pod needs ${formatResource(resource, needed)}`;
  }
  if (node.spec?.unschedulable) return "the node is cordoned";
  return `the scheduler says: ${conditionOf(pod, "PodScheduled")?.message ?? "nothing yet"}`;
}
