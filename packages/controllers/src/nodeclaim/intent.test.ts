import { assert, expect, it, vi } from "vitest";
import { SINCE } from "../disruption/fleet.fixtures.ts";
import { isBornDrifted } from "../drift/birth.ts";
import { priced, putNode, putReady, wired } from "../loops.fixtures.ts";
import { claim, pool } from "../objects.fixtures.ts";
import { launchAnnotations, recordIntent } from "./intent.ts";

it.each([
  ["the image that it was ordered with", "ordered", true],
  ["another image, which its class has since given up", "passing", false],
])("tells whether a claim is born drifted that was launched with %s", async (_, image, isBorn) => {
  const deps = wired([]);
  const { state, cloud, put } = deps;
  putReady(deps, pool());
  const target = vi.spyOn(cloud.nodes, "driftTarget").mockReturnValue("ordered");
  const bare = putNode(deps, "a", priced("small", 1));
  const nodeClass = state.classOf(bare);
  assert(nodeClass);
  const annotations = launchAnnotations(bare, nodeClass, deps);
  const ordered = put(state.claims, claim({ Drifted: SINCE }, {}, { ...bare.metadata, annotations }));
  vi.spyOn(deps.kube, "patch").mockImplementation(async (_kind, _key, { metadata }) => {
    const kept = Object.entries({ ...annotations, ...metadata.annotations }).filter(([, value]) => value);
    return { ...ordered, metadata: { ...ordered.metadata, annotations: Object.fromEntries(kept) } };
  });

  target.mockReturnValue(image);
  const launched = await recordIntent(ordered, nodeClass, deps, new AbortController().signal);
  assert(launched);
  target.mockReturnValue("ordered");
  expect(isBornDrifted(launched, deps)).toBe(isBorn);
});
