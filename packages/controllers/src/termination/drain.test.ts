import { setImmediate } from "node:timers/promises";
import { ANNOTATIONS, formatTimestamp, hours, type Labels, seconds } from "@joiner/apis";
import { describe, expect, it, vi } from "vitest";
import { priced, putNode, putPod, wired } from "../loops.fixtures.ts";
import { MARKS } from "../names.ts";
import { node } from "../objects.fixtures.ts";
import { TEMPLATE_HASH } from "../surge/record.ts";
import { drain } from "./drain.ts";
import { Turns } from "./turns.ts";

/** The evictions of one step, where the API server has a pod with annotations that the watch has yet to bring. */
async function evictionsOf(annotations: Labels): Promise<number> {
  const deps = wired([]);
  const claim = putNode(deps, "a", priced("four", 1));
  const cached = putPod(deps, "job", { nodeName: "aks-a" });
  const current = { ...cached, metadata: { ...cached.metadata, annotations, resourceVersion: "99" } };
  vi.spyOn(deps.kube, "get").mockImplementation(async ({ kind }) => (kind === "Pod" ? current : undefined));
  const evict = vi.spyOn(deps.kube, "evict").mockResolvedValue({ kind: "evicted" });
  await drain(deps.state.nodeOf(claim) ?? node(), claim, deps, new Turns(deps), new AbortController().signal);
  return evict.mock.calls.length;
}

it("evicts no pod that has been protected since its watch fell behind", async () => {
  expect([await evictionsOf({}), await evictionsOf({ [ANNOTATIONS.doNotDisrupt]: "true" })]).toEqual([1, 0]);
});

/** Drains 40 nodes with a Deployment's pod each, while the API server answers no eviction. */
async function massDrain(annotationsOfLast: (now: number) => Labels) {
  const deps = wired([]);
  const turns = new Turns(deps);
  const answer = Promise.withResolvers<{ kind: "evicted" }>();
  const get = vi.spyOn(deps.kube, "get").mockImplementation(async (_, key) => deps.state.pods.get(key));
  const evict = vi.spyOn(deps.kube, "evict").mockReturnValue(answer.promise);
  const step = (at: number, annotations: Labels) => {
    const claim = putNode(deps, `n${at}`, priced("four", 1), { annotations });
    return drain(deps.state.nodeOf(claim) ?? node(), claim, deps, turns, new AbortController().signal);
  };
  const drains = Array.from({ length: 40 }, (_, at) => {
    const pod = putPod(deps, `job-${at}`, { nodeName: `aks-n${at}` });
    const ownerReferences = [{ ...pod.metadata.ownerReferences[0], name: "job-1a" }];
    const labels = { [TEMPLATE_HASH]: "1a" };
    deps.put(deps.state.pods, { ...pod, metadata: { ...pod.metadata, labels, ownerReferences } });
    return step(at, at === 39 ? annotationsOfLast(deps.runtime.clock.now()) : {});
  });
  await setImmediate();
  return {
    reads: (kind: string) => get.mock.calls.filter(([one]) => one.kind === kind).length,
    evicted: () => evict.mock.calls.map(([pod]) => pod.metadata.name),
    changeLast: async (annotations: (now: number) => Labels) => {
      putNode(deps, "n39", priced("four", 1), { annotations: annotations(deps.runtime.clock.now()) });
      await drains[39];
      drains.push(step(39, annotations(deps.runtime.clock.now())));
      await setImmediate();
    },
    finish: async () => {
      answer.resolve({ kind: "evicted" });
      await Promise.all(drains);
    },
  };
}

const endingIn = (left: number) => (now: number) => ({
  [ANNOTATIONS.terminationTimestamp]: formatTimestamp(now + left),
});

it("evicts few pods at once over all nodes, and reads for each only when its turn comes", async () => {
  const { reads, evicted, finish } = await massDrain(endingIn(hours(1)));
  expect([reads("Deployment"), reads("Pod"), evicted().length]).toEqual([16, 16, 16]);
  await finish();
  expect(evicted()).toHaveLength(40);
});

describe.each([
  ["is lost", () => ({ [MARKS.lost]: "spot" })],
  ["is near its deadline", endingIn(seconds(90))],
])("lets no other drain hold up a node that %s", (_, annotations) => {
  it("from the start", async () => {
    const { evicted, finish } = await massDrain(annotations);
    expect(evicted()).toContain("job-39");
    await finish();
  });

  it("only once its pods are waiting for their turn", async () => {
    const { evicted, changeLast, finish } = await massDrain(() => ({}));
    await changeLast(annotations);
    expect(evicted().slice(16)).toEqual(["job-39"]);
    await finish();
    expect(evicted()).toHaveLength(40);
  });
});
