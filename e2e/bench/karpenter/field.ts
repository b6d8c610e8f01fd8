import {
  isDaemonPod,
  isDeleting,
  LABELS,
  minutes,
  type Node,
  type Pod,
  parseResources,
  seconds,
} from "@joiner/apis";
import { isTrue } from "@joiner/kube";
import { GPU } from "../../solver/generate/objects.ts";
import { type Manifest, nodePool, workload } from "../../support/manifests.ts";
import type { World } from "../../support/world.ts";
import { sum } from "../figures.ts";
import { ownPods, runningPods } from "../live.ts";
import { type Problem, requestsOf, rulesOf } from "../problem.ts";
import type { Deployment } from "../workloads.ts";

export const PATIENCE = { limit: minutes(120), every: seconds(1) };
const POOL = "general";
/** The kernel reports memory in whole KiB, and the estimate is rounded to MiB. */
const MEMORY_ROUNDING = 2 * 2 ** 20;

export interface Bill {
  hourlyCost: number;
  nodes: number;
}

/** The cluster of one race: its pods, its pool and what its nodes cost. It treats every autoscaler alike. */
export class Field {
  readonly #world: World;
  readonly #problem: Problem;
  readonly #nodeClass: Manifest;
  #pods = 0;

  constructor(world: World, problem: Problem, nodeClass: Manifest) {
    this.#world = world;
    this.#problem = problem;
    this.#nodeClass = nodeClass;
  }

  /** Ends once the scheduler has turned down every pod. */
  async fill(): Promise<void> {
    const world = this.#world;
    const agent = workload("default", "agent", {
      kind: "DaemonSet",
      requests: { cpu: "200m", memory: "256Mi" },
    });
    await world.until("the node class is served", () => world.apply(this.#nodeClass).then(() => true));
    await world.apply(agent);
    await this.setPool({ consolidateAfter: "Never" });
    await this.#deploy(this.#problem.deployments);
    const isJudged = ({ status }: Pod): boolean => Boolean(status?.conditions?.length);
    await world.until(
      "all pods are pending",
      () => ownPods(world).filter(isJudged).length === this.#pods,
      PATIENCE,
    );
  }

  /** Odd counts are rounded up and down in turn. */
  async halve(): Promise<void> {
    const half = this.#problem.deployments.map((one, index) => ({
      ...one,
      replicas: Math.floor((one.replicas + (index % 2)) / 2),
    }));
    await this.#deploy(half);
    await this.#world.until("half the pods have gone", () => this.isSettled(), PATIENCE);
  }

  /** `weight` has no effect with one pool, so changing it only makes an autoscaler look again. */
  async setPool({
    consolidateAfter,
    weight = 1,
  }: {
    consolidateAfter: string;
    weight?: number;
  }): Promise<void> {
    const { apiVersion, kind, metadata } = this.#nodeClass;
    const nodeClassRef = { group: apiVersion.split("/")[0], kind, name: metadata.name };
    const disruption = {
      consolidationPolicy: "WhenEmptyOrUnderutilized",
      consolidateAfter,
      budgets: [{ nodes: "100%" }],
    };
    await this.#world.apply(
      nodePool(POOL, metadata.name, { template: { nodeClassRef }, spec: { weight, disruption } }),
    );
  }

  /** All pods run, and no node is coming or going. */
  isSettled(): boolean {
    const world = this.#world;
    const { claims, nodes } = world;
    const isLeaving = (node: Node): boolean =>
      isDeleting(node) || (node.spec?.taints ?? []).some(({ key }) => key === "karpenter.sh/disrupted");
    return (
      claims.size === nodes.size &&
      claims.values().every((claim) => isTrue(claim, "Initialized") && !isDeleting(claim)) &&
      !nodes.values().some(isLeaving) &&
      ownPods(world).length === this.#pods &&
      runningPods(world) === this.#pods
    );
  }

  bill(): Bill {
    const nodes = [...this.#world.nodes.values()];
    return { hourlyCost: sum(nodes.map((node) => this.#priceOf(node))), nodes: nodes.length };
  }

  /** Counts the pods made from now on. While no replicas are added, each stands for an eviction. */
  countNewPods(): () => number {
    let made = 0;
    this.#world.pods.onChange((pod, previous) => {
      if (pod && !previous && !isDaemonPod(pod)) made++;
    });
    return () => made;
  }

  /** Fails on a node whose size or room is not that of the list, for then the autoscalers did not get the same. */
  #priceOf({ metadata: { name, labels = {} }, status }: Node): number {
    const type = this.#problem.types.find((one) => one.name === labels[LABELS.instanceType]);
    const offering = type?.offerings.find(
      ({ zone, capacityType }) =>
        zone === labels[LABELS.zone] && capacityType === labels[LABELS.capacityType],
    );
    if (!type || !offering) throw new Error(`${name} is not on the list of sizes: ${JSON.stringify(labels)}`);
    const { cpu, memory = 0, pods } = parseResources(status?.allocatable);
    const listed = type.allocatable;
    if (
      cpu !== listed.cpu ||
      pods !== listed.pods ||
      Math.abs(memory - (listed.memory ?? 0)) > MEMORY_ROUNDING
    )
      throw new Error(`${name} has ${JSON.stringify({ cpu, memory, pods })}, not ${JSON.stringify(listed)}`);
    return offering.hourlyPrice;
  }

  /** As ReplicaSets, which spares the control plane the Deployments' status. */
  async #deploy(all: readonly Deployment[]): Promise<void> {
    for (const one of all) {
      const { name, replicas } = one;
      const requests = requestsOf(one);
      const limits = one.gpus > 0 ? { [GPU]: String(one.gpus) } : undefined;
      await this.#world.apply({
        ...workload("default", name, { replicas, requests, limits, pod: rulesOf(one) }),
        kind: "ReplicaSet",
      });
    }
    this.#pods = sum(all.map(({ replicas }) => replicas));
  }
}
