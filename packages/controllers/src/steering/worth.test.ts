import { keyOf } from "@joiner/apis";
import { expect, it } from "vitest";
import { putPod, wired } from "../loops.fixtures.ts";
import { isWorthHolding } from "./worth.ts";

const status = { conditions: [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }] };

it("holds a node for its pods, unless more than 10,000 are pending", () => {
  const deps = wired([]);
  const first = deps.put(deps.state.pods, { ...putPod(deps, "web", {}), status });
  const putPending = (name: string) =>
    deps.put(deps.state.pods, { ...first, metadata: { ...first.metadata, name, uid: name } });
  deps.assignments.add([{ pod: keyOf(first), node: "aks-a" }]);
  for (let count = 2; count <= 10_000; count++) putPending(`web-${count}`);
  expect([isWorthHolding("aks-a", deps), isWorthHolding("aks-b", deps)]).toEqual([true, false]);
  putPending("last");
  expect(isWorthHolding("aks-a", deps)).toBe(false);
});
