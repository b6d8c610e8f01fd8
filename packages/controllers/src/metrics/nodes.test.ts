import { expect, it, vi } from "vitest";
import { priced, putNode, putPod, wired } from "../loops.fixtures.ts";
import { Instruments } from "./instruments.ts";
import { nodeMetrics } from "./nodes.ts";

it.each([
  ["total_pod_requests", 200],
  ["total_pod_limits", 0],
  ["total_daemon_requests", 0],
  ["total_daemon_limits", 0],
])("gives other work a turn while it sums %s, which has %i series of CPU", async (name, series) => {
  const deps = wired([]);
  for (let at = 0; at < 200; at++) {
    putNode(deps, `n${at}`, priced("small", 1));
    putPod(deps, `web-${at}`, { nodeName: `aks-n${at}` });
  }
  nodeMetrics(new Instruments(deps), deps);
  const lookups = vi.spyOn(deps.state.pods, "byIndex");
  let summedBeforeOther = 0;
  setImmediate(() => {
    summedBeforeOther = lookups.mock.calls.length;
  });
  const metric = await deps.metrics.getSingleMetric(`karpenter_nodes_${name}`)?.get();
  expect(summedBeforeOther).toBe(50);
  expect(metric?.values.filter(({ labels }) => labels.resource_type === "cpu")).toHaveLength(series);
});
