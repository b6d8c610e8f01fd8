import { keyOf } from "@joiner/apis";
import { expect, it, vi } from "vitest";
import { gone, SINCE } from "../disruption/fleet.fixtures.ts";
import { priced, putNode, putPod, wired } from "../loops.fixtures.ts";
import { MARKS } from "../names.ts";
import { claim } from "../objects.fixtures.ts";
import { reportMisses } from "./follow-up.ts";

it("gives other work a turn while it reports on many nodes, and leaves out one that goes meanwhile", async () => {
  const deps = wired([]);
  const publish = vi.spyOn(deps.events, "publish").mockReturnValue();
  const unschedulable = Array.from({ length: 200 }, (_, at) => {
    const pod = keyOf(putPod(deps, `web-${at}`, {}));
    const { metadata } = putNode(deps, `n${at}`, priced("small", 1), {
      annotations: { [MARKS.plannedPods]: pod },
    });
    deps.put(deps.state.claims, claim({ Launched: SINCE, Registered: SINCE }, {}, metadata));
    deps.assignments.add([{ pod, node: `aks-n${at}` }]);
    return { pod, reason: { id: "Test", message: "no room" } };
  });
  let toldBeforeOther = 0;
  setImmediate(() => {
    toldBeforeOther = publish.mock.calls.length;
    gone(deps, "n199");
  });
  const plan = { hourlyCost: 0, lowerBound: 0, nodes: [], placed: [], unschedulable, order: [] };
  await reportMisses(plan, deps);
  expect([toldBeforeOther, publish.mock.calls.length]).toEqual([50, 199]);
});
