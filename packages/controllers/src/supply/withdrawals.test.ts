import { hours, type InstanceType, minutes, seconds } from "@joiner/apis";
import { conditionOf } from "@joiner/kube";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { SINCE } from "../disruption/fleet.fixtures.ts";
import { driftDetection } from "../drift/detection.ts";
import { priced, putNode, putReady, runInTest, wired } from "../loops.fixtures.ts";
import { pool } from "../objects.fixtures.ts";
import { catalogRefresh } from "./upkeep.ts";

beforeEach(() => void vi.useFakeTimers({ now: Date.parse(SINCE) + hours(2) }));
afterEach(() => void vi.useRealTimers());

const [common, rare] = [priced("common", 1), priced("rare", 2)];
const READS = { whole: [common, rare], short: [common], failed: [common] };

/** Starts with an old node of the rare size. The catalog's reads go as given, and the last one repeats. */
function started(...reads: (keyof typeof READS)[]) {
  const deps = wired([]);
  const { state, cloud, put } = deps;
  putReady(deps, pool());
  const claim = putNode(deps, "a", rare);
  put(state.claims, { ...claim, metadata: { ...claim.metadata, creationTimestamp: SINCE } });
  vi.spyOn(deps.kube, "patch").mockImplementation(async ({ kind }, _key, patch) =>
    kind === "NodeClaim" ? put(state.claims, { ...state.claims.get("a"), status: patch.status }) : undefined,
  );
  let types: InstanceType[] = [];
  const refresh = vi.fn(async () => {
    const read = reads.length > 1 ? reads.shift()! : reads[0]!;
    if (types.length !== READS[read].length) catalog.revision++;
    types = READS[read];
    if (read === "failed") throw new Error("the price list is down");
  });
  const catalog = Object.assign(cloud.catalog, { revision: 0, refresh, instanceTypes: () => types });
  runInTest(catalogRefresh(deps));
  runInTest(driftDetection(deps));
  return { refresh, drift: () => conditionOf(state.claims.get("a")!, "Drifted")?.reason };
}

it("drifts a node once a second read lacks its size, and then reads no sooner than usual", async () => {
  const { refresh, drift } = started("short");
  await vi.advanceTimersByTimeAsync(minutes(4));
  expect([drift(), refresh.mock.calls.length]).toEqual([undefined, 1]);
  await vi.advanceTimersByTimeAsync(minutes(1) + seconds(10));
  expect(drift()).toBe("InstanceTypeNotFound");
  await vi.advanceTimersByTimeAsync(hours(1));
  expect(refresh).toHaveBeenCalledTimes(2);
});

it.each([
  ["one list was cut short", ["short", "whole"], 2],
  ["prices could not be read since the start", ["failed", "failed", "failed", "whole"], 4],
  ["a failed read came between two short ones", ["short", "failed", "short", "whole"], 4],
] as const)("never drifts it where %s", async (_, reads, count) => {
  const { refresh, drift } = started(...reads);
  for (let second = 0; second < 15 * 60; second++) {
    await vi.advanceTimersByTimeAsync(seconds(1));
    expect(drift()).toBeUndefined();
  }
  expect(refresh).toHaveBeenCalledTimes(count);
});
