import {
  bufferSourceOf,
  type CapacityBuffer,
  CLASS_LABELS,
  type Commitment,
  type ComputeClass,
  type ConfigMap,
  type CSIDriver,
  type CSINode,
  type CSIStorageCapacity,
  capacityBufferKind,
  commitmentKind,
  computeClassKind,
  consumedRequest,
  controllerOf,
  type DaemonSet,
  isDaemonPod,
  isDeleting,
  keyOf,
  kinds,
  LABELS,
  type LimitRange,
  type NamedPodTemplate,
  type Namespace,
  type Node,
  type NodeClaim,
  type NodeOverlay,
  type NodePool,
  nodeClaimKind,
  nodeClassLabel,
  nodeOverlayKind,
  nodePoolKind,
  type PersistentVolume,
  type PersistentVolumeClaim,
  type Pod,
  type PodDisruptionBudget,
  type PriorityClass,
  type ProvisioningRequest,
  provisioningRequestKind,
  type Runtime,
  type RuntimeClass,
  type StorageClass,
  type VolumeAttachment,
} from "@joiner/apis";
import type { KubeClient } from "@joiner/kube";
import type { Cloud, NodeClass, Tenant } from "@joiner/providers";
import { workloadsOfPod } from "../buffers/injected.ts";
import { isEdit, onGone } from "../changes.ts";
import { isBeingReplaced, replacementOf } from "../disruption/record.ts";
import { membershipOf, neededHold } from "../requests/gang.ts";
import { surgeOf } from "../surge/record.ts";
import { tenantStore } from "../tenants/directory.ts";
import { awaitedNode, isStrandedDaemon, isUnschedulable } from "./pods.ts";
import { Replicas } from "./replicas.ts";
import { Store } from "./store.ts";
import { stripNode, stripPod, stripTemplate } from "./strip.ts";

export const MAINTENANCE_WINDOW = "upcoming-maintenance-window";

/** The one value of an index that only says whether an object is in it. */
const YES = "yes";

function keys(key: string | undefined | false): string[] {
  return key ? [key] : [];
}

/** The cluster as the watches show it: indexed, and stripped to the fields in use. */
export class ClusterState {
  readonly pods: Store<
    Pod,
    | "node"
    | "nominatedNode"
    | "awaitedNode"
    | "daemonSet"
    | "pendingDaemon"
    | "surge"
    | "request"
    | "workload"
    | "unschedulable"
  >;
  readonly nodes: Store<Node, "deleting">;
  /** The indexes hold only claims of this cloud's node class kind. */
  readonly claims: Store<
    NodeClaim,
    | "node"
    | "pool"
    | "class"
    | "tenant"
    | "deleting"
    | "computeClass"
    | "replacement"
    | "replaced"
    | "gang"
    | "hold"
  >;
  /** The index holds only pools of this cloud's node class kind. */
  readonly pools: Store<NodePool, "class">;
  readonly classes: Store<NodeClass>;
  /** Undefined on a cloud that has none. */
  readonly tenants: Store<Tenant> | undefined;
  readonly computeClasses: Store<ComputeClass>;
  readonly overlays: Store<NodeOverlay>;
  readonly commitments: Store<Commitment>;
  readonly daemonSets: Store<DaemonSet>;
  readonly namespaces: Store<Namespace>;
  readonly disruptionBudgets: Store<PodDisruptionBudget, "namespace">;
  readonly limitRanges: Store<LimitRange, "namespace">;
  readonly runtimeClasses: Store<RuntimeClass>;
  readonly priorityClasses: Store<PriorityClass>;
  readonly persistentVolumeClaims: Store<PersistentVolumeClaim>;
  readonly persistentVolumes: Store<PersistentVolume>;
  readonly storageClasses: Store<StorageClass>;
  readonly csiNodes: Store<CSINode>;
  readonly csiDrivers: Store<CSIDriver>;
  readonly csiStorageCapacities: Store<CSIStorageCapacity>;
  readonly volumeAttachments: Store<VolumeAttachment, "node">;
  readonly podTemplates: Store<NamedPodTemplate>;
  readonly requests: Store<ProvisioningRequest, "template">;
  readonly buffers: Store<CapacityBuffer, "source">;
  readonly maintenanceWindows: Store<ConfigMap>;
  readonly #cloud: Cloud;

  constructor(kube: KubeClient, cloud: Cloud, runtime: Runtime, systemNamespace: string) {
    this.#cloud = cloud;
    const namespace = ({ metadata }: Namespace): string[] => keys(metadata.namespace);
    const replicas = new Replicas();
    this.pods = new Store(kube, kinds.pod, runtime, {
      transform: (pod) => replicas.share(stripPod(pod)),
      indexes: {
        node: (pod) => keys(pod.spec.nodeName),
        nominatedNode: (pod) => keys(!pod.spec.nodeName && pod.status?.nominatedNodeName),
        awaitedNode: (pod) => keys(awaitedNode(pod)),
        daemonSet: (pod) => keys(isDaemonPod(pod) && controllerOf(pod)?.uid),
        request: (pod) => keys(consumedRequest(pod)),
        workload: workloadsOfPod,
        pendingDaemon: (pod) => keys(isStrandedDaemon(pod) && YES),
        surge: (pod) => keys(surgeOf(pod)?.phase),
        unschedulable: (pod) => keys(isUnschedulable(pod) && YES),
      },
    });
    onGone(this.pods, (pod) => replicas.forget(keyOf(pod)));
    this.nodes = new Store(kube, kinds.node, runtime, {
      transform: stripNode,
      indexes: { deleting: (node) => keys(isDeleting(node) && YES) },
    });
    this.claims = new Store(kube, nodeClaimKind, runtime, {
      indexes: {
        node: (claim) => keys(this.manages(claim) && this.nodeNameOf(claim)),
        pool: (claim) => keys(this.manages(claim) && claim.metadata.labels?.[LABELS.nodePool]),
        class: (claim) => keys(this.manages(claim) && claim.spec.nodeClassRef.name),
        computeClass: (claim) =>
          keys(this.manages(claim) && claim.metadata.labels?.[CLASS_LABELS.computeClass]),
        replacement: (claim) => keys(this.manages(claim) && replacementOf(claim)?.id),
        replaced: (claim) => keys(this.manages(claim) && isBeingReplaced(claim) && YES),
        tenant: (claim) => keys(this.manages(claim) && claim.metadata.labels?.[LABELS.tenant]),
        gang: (claim) => keys(this.manages(claim) && membershipOf(claim)?.uid),
        hold: (claim) => keys(this.manages(claim) && neededHold(claim)),
        deleting: (claim) => keys(this.manages(claim) && isDeleting(claim) && YES),
      },
    });
    this.pools = new Store(kube, nodePoolKind, runtime, {
      indexes: {
        class: ({ spec }) => keys(this.manages(spec.template) && spec.template.spec.nodeClassRef.name),
      },
    });
    this.classes = new Store(kube, cloud.nodeClasses.kind, runtime);
    this.tenants = tenantStore(kube, cloud, this, runtime);
    this.computeClasses = new Store(kube, computeClassKind, runtime, { optional: true });
    this.overlays = new Store(kube, nodeOverlayKind, runtime, { optional: true });
    this.commitments = new Store(kube, commitmentKind, runtime, { optional: true });
    this.daemonSets = new Store(kube, kinds.daemonSet, runtime, {
      transform: ({ metadata, spec: { template } }) => ({
        metadata,
        spec: { template: stripTemplate(template) },
      }),
    });
    this.namespaces = new Store(kube, kinds.namespace, runtime);
    this.disruptionBudgets = new Store(kube, kinds.podDisruptionBudget, runtime, { indexes: { namespace } });
    this.limitRanges = new Store(kube, kinds.limitRange, runtime, { indexes: { namespace } });
    this.runtimeClasses = new Store(kube, kinds.runtimeClass, runtime);
    this.priorityClasses = new Store(kube, kinds.priorityClass, runtime);
    this.persistentVolumeClaims = new Store(kube, kinds.persistentVolumeClaim, runtime);
    this.persistentVolumes = new Store(kube, kinds.persistentVolume, runtime);
    this.storageClasses = new Store(kube, kinds.storageClass, runtime);
    this.csiNodes = new Store(kube, kinds.csiNode, runtime);
    this.csiDrivers = new Store(kube, kinds.csiDriver, runtime);
    this.csiStorageCapacities = new Store(kube, kinds.csiStorageCapacity, runtime);
    this.volumeAttachments = new Store(kube, kinds.volumeAttachment, runtime, {
      indexes: { node: ({ spec }) => keys(spec.nodeName) },
    });
    this.podTemplates = new Store(kube, kinds.podTemplate, runtime, {
      // `kubectl apply` leaves a copy of the whole object, environment included, in an annotation.
      transform: ({ metadata, template }) => ({
        metadata: { ...metadata, annotations: undefined },
        template: stripTemplate(template),
      }),
    });
    this.requests = new Store(kube, provisioningRequestKind, runtime, {
      optional: true,
      indexes: {
        template: ({ metadata, spec }) =>
          spec.podSets.map(({ podTemplateRef }) => `${metadata.namespace}/${podTemplateRef.name}`),
      },
    });
    this.buffers = new Store(kube, capacityBufferKind, runtime, {
      optional: true,
      indexes: {
        source(buffer) {
          const source = bufferSourceOf(buffer);
          return keys("key" in source && source.key);
        },
      },
    });
    this.maintenanceWindows = new Store(kube, kinds.configMap, runtime, {
      namespace: systemNamespace,
      fieldSelector: `metadata.name=${MAINTENANCE_WINDOW}`,
    });
  }

  get #stores(): Pick<Store<Node>, "run" | "whenSynced" | "probe">[] {
    return Object.values(this).filter((field) => field instanceof Store);
  }

  /** Rejects with all that would keep the state from ever syncing: a CRD that is not installed, or a list that is forbidden. */
  async checkAccess(signal: AbortSignal): Promise<void> {
    const problems = (await Promise.all(this.#stores.map((store) => store.probe(signal)))).filter(Boolean);
    if (problems.length > 0)
      throw new Error(`Cannot read the cluster:\n  ${[...new Set(problems)].join("\n  ")}`);
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all(this.#stores.map((store) => store.run(signal)));
  }

  /** No controller acts before this: a plan made from pods without their nodes would buy them twice. */
  async whenSynced(signal: AbortSignal): Promise<void> {
    await Promise.all(this.#stores.map((store) => store.whenSynced(signal)));
  }

  /**
   * Lists again what another leader may have acted on. A claim that the cache lacks would be bought twice, and one
   * whose Node, pool, class or request it lacks would be replaced or removed, so those come after the claims.
   */
  async catchUp(signal: AbortSignal): Promise<void> {
    const { nodes, pools, classes, computeClasses, requests, podTemplates, buffers, tenants } = this;
    await this.claims.refresh(signal);
    const others = [nodes, pools, classes, computeClasses, requests, podTemplates, buffers, tenants];
    await Promise.all(others.flatMap((store) => store?.refresh(signal) ?? []));
  }

  /** Whether a claim, or a pool's template, is for this cloud. Others belong to another autoscaler. */
  manages({ spec: { nodeClassRef } }: { spec: Pick<NodeClaim["spec"], "nodeClassRef"> }): boolean {
    const { apiVersion, kind } = this.#cloud.nodeClasses.kind;
    return nodeClassRef.kind === kind && apiVersion.startsWith(`${nodeClassRef.group}/`);
  }

  unschedulablePods(): Pod[] {
    return this.pods.byIndex("unschedulable", YES);
  }

  get unschedulableCount(): number {
    return this.pods.countBy("unschedulable", YES);
  }

  pendingDaemonPods(): Pod[] {
    return this.pods.byIndex("pendingDaemon", YES);
  }

  /** The nodes whose Node or claim is being deleted. */
  deletingNodeNames(): Set<string> {
    return new Set([
      ...this.nodes.byIndex("deleting", YES).map((node) => node.metadata.name),
      ...this.claims.byIndex("deleting", YES).map((claim) => this.nodeNameOf(claim)),
    ]);
  }

  /** The nodes that are chosen to go once others are ready. */
  replacedNodeNames(): Set<string> {
    return new Set(this.claims.byIndex("replaced", YES).map((claim) => this.nodeNameOf(claim)));
  }

  /** The name that a claim's node has or will have. */
  nodeNameOf(claim: NodeClaim): string {
    return claim.status?.nodeName || this.#cloud.machines.nodeName(claim.metadata.name);
  }

  claimOf(nodeName: string): NodeClaim | undefined {
    return this.claims.byIndex("node", nodeName)[0];
  }

  nodeOf(claim: NodeClaim): Node | undefined {
    return this.nodes.get(this.nodeNameOf(claim));
  }

  podsOf(claim: NodeClaim): Pod[] {
    return this.pods.byIndex("node", this.nodeNameOf(claim));
  }

  poolOf(claim: NodeClaim): NodePool | undefined {
    return this.pools.get(claim.metadata.labels?.[LABELS.nodePool] ?? "");
  }

  classOf(claim: NodeClaim): NodeClass | undefined {
    return this.classes.get(claim.spec.nodeClassRef.name);
  }

  /** The name of the claim that a Node was made for, whether or not that claim still exists. */
  claimNameOf(node: Node): string | undefined {
    const { name, labels } = node.metadata;
    const { apiVersion, kind } = this.#cloud.nodeClasses.kind;
    const label = nodeClassLabel({ group: apiVersion.split("/")[0] ?? "", kind });
    if (labels?.[label] === undefined) return undefined;
    return this.#cloud.machines.claimName({ name, providerID: node.spec?.providerID });
  }

  /** Calls the listener with the name of each node whose Node or claim changes. */
  onNodeChange(listener: (nodeName: string) => void): void {
    this.nodes.onChange((next, previous) => {
      const node = next ?? previous;
      if (node) listener(node.metadata.name);
    });
    this.claims.onChange((next, previous) => {
      const claim = next ?? previous;
      if (claim && this.manages(claim)) listener(this.nodeNameOf(claim));
    });
  }

  /** Calls the listener with each claim of a pool whose spec has changed. */
  onPoolEdit(listener: (claim: NodeClaim) => void): void {
    this.pools.onChange((next, previous) => {
      if (!next || !isEdit(next, previous)) return;
      for (const claim of this.claims.byIndex("pool", next.metadata.name)) listener(claim);
    });
  }

  /** Calls the listener with the name of the claim whenever its Node changes. */
  onNodeOfClaimChange(listener: (claimName: string) => void): void {
    this.nodes.onChange((next, previous) => {
      const claim = this.claimOf((next ?? previous)?.metadata.name ?? "");
      if (claim) listener(claim.metadata.name);
    });
  }
}
