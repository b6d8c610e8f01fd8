import { setImmediate } from "node:timers/promises";
import { ANNOTATIONS, formatTimestamp, hours, type Labels, seconds } from "@joiner/apis";
import { expect, it, vi } from "vitest";
import { priced, putNode, putPod, wired } from "../loops.fixtures.ts";
import { MARKS } from "../names.ts";
import { node } from "../objects.fixtures.ts";
import { drain, evictionTurns } from "./drain.ts";

/** The evictions of one step, where the API server has a pod with annotations that the watch has yet to bring. */
async function evictionsOf(annotations: Labels): Promise<number> {
  const deps = wired([]);
  const claim = putNode(deps, "a", priced("four", 1));
  const cached = putPod(deps, "job", { nodeName: "aks-a" });
  const current = { ...cached, metadata: { ...cached.metadata, annotations, resourceVersion: "99" } };
  vi.spyOn(deps.kube, "get").mockImplementation(async ({ kind }) => (kind === "Pod" ? current : undefined));
  const evict = vi.spyOn(deps.kube, "evict").mockResolvedValue({ kind: "evicted" });
  await drain(deps.state.nodeOf(claim) ?? node(), claim, deps, evictionTurns(), new AbortController().signal);
  return evict.mock.calls.length;
}

it("evicts no pod that has been protected since its watch fell behind", async () => {
  expect([await evictionsOf({}), await evictionsOf({ [ANNOTATIONS.doNotDisrupt]: "true" })]).toEqual([1, 0]);
});

/** The nodes whose pods are read and evicted while the API server answers no eviction, and then in all. */
async function massDrain(annotationsOfLast: (now: number) => Labels) {
  const deps = wired([]);
  const turns = evictionTurns();
  const answer = Promise.withResolvers<{ kind: "evicted" }>();
  const get = vi.spyOn(deps.kube, "get").mockImplementation(async (_, key) => deps.state.pods.get(key));
  const evict = vi.spyOn(deps.kube, "evict").mockReturnValue(answer.promise);
  const drains = Array.from({ length: 40 }, (_, at) => {
    const annotations = at === 39 ? annotationsOfLast(deps.runtime.clock.now()) : {};
    const claim = putNode(deps, `n${at}`, priced("four", 1), { annotations });
    putPod(deps, `job-${at}`, { nodeName: `aks-n${at}` });
    return drain(deps.state.nodeOf(claim) ?? node(), claim, deps, turns, new AbortController().signal);
  });
  await setImmediate();
  const first = { reads: get.mock.calls.length, pods: evict.mock.calls.map(([pod]) => pod.metadata.name) };
  answer.resolve({ kind: "evicted" });
  await Promise.all(drains);
  return { ...first, inAll: evict.mock.calls.length };
}

const endingIn = (left: number) => (now: number) => ({
  [ANNOTATIONS.terminationTimestamp]: formatTimestamp(now + left),
});

it("evicts few pods at once over all nodes, and reads each only when its turn comes", async () => {
  const { reads, pods, inAll } = await massDrain(endingIn(hours(1)));
  expect([reads, pods.length, inAll]).toEqual([16, 16, 40]);
});

it.each([
  ["is lost", () => ({ [MARKS.lost]: "spot" })],
  ["is near its deadline", endingIn(seconds(90))],
])("lets no other drain hold up a node that %s", async (_, annotations) => {
  expect((await massDrain(annotations)).pods).toContain("job-39");
});
