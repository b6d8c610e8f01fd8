import { isDaemonPod, minutes, type Pod } from "@joiner/apis";
import { isTrue } from "@joiner/kube";
import type { LoggedRequest } from "@joiner/sandbox";
import { type Fields, nodeClass, nodePool, type PoolOptions, workload } from "../support/manifests.ts";
import type { World } from "../support/world.ts";
import type { Deployment } from "./workloads.ts";

export const DEF_FAMILIES: Fields = {
  key: "karpenter.azure.com/sku-family",
  operator: "In",
  values: ["D", "E", "F"],
};

/** One Ready pool, `general`, for pods of the default namespace. */
export async function createPool(world: World, options: PoolOptions): Promise<void> {
  await world.apply(nodeClass("default"), nodePool("general", "default", options));
  await world.until("the pool is Ready", () =>
    [...world.pools.values()].some((pool) => isTrue(pool, "Ready")),
  );
}

export function ownPods(world: World): Pod[] {
  return [...world.pods.values()].filter((pod) => !isDaemonPod(pod));
}

export function runningPods(world: World): number {
  return ownPods(world).filter(({ status }) => status?.phase === "Running").length;
}

/** Says each minute how far a long run has come. */
export function reportProgress(label: string, world: World): Disposable {
  return setInterval(() => {
    const pods = `${runningPods(world)} of ${ownPods(world).length} pods run`;
    console.error(`${label}: ${pods}; ${world.nodes.size} nodes, ${world.claims.size} claims`);
  }, minutes(1));
}

/** Creates the Deployments and waits until the scheduler has turned down all their pods, so that one plan covers them. */
export async function createPending(
  world: World,
  deployments: readonly Deployment[],
  limit: number,
): Promise<void> {
  for (const { name, replicas, milliCpu, memoryMiB } of deployments) {
    await world.apply(
      workload("default", name, { replicas, requests: { cpu: `${milliCpu}m`, memory: `${memoryMiB}Mi` } }),
    );
  }
  const total = deployments.reduce((sum, { replicas }) => sum + replicas, 0);
  await world.until(
    "all pods are pending",
    () => ownPods(world).filter(({ status }) => status?.conditions?.length).length === total,
    { limit },
  );
}

export async function armRequests(world: World): Promise<LoggedRequest[]> {
  return (await world.azure.requests()).filter(({ service }) => service === "arm");
}

export function isVmCreate({ method, create }: LoggedRequest): boolean {
  return method === "PUT" && create !== undefined;
}
