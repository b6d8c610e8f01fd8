import { hours, minutes, seconds } from "@joiner/apis";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { runInTest } from "../loops.fixtures.ts";
import { MARKS } from "../names.ts";
import { PodActivity } from "../nodeclaim/pod-activity.ts";
import { ownedBy, pod } from "../objects.fixtures.ts";
import { offline } from "../offline.fixtures.ts";
import { Assignments } from "../provisioning/assignments.ts";
import { Listeners } from "../state/listeners.ts";
import { failedMoveOf, savingAudit } from "./failed-moves.ts";
import { gone, replacement, running, SINCE } from "./fleet.fixtures.ts";
import type { Outcome } from "./replacements.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A move that saves 1 has just evicted a pod of `web`. Each further node costs 0.3. */
function afterMove(kind = "ReplicaSet") {
  const deps = offline();
  const { state, options, put } = deps;
  options.nodeCost = 0;
  const outcomes = new Listeners<Outcome>();
  const activity = new PodActivity({ ...deps, assignments: new Assignments(state, deps.runtime.clock) });
  runInTest(savingAudit({ ...deps, offerings: { priceOf: () => 0.3 }, replacements: { outcomes } }));
  running(deps, "a");
  put(state.pods, pod("web-1", { nodeName: "aks-a" }, ownedBy(kind)));
  outcomes.emit({ record: replacement(), result: "replaced" });
  const create = (name: string, metadata: object = ownedBy(kind)) =>
    put(state.pods, pod(name, {}, { ...metadata, creationTimestamp: new Date().toISOString() }));
  put(state.pods, pod("web-1", {}, { deletionTimestamp: SINCE }));
  create(kind === "StatefulSet" ? "web-1" : "web-2");
  create("other", { uid: "2" });

  const failedMove = (name: string) => failedMoveOf(state.claims.get(name)!, { ...deps, activity })?.move;
  const buy = async (name: string, planned: string) => {
    running(deps, name, { annotations: { [MARKS.plannedPods]: `shop/${planned}` } });
    await vi.advanceTimersByTimeAsync(seconds(1));
    return failedMove(name);
  };
  return { deps, activity, create, buy, failedMove };
}

it("marks the node that takes the moved pods' purchases to half the saving, for a day", async () => {
  const { buy, failedMove } = afterMove();
  expect([await buy("c", "web-2"), await buy("d", "other"), await buy("e", "web-2")]).toEqual([
    undefined,
    undefined,
    "key",
  ]);
  await vi.advanceTimersByTimeAsync(hours(24));
  expect(failedMove("e")).toBeUndefined();
});

it("lets the mark lapse once the node has lost a pod", async () => {
  const { deps, activity, buy, failedMove } = afterMove();
  await buy("c", "web-2");
  await buy("d", "web-2");
  vi.spyOn(activity, "lastPodEvent").mockReturnValue(1);
  deps.put(deps.state.pods, pod("web-2", { nodeName: "aks-d" }));
  expect(failedMove("d")).toBe("key");
  deps.put(deps.state.pods, pod("web-2", { nodeName: "aks-d" }, { deletionTimestamp: SINCE }));
  expect(failedMove("d")).toBeUndefined();
});

it("blames the move for a late purchase for its own pod, and for none for a later pod", async () => {
  const { deps, create, buy } = afterMove();
  gone(deps, "a");
  await vi.advanceTimersByTimeAsync(minutes(5));
  create("web-3");
  expect([await buy("c", "web-3"), await buy("d", "web-3")]).toEqual([undefined, undefined]);
  expect([await buy("e", "web-2"), await buy("f", "web-2")]).toEqual([undefined, "key"]);
});

it("blames the move for no purchase long after it, while a drain is held", async () => {
  const { buy } = afterMove();
  await vi.advanceTimersByTimeAsync(hours(2));
  expect([await buy("c", "web-2"), await buy("d", "web-2")]).toEqual([undefined, undefined]);
});

it("puts a purchase down to a scale-up for as many pods as the workload has gained", async () => {
  const { create, buy } = afterMove();
  for (const name of ["web-3", "web-4"]) create(name);
  expect([await buy("c", "web-3"), await buy("d", "web-4")]).toEqual([undefined, undefined]);
  expect([await buy("e", "web-2"), await buy("f", "web-2")]).toEqual([undefined, "key"]);
});

it("blames the move only for those pods of a StatefulSet that it evicted", async () => {
  const { create, buy } = afterMove("StatefulSet");
  create("web-2");
  expect([await buy("c", "web-2"), await buy("d", "web-2")]).toEqual([undefined, undefined]);
  expect([await buy("e", "web-1"), await buy("f", "web-1")]).toEqual([undefined, "key"]);
});
