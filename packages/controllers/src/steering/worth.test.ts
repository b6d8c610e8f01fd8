import { keyOf } from "@joiner/apis";
import { expect, it } from "vitest";
import { putPod, wired } from "../loops.fixtures.ts";
import { isWorthHolding, steersMost } from "./worth.ts";

const status = { conditions: [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }] };

it("counts on steering unless it is off, or most pending pods could preempt", () => {
  const deps = wired([]);
  for (const [name, priority] of Object.entries({ web: 0, api: 0, dns: 1000 }))
    deps.put(deps.state.pods, { ...putPod(deps, name, { priority }), status });
  expect(steersMost(deps)).toBe(true);
  expect(steersMost({ ...deps, options: { ...deps.options, steering: false } })).toBe(false);
  putPod(deps, "filler", { priority: -1, nodeName: "aks-a" });
  expect(steersMost(deps)).toBe(false);
});

it("holds a node for its pods and plans on that, unless more than 10,000 are pending", () => {
  const deps = wired([]);
  const first = deps.put(deps.state.pods, { ...putPod(deps, "web", {}), status });
  const putPending = (name: string) =>
    deps.put(deps.state.pods, { ...first, metadata: { ...first.metadata, name, uid: name } });
  deps.assignments.add([{ pod: keyOf(first), node: "aks-a" }]);
  for (let count = 2; count <= 10_000; count++) putPending(`web-${count}`);
  expect([isWorthHolding("aks-a", deps), isWorthHolding("aks-b", deps)]).toEqual([true, false]);
  expect(steersMost(deps)).toBe(true);
  putPending("last");
  expect([isWorthHolding("aks-a", deps), steersMost(deps)]).toEqual([false, false]);
});
