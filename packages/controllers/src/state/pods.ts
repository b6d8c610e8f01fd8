import { isDaemonPod, isDeleting, isReschedulable, isTerminal, type Pod } from "@joiner/apis";
import { conditionOf } from "@joiner/kube/conditions";

/** Whether the scheduler has tried the pod and found no node. */
export function isUnschedulable(pod: Pod): boolean {
  if (pod.spec.nodeName || isDeleting(pod) || !isReschedulable(pod)) return false;
  return conditionOf(pod, "PodScheduled")?.reason === "Unschedulable";
}

function isUnboundDaemon(pod: Pod): boolean {
  return !pod.spec.nodeName && !isDeleting(pod) && isDaemonPod(pod);
}

/** The node of a DaemonSet pod that is yet to be bound. The DaemonSet controller ties the two by this term. */
export function awaitedNode(pod: Pod): string | undefined {
  if (!isUnboundDaemon(pod)) return undefined;
  const required = pod.spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  return required?.nodeSelectorTerms[0]?.matchFields?.[0]?.values?.[0];
}

/** Whether the scheduler has turned a DaemonSet pod down for its node, and keeps no room for it. */
export function isStrandedDaemon(pod: Pod): boolean {
  if (!isUnboundDaemon(pod) || pod.status?.nominatedNodeName) return false;
  return conditionOf(pod, "PodScheduled")?.reason === "Unschedulable";
}

export function priorityOf(pod: Pod): number {
  return pod.spec.priority ?? 0;
}

/** The node on which the pod holds room. */
export function takesRoomOn(pod: Pod | undefined): string | undefined {
  return pod && !isTerminal(pod) ? pod.spec.nodeName : undefined;
}
