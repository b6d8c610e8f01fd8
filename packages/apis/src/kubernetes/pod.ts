import { parseDuration } from "../duration.ts";
import { ANNOTATIONS } from "../names.ts";
import type { ResourceList } from "../resources.ts";
import {
  type Condition,
  controllerOf,
  isDeleting,
  type KubeObject,
  type LabelSelector,
  type Labels,
} from "./meta.ts";
import type { NodeSelector, NodeSelectorTerm, Toleration } from "./node.ts";
import type { PersistentVolumeClaimSpec } from "./storage.ts";

export interface ResourceRequirements {
  requests?: ResourceList;
  limits?: ResourceList;
}

export interface ContainerPort {
  containerPort?: number;
  hostPort?: number;
  hostIP?: string;
  protocol?: string;
}

export interface Container {
  name: string;
  resources?: ResourceRequirements;
  ports?: ContainerPort[];
  /** `Always` makes an init container a sidecar. */
  restartPolicy?: string;
}

export interface ContainerStatus {
  name: string;
  resources?: ResourceRequirements;
  allocatedResources?: ResourceList;
}

export interface PodAffinityTerm {
  topologyKey: string;
  labelSelector?: LabelSelector;
  namespaces?: string[];
  namespaceSelector?: LabelSelector;
  matchLabelKeys?: string[];
  mismatchLabelKeys?: string[];
}

export interface PodAffinity {
  requiredDuringSchedulingIgnoredDuringExecution?: PodAffinityTerm[];
  preferredDuringSchedulingIgnoredDuringExecution?: { weight: number; podAffinityTerm: PodAffinityTerm }[];
}

export interface NodeAffinity {
  requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector;
  preferredDuringSchedulingIgnoredDuringExecution?: { weight: number; preference: NodeSelectorTerm }[];
}

export interface TopologySpreadConstraint {
  maxSkew: number;
  topologyKey: string;
  whenUnsatisfiable: "DoNotSchedule" | "ScheduleAnyway";
  labelSelector?: LabelSelector;
  minDomains?: number;
  matchLabelKeys?: string[];
  nodeAffinityPolicy?: "Honor" | "Ignore";
  nodeTaintsPolicy?: "Honor" | "Ignore";
}

export interface Volume {
  name: string;
  persistentVolumeClaim?: { claimName: string };
  ephemeral?: { volumeClaimTemplate?: { spec: PersistentVolumeClaimSpec } };
  csi?: { driver: string };
  azureDisk?: { diskName: string; diskURI: string };
}

export interface PodSpec {
  containers: Container[];
  initContainers?: Container[];
  resources?: ResourceRequirements;
  overhead?: ResourceList;
  nodeName?: string;
  nodeSelector?: Labels;
  affinity?: { nodeAffinity?: NodeAffinity; podAffinity?: PodAffinity; podAntiAffinity?: PodAffinity };
  tolerations?: Toleration[];
  topologySpreadConstraints?: TopologySpreadConstraint[];
  volumes?: Volume[];
  hostNetwork?: boolean;
  priority?: number;
  priorityClassName?: string;
  preemptionPolicy?: "PreemptLowerPriority" | "Never";
  runtimeClassName?: string;
  schedulerName?: string;
  schedulingGates?: { name: string }[];
  resourceClaims?: { name: string }[];
  terminationGracePeriodSeconds?: number;
}

export interface PodTemplate {
  metadata?: { labels?: Labels; annotations?: Labels };
  spec: PodSpec;
}

export interface Pod extends KubeObject {
  spec: PodSpec;
  status?: {
    phase?: "Pending" | "Running" | "Succeeded" | "Failed" | "Unknown";
    conditions?: Condition[];
    nominatedNodeName?: string;
    startTime?: string;
    containerStatuses?: ContainerStatus[];
    initContainerStatuses?: ContainerStatus[];
    /** Of the pod as a whole, from Kubernetes 1.35. */
    resources?: ResourceRequirements;
    allocatedResources?: ResourceList;
  };
}

/** A finished pod takes no room on its node. */
export function isTerminal(pod: Pod): boolean {
  return pod.status?.phase === "Succeeded" || pod.status?.phase === "Failed";
}

export function isDaemonPod(pod: Pod): boolean {
  return controllerOf(pod)?.kind === "DaemonSet";
}

/** The API server's copy of a static pod, which lives and dies with its node. */
export function isMirrorPod(pod: Pod): boolean {
  return controllerOf(pod)?.kind === "Node";
}

/** Whether other pods may rely on it, so that a drain takes it last. */
export function isCritical({ spec: { priorityClassName } }: Pod): boolean {
  return priorityClassName === "system-cluster-critical" || priorityClassName === "system-node-critical";
}

/** Whether the pod would need another place if its node went. A StatefulSet's comes back under the same name. */
export function isReschedulable(pod: Pod): boolean {
  if (isTerminal(pod) || isDaemonPod(pod) || isMirrorPod(pod)) return false;
  return !isDeleting(pod) || controllerOf(pod)?.kind === "StatefulSet";
}

/** Whether `karpenter.sh/do-not-disrupt` holds: it is `true`, or a duration that counts from the pod's start. */
export function isProtected(pod: Pod, now: number): boolean {
  const value = pod.metadata.annotations?.[ANNOTATIONS.doNotDisrupt];
  if (value === undefined || isTerminal(pod) || isDeleting(pod)) return false;
  if (value === "true") return true;
  const duration = parseDuration(value);
  if (!duration) return false;
  const started = pod.status?.startTime;
  return started === undefined || now < Date.parse(started) + duration;
}
