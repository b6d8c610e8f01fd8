import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { priced, putNode, putPod, putReady, runInTest, wired } from "../loops.fixtures.ts";
import { ownedBy, pod, pool } from "../objects.fixtures.ts";
import { consolidation } from "./consolidation.ts";
import { emptiness } from "./emptiness.ts";
import { SINCE } from "./fleet.fixtures.ts";
import { Successors } from "./successors.ts";

const SIZE = priced("four", 1);

beforeEach(() => void vi.useFakeTimers({ now: Date.parse(SINCE) + 60_000 }));
afterEach(() => void vi.useRealTimers());

/** The node `old` is being drained, and `kept` stays. */
function draining() {
  const deps = wired([SIZE]);
  const { state, put } = deps;
  putNode(deps, "kept", SIZE);
  const old = putNode(deps, "old", SIZE);
  put(state.claims, {
    ...old,
    metadata: { ...old.metadata, deletionTimestamp: SINCE, finalizers: ["held"] },
  });
  const evict = (name: string, nodeName = "aks-old", owner: object = ownedBy("ReplicaSet")) => {
    put(state.pods, pod(name, { nodeName }, owner));
    put(state.pods, pod(name, { nodeName }, { ...owner, deletionTimestamp: SINCE }));
  };
  return { deps, evict, interval: deps.options.consolidationInterval };
}

it("awaits a successor for each drained pod, until the scheduler has judged it", () => {
  const { deps, evict } = draining();
  for (const name of ["web-1", "web-2"]) putPod(deps, name, { nodeName: "aks-old" });
  const successors = new Successors(deps);
  evict("scaled-down", "aks-kept");
  evict("bare", "aks-old", {});
  evict("agent", "aks-old", ownedBy("DaemonSet"));
  expect(successors.areAwaited()).toBe(false);
  evict("web-1");
  evict("web-2");
  putPod(deps, "web-3", { nodeName: "aks-kept" });
  const unjudged = putPod(deps, "web-4", {});
  expect(successors.areAwaited()).toBe(true);
  const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }];
  deps.put(deps.state.pods, { ...unjudged, status: { conditions } });
  expect(successors.areAwaited()).toBe(false);
});

it("waits as long as some keep coming, and gives up when none does", () => {
  const { deps, evict, interval } = draining();
  for (const name of ["web-1", "web-2"]) putPod(deps, name, { nodeName: "aks-old" });
  const successors = new Successors(deps);
  evict("web-1");
  evict("web-2");
  vi.advanceTimersByTime(1.5 * interval);
  putPod(deps, "web-3", { nodeName: "aks-kept" });
  vi.advanceTimersByTime(1.5 * interval);
  expect(successors.areAwaited()).toBe(true);
  vi.advanceTimersByTime(interval);
  expect(successors.areAwaited()).toBe(false);
});

it.each([
  ["an empty node", emptiness],
  ["a search", consolidation],
])("holds up %s meanwhile", async (_, controller) => {
  const { deps, evict, interval } = draining();
  const general = pool();
  putReady(deps, {
    ...general,
    spec: { ...general.spec, disruption: { ...general.spec.disruption, consolidateAfter: "0s" } },
  });
  putPod(deps, "web-1", { nodeName: "aks-old" });
  vi.spyOn(deps.offerings, "status", "get").mockReturnValue({ kind: "loaded" });
  const begun = vi.spyOn(deps.replacements, "begin").mockResolvedValue({ kind: "stays" });
  const surveyed = vi.spyOn(deps.replacements.stays, "report");
  const acts = () => begun.mock.calls.length + surveyed.mock.calls.length;
  const loop = controller(deps);
  evict("web-1");
  runInTest(loop);
  await vi.advanceTimersByTimeAsync(1.5 * interval);
  expect(acts()).toBe(0);
  putPod(deps, "web-2", { nodeName: "elsewhere" });
  await vi.advanceTimersByTimeAsync(interval);
  expect(acts()).toBeGreaterThan(0);
});
