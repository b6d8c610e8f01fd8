import { keyOf, type Pod } from "@joiner/apis";
import { expect, it } from "vitest";
import { priced, putNode, putPod, type Wired, wired } from "../loops.fixtures.ts";
import { planStands, upsetsPlan } from "./replanning.ts";

const SIZE = priced("four", 1);
const status = { conditions: [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }] };

function pending(deps: Wired, count: number, prefix = "web"): Pod[] {
  return Array.from({ length: count }, (_, index) =>
    deps.put(deps.state.pods, { ...putPod(deps, `${prefix}-${index}`, {}), status }),
  );
}

function plan(deps: Wired, pods: Pod[], node: string): void {
  deps.assignments.add(pods.map((pod) => ({ pod: keyOf(pod), node })));
}

/** Binds the pod, and tells whether that calls for a new plan. */
function bind(deps: Wired, { metadata }: Pod, nodeName: string, more: Partial<Pod["spec"]> = {}): boolean {
  let upset = false;
  deps.assignments.strays.add((stray) => {
    upset ||= upsetsPlan(stray, deps);
  });
  putPod(deps, metadata.name, { nodeName, ...more });
  return upset;
}

it("plans again for a stray only once it has taken room that was another's, whether it had a place or not", () => {
  const deps = wired([SIZE]);
  for (const name of ["a", "b"]) putNode(deps, name, SIZE);
  const [planned, others, [stranger]] = [pending(deps, 3), pending(deps, 2, "api"), pending(deps, 1, "job")];
  plan(deps, planned, "aks-a");
  plan(deps, others, "aks-b");
  expect(bind(deps, planned[0], "aks-a")).toBe(false);
  expect(bind(deps, others[0], "aks-a")).toBe(false);
  expect(bind(deps, stranger, "aks-a")).toBe(true);
});

it("plans again for a stray that a spread counts, if the plan had it elsewhere", () => {
  const deps = wired([SIZE]);
  putNode(deps, "a", SIZE);
  const pods = pending(deps, 2);
  plan(deps, pods, "aks-b");
  const [stranger] = pending(deps, 1, "job");
  const topologySpreadConstraints = [{ maxSkew: 1, topologyKey: "zone", whenUnsatisfiable: "DoNotSchedule" }];
  expect(bind(deps, pods[0], "aks-a", { topologySpreadConstraints })).toBe(true);
  expect(bind(deps, stranger, "aks-a", { topologySpreadConstraints })).toBe(false);
});

it("lets a large plan stand for a while, unless a claim has gone or a pod has no place", () => {
  const deps = wired([SIZE]);
  const planned = (pods: Pod[], ago: number) =>
    deps.assignments.replace(
      new Map(pods.map((pod) => [keyOf(pod), "aks-a"])),
      deps.runtime.clock.now() - ago,
    );
  const causes = () => (["quiet", "batch", "urgent"] as const).filter((cause) => !planStands(cause, deps));
  const few = pending(deps, 1000);
  planned(few, 0);
  expect(causes()).toEqual(["quiet", "batch", "urgent"]);
  const many = [...few, ...pending(deps, 1500, "api")];
  planned(many, 20_000);
  expect(causes()).toEqual(["quiet", "batch", "urgent"]);
  planned(many, 10_000);
  expect(causes()).toEqual(["urgent"]);
  pending(deps, 1, "late");
  expect(causes()).toEqual(["quiet", "batch", "urgent"]);
});

it("lets it stand while the scheduler is at work on its first half, and counts a nomination as a place", () => {
  const deps = wired([SIZE]);
  putNode(deps, "a", SIZE);
  const pods = pending(deps, 2500);
  const standsAfter = (ago: number) => {
    const waiting = deps.state.unschedulablePods().filter(({ status }) => !status?.nominatedNodeName);
    deps.assignments.replace(
      new Map(waiting.map((pod) => [keyOf(pod), "aks-a"])),
      deps.runtime.clock.now() - ago,
    );
    return planStands("batch", deps);
  };
  const run = (some: Pod[]) => some.map(({ metadata }) => putPod(deps, metadata.name, { nodeName: "aks-a" }));
  expect(standsAfter(60_000)).toBe(false);
  run(pods.slice(0, 1));
  expect(standsAfter(300_000)).toBe(false);
  deps.put(deps.state.pods, { ...pods[1], status: { ...status, nominatedNodeName: "aks-a" } });
  expect(standsAfter(60_000)).toBe(true);
  run(pods.slice(2, 1300));
  expect(planStands("batch", deps)).toBe(false);
});
