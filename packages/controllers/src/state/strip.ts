import {
  ANNOTATIONS,
  type Condition,
  type Container,
  type ContainerStatus,
  type Node,
  type Pod,
  type PodSpec,
  type PodTemplate,
  REQUEST_NAMES,
  type Volume,
} from "@joiner/apis";
import { MARKS } from "../names.ts";

const POD_ANNOTATIONS = [
  ANNOTATIONS.doNotDisrupt,
  ...REQUEST_NAMES.consumeAnnotations,
  ANNOTATIONS.podDeletionCost,
  MARKS.surge,
];

function unlessEmpty<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? list : undefined;
}

function stripContainer(
  { name, resources, ports, restartPolicy }: Container,
  hostNetwork = false,
): Container {
  return {
    name,
    resources,
    restartPolicy,
    ports: unlessEmpty(ports?.filter((port) => hostNetwork || port.hostPort)),
  };
}

function stripContainerStatus({ name, resources, allocatedResources }: ContainerStatus): ContainerStatus {
  return { name, resources, allocatedResources };
}

function stripCondition({ type, status, reason, message, lastTransitionTime }: Condition): Condition {
  return { type, status, reason, message, lastTransitionTime };
}

function isStorage({ persistentVolumeClaim, ephemeral, csi, azureDisk }: Volume): boolean {
  return Boolean(persistentVolumeClaim ?? ephemeral ?? csi ?? azureDisk);
}

/** Keeps what bears on placement. Environment values and commands, which may hold secrets, are among what goes. */
export function stripPodSpec(spec: PodSpec): PodSpec {
  return {
    containers: spec.containers.map((container) => stripContainer(container, spec.hostNetwork)),
    initContainers: spec.initContainers?.map((container) => stripContainer(container, spec.hostNetwork)),
    resources: spec.resources,
    overhead: spec.overhead,
    nodeName: spec.nodeName,
    nodeSelector: spec.nodeSelector,
    affinity: spec.affinity,
    tolerations: spec.tolerations,
    topologySpreadConstraints: spec.topologySpreadConstraints,
    volumes: unlessEmpty(spec.volumes?.filter(isStorage)),
    hostNetwork: spec.hostNetwork,
    priority: spec.priority,
    priorityClassName: spec.priorityClassName,
    preemptionPolicy: spec.preemptionPolicy,
    runtimeClassName: spec.runtimeClassName,
    schedulerName: spec.schedulerName,
    schedulingGates: spec.schedulingGates,
    resourceClaims: spec.resourceClaims,
    terminationGracePeriodSeconds: spec.terminationGracePeriodSeconds,
  };
}

export function stripTemplate({ metadata, spec }: PodTemplate): PodTemplate {
  return { metadata: { labels: metadata?.labels }, spec: stripPodSpec(spec) };
}

export function stripPod({ metadata, spec, status }: Pod): Pod {
  const kept = POD_ANNOTATIONS.flatMap((key) => {
    const value = metadata.annotations?.[key];
    return value === undefined ? [] : [[key, value] as const];
  });
  return {
    metadata: {
      name: metadata.name,
      namespace: metadata.namespace,
      uid: metadata.uid,
      resourceVersion: metadata.resourceVersion,
      creationTimestamp: metadata.creationTimestamp,
      deletionTimestamp: metadata.deletionTimestamp,
      deletionGracePeriodSeconds: metadata.deletionGracePeriodSeconds,
      labels: metadata.labels,
      annotations: kept.length > 0 ? Object.fromEntries(kept) : undefined,
      ownerReferences: metadata.ownerReferences,
    },
    spec: stripPodSpec(spec),
    status: {
      phase: status?.phase,
      nominatedNodeName: status?.nominatedNodeName,
      startTime: status?.startTime,
      conditions: unlessEmpty(status?.conditions?.filter(bearsOnPlacement).map(stripCondition)),
      containerStatuses: status?.containerStatuses?.map(stripContainerStatus),
      initContainerStatuses: status?.initContainerStatuses?.map(stripContainerStatus),
      ...(spec.resources && { resources: status?.resources, allocatedResources: status?.allocatedResources }),
    },
  };
}

function bearsOnPlacement({ type, status }: Condition): boolean {
  return ((type === "PodScheduled" || type === "Ready") && status !== "True") || type === "PodResizePending";
}

/** Drops the image list, which is most of a Node, and the heartbeat times. */
export function stripNode({ metadata, spec, status }: Node): Node {
  return {
    metadata,
    spec: { providerID: spec?.providerID, taints: spec?.taints, unschedulable: spec?.unschedulable },
    status: {
      capacity: status?.capacity,
      allocatable: status?.allocatable,
      conditions: status?.conditions?.map(stripCondition),
      nodeInfo: { kubeletVersion: status?.nodeInfo?.kubeletVersion },
    },
  };
}
