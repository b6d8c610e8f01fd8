import { type NodeClaim, seconds } from "@joiner/apis";
import { KubeError } from "@joiner/kube";
import { assert, expect, it, vi } from "vitest";
import { gone } from "../disruption/fleet.fixtures.ts";
import { putReady, wired } from "../loops.fixtures.ts";
import { launchAnnotations } from "../nodeclaim/intent.ts";
import { claim, pool } from "../objects.fixtures.ts";
import type { Order } from "./orders.ts";

const { signal } = new AbortController();
const ORDER: Order = {
  claim: claim(),
  planned: {
    name: "aks-general-abcde",
    nodePool: "general",
    instanceType: "small",
    zone: "1",
    capacityType: "on-demand",
    hourlyPrice: 1,
    labels: {},
    requirements: [],
    requests: {},
    allocatable: {},
    pods: [],
  },
};

/** After a create that failed so, gives the number of claims that the next turn plans with. */
async function afterFailedCreate(error: KubeError, again: () => Promise<NodeClaim>): Promise<number> {
  const { orders, kube, state } = wired([]);
  let stored: NodeClaim | undefined;
  vi.spyOn(kube, "create")
    .mockRejectedValueOnce(error)
    .mockImplementation(() => {
      stored = { ...ORDER.claim, metadata: { ...ORDER.claim.metadata, resourceVersion: "9" } };
      return again();
    });
  vi.spyOn(kube, "get").mockImplementation(async () => stored);
  await expect(orders.exclusively((turn) => turn.create([ORDER], signal), signal)).rejects.toBe(error);
  return orders.exclusively(async () => state.claims.size, signal);
}

const TIMEOUT = new KubeError(504, "Timeout", "request did not complete");
const taken = (): Promise<NodeClaim> => Promise.reject(new KubeError(409, "AlreadyExists", "exists"));

it("hashes each class once for all the claims that it drafts, and marks them as a launch would", async () => {
  const deps = wired([]);
  const { nodeClassRef } = putReady(deps, pool()).spec.template.spec;
  deps.put(deps.state.classes, { metadata: { name: "gpu" }, spec: {} });
  putReady(deps, {
    ...pool({}, { nodeClassRef: { ...nodeClassRef, name: "gpu" } }),
    metadata: { name: "gpu" },
  });
  const hash = vi.spyOn(deps.cloud.nodeClasses, "hash").mockImplementation(({ metadata }) => metadata.name);
  const nodes = Array.from({ length: 100 }, (_, at) => ({
    ...ORDER.planned,
    nodePool: at % 2 ? "gpu" : "general",
  }));
  const orders = await deps.orders.exclusively(async (turn) => turn.draft(nodes), signal);
  expect([orders.length, hash.mock.calls.length]).toEqual([100, 2]);
  for (const { claim: drafted } of orders) {
    const nodeClass = deps.state.classOf(drafted);
    assert(nodeClass);
    expect(drafted.metadata.annotations).toMatchObject(launchAnnotations(drafted, nodeClass, deps));
  }
});

it("plans with a claim whose create timed out, though no read has shown it yet", async () => {
  expect(await afterFailedCreate(TIMEOUT, taken)).toBe(1);
});

it("makes no plan while that create cannot be settled", async () => {
  await expect(afterFailedCreate(TIMEOUT, () => Promise.reject(TIMEOUT))).rejects.toBe(TIMEOUT);
});

it("does not send a create again that was refused", async () => {
  expect(await afterFailedCreate(new KubeError(500, "InternalError", "a webhook failed"), taken)).toBe(0);
});

it("waits anew for a second create that timed out too", async () => {
  const { orders, kube, runtime } = wired([]);
  let now = 0;
  runtime.clock = { ...runtime.clock, now: () => now };
  vi.spyOn(kube, "create").mockRejectedValue(TIMEOUT);
  vi.spyOn(kube, "get").mockResolvedValue(undefined);
  await expect(orders.exclusively((turn) => turn.create([ORDER], signal), signal)).rejects.toBe(TIMEOUT);
  for (now of [seconds(50), seconds(100)])
    await expect(orders.exclusively(async () => {}, signal)).rejects.toBe(TIMEOUT);
});

it("does not bring back a claim that landed and has been deleted", async () => {
  const deps = wired([]);
  const create = vi.spyOn(deps.kube, "create").mockRejectedValue(TIMEOUT);
  await expect(deps.orders.exclusively((turn) => turn.create([ORDER], signal), signal)).rejects.toBe(TIMEOUT);
  deps.put(deps.state.claims, ORDER.claim);
  gone(deps, ORDER.claim.metadata.name);
  await deps.orders.exclusively(async () => {}, signal);
  expect(create).toHaveBeenCalledOnce();
});
