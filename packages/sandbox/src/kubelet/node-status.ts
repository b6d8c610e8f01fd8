import { formatResources, formatTimestamp, LABELS, type Taint } from "@joiner/apis";
import { UNINITIALIZED } from "../aks/cloud-controller.ts";
import type { BootedMachine } from "../azure/index.ts";
import type { Manifest, Node } from "../objects.ts";
import type { KubeletConfig, NodeFacts } from "./boot/provision.ts";
import { areReported, conditionPatches, type Finding } from "./conditions.ts";

export const GPU = "nvidia.com/gpu";

/** What a kubelet has to say about its node at one moment. */
export interface NodeState {
  /** Absent once the node is Ready. */
  notReady?: string;
  gpus: number;
  volumesInUse: readonly string[];
  /** When a spot VM that has had its notice goes. */
  evictedAt?: number;
}

export function newNode(
  machine: BootedMachine,
  config: KubeletConfig,
  state: NodeState,
  now: number,
): Manifest {
  const taints: Taint[] = [...config.taints, ...(config.externalCloud ? [UNINITIALIZED] : [])];
  return {
    metadata: {
      name: config.nodeName,
      labels: {
        [LABELS.hostname]: config.nodeName,
        ...config.labels,
        [LABELS.os]: "linux",
        [LABELS.arch]: machine.arch,
        "beta.kubernetes.io/os": "linux",
        "beta.kubernetes.io/arch": machine.arch,
      },
      annotations: { "volumes.kubernetes.io/controller-managed-attach-detach": "true" },
    },
    spec: { taints },
    status: statusOf(machine, config, state, undefined, now),
  };
}

export function isReported(state: NodeState, { status }: Node): boolean {
  return (
    areReported(findingsOf(state), status?.conditions) &&
    Number(status?.allocatable?.[GPU] ?? 0) >= state.gpus &&
    (status?.volumesInUse ?? []).join() === state.volumesInUse.join()
  );
}

export function statusOf(
  machine: BootedMachine,
  config: NodeFacts,
  state: NodeState,
  old: Node | undefined,
  now: number,
): object {
  const gpus: Record<string, number> = state.gpus > 0 ? { [GPU]: state.gpus } : {};
  return {
    capacity: formatResources({ ...config.capacity, ...gpus }),
    allocatable: formatResources({ ...config.allocatable, ...gpus }),
    conditions: conditionPatches(findingsOf(state), old?.status?.conditions, now).map((condition) => ({
      ...condition,
      lastHeartbeatTime: formatTimestamp(now),
    })),
    volumesInUse: state.volumesInUse,
    addresses: [
      { type: "InternalIP", address: machine.privateAddress },
      { type: "Hostname", address: config.nodeName },
    ],
    nodeInfo: {
      systemUUID: machine.vmId,
      architecture: machine.arch,
      operatingSystem: "linux",
      osImage: machine.imageId.split("/images/").at(-1),
      containerRuntimeVersion: "simulated://1",
      kubeletVersion: `v${config.version}`,
    },
  };
}

function findingsOf({ notReady, evictedAt }: NodeState): Finding[] {
  return [
    { type: "MemoryPressure", holds: false, reason: "KubeletHasSufficientMemory" },
    { type: "DiskPressure", holds: false, reason: "KubeletHasNoDiskPressure" },
    { type: "PIDPressure", holds: false, reason: "KubeletHasSufficientPID" },
    notReady === undefined
      ? { type: "Ready", holds: true, reason: "KubeletReady" }
      : { type: "Ready", holds: false, reason: "KubeletNotReady", message: notReady },
    ...(evictedAt === undefined ? [] : evictionFindings(evictedAt)),
  ];
}

/** On AKS these come from the node problem detector, which reads the VM's scheduled events. */
function evictionFindings(at: number): Finding[] {
  const message = `Preempt Scheduled: ${new Date(at).toUTCString()}. The VM is a spot VM, and is being evicted.`;
  return [
    { type: "PreemptionScheduled", holds: true, reason: "SpotEvictionIncoming", message },
    { type: "VMEventScheduled", holds: true, reason: "VMEventScheduled", message },
  ];
}
