import { keyOf } from "@joiner/apis";
import { expect, it, vi } from "vitest";
import { priced, putNode, putPod, runInTest, wired } from "../loops.fixtures.ts";
import { hold } from "./marks.ts";
import { Releases } from "./releases.ts";
import { steering } from "./steering.ts";

it("keeps a node's marks while a nomination to it is on its way, though its hold has run out", async () => {
  const size = priced("four", 1);
  const deps = wired([size]);
  const { state, put } = deps;
  putNode(deps, "a", size);
  const node = state.nodes.get("aks-a");
  const holdUntil = (until: number) => {
    const { annotations, spec } = hold(until);
    put(state.nodes, { ...node, spec, metadata: { ...node.metadata, annotations } });
  };
  const conditions = [{ type: "PodScheduled", status: "False", reason: "Unschedulable" }];
  const pod = put(state.pods, { ...putPod(deps, "web", {}), status: { conditions } });
  deps.assignments.add([{ pod: keyOf(pod), node: "aks-a" }]);
  holdUntil(Date.now() + 600_000);

  const landing = Promise.withResolvers();
  const nominations = vi.spyOn(state.pods, "update").mockReturnValue(landing.promise);
  const nodeWrites = vi.spyOn(state.nodes, "update").mockResolvedValue(undefined);
  runInTest(steering(deps));
  await vi.waitFor(() => expect(nominations).toHaveBeenCalled(), 20_000);
  using cancels = vi.spyOn(Releases.prototype, "cancel");
  holdUntil(0);
  await vi.waitFor(() => expect(cancels).toHaveBeenCalled(), 20_000);
  const early = nodeWrites.mock.calls.length;
  landing.resolve(undefined);
  expect(early).toBe(0);
  await vi.waitFor(() => expect(nodeWrites).toHaveBeenCalled(), 20_000);
});
