import { expect, it, vi } from "vitest";
import { outcomeOf } from "../outcome.ts";
import { Problem } from "../problem/problem.ts";
import { Snapshot } from "../snapshot/snapshot.ts";
import {
  isIn,
  node,
  plan,
  pool,
  replicas,
  size,
  sizesOf,
  snapshotOf,
  spread,
  whileBooting,
  ZONE,
} from "../solve.fixtures.ts";
import { forecast } from "./forecast.ts";
import { hedge } from "./hedge.ts";

const UNSTEERED = { steered: false };

function sized(name: string, vcpus: number, gib: number, price: number): ReturnType<typeof size> {
  return size(vcpus, { name, price, resources: { memory: `${gib}Gi` } });
}

const LEAN = sized("lean", 16, 32, 0.6);
const RICH = sized("rich", 16, 128, 1);
const EVEN = sized("even", 16, 64, 0.8);

/** The cheapest plan counts on the small pods leaving memory to the large ones. */
const mixed = {
  types: [LEAN, RICH, EVEN],
  pods: [
    ...replicas("compute", 45, "1", { requests: { memory: "1Gi" } }),
    ...replicas("cache", 12, "4", { requests: { memory: "24Gi" } }),
  ],
};

it("buys other nodes, which strand fewer pods, where nothing steers them, and keeps the true bound", () => {
  const [tight, hedged] = [plan(mixed), plan(mixed, UNSTEERED)];
  expect(sizesOf(hedged)).not.toEqual(sizesOf(tight));
  expect(hedged.nodes.flatMap(({ pods }) => pods)).toHaveLength(57);
  expect(hedged.lowerBound).toBe(tight.lowerBound);
});

it("ends the search among 5,000 pods with the first rival that is near enough", () => {
  const pods = Array.from({ length: 500 }, (_, at) =>
    replicas(`app-${at}`, 10, "1", { requests: { memory: at % 4 === 0 ? "8Gi" : "1Gi" } }),
  ).flat();
  const types = [sized("lean", 64, 128, 2.4), sized("even", 64, 256, 2.65)];
  const forecastsFor = (count: number): number[] => {
    const cluster = Snapshot.clusterOf(snapshotOf({ types, pods: pods.slice(0, count) }));
    const [problem, foresee] = [new Problem(cluster, UNSTEERED), vi.fn(forecast)];
    hedge(problem, outcomeOf(problem), foresee);
    return foresee.mock.results.map(({ value }) => value);
  };
  const enough = 1.03 * plan({ types, pods }).hourlyCost;
  expect(forecastsFor(5000).map((cost) => cost <= enough)).toEqual([false, true]);
  expect(forecastsFor(4999).length).toBeGreaterThan(2);
});

it("buys nothing more while those nodes boot", () => {
  expect(plan(whileBooting(mixed, plan(mixed, UNSTEERED)), UNSTEERED).nodes).toEqual([]);
});

it.each([
  ["is of another proportion", 16, "512Gi"],
  ["is smaller than its margin", 1, "4Gi"],
])("spreads over a zone whose only size, to a rival, %s", (_, vcpus, memory) => {
  const near = (type: typeof LEAN) => ({
    ...type,
    offerings: type.offerings.filter(({ zone }) => zone === "1"),
  });
  const far = size(vcpus, { name: "far", price: 3, resources: { memory }, zones: ["2"] });
  const world = {
    types: [...mixed.types.map(near), far],
    pods: [...mixed.pods, ...replicas("web", 2, "100m", spread("web", ZONE))],
  };
  const hedged = plan(world, UNSTEERED);
  expect(sizesOf(hedged)).toContain("far");
  expect(plan(whileBooting(world, hedged), UNSTEERED).nodes).toEqual([]);
});

it("tries no rivals where nearly all pods go to nodes that exist", () => {
  const beside = {
    ...mixed,
    nodes: [
      node("roomy", 8, "1", {
        labels: { disk: "fast" },
        allocatable: { cpu: 8000, memory: 700 * 2 ** 20, pods: 600 },
      }),
    ],
    pods: [
      ...mixed.pods,
      ...replicas("tiny", 600, "10m", { requests: { memory: "1Mi" }, nodeSelector: { disk: "fast" } }),
    ],
  };
  expect(plan(beside).placed).toHaveLength(600);
  expect(plan(beside, UNSTEERED)).toEqual(plan(beside));
});

it("pays nothing for caution where no order strands a pod", () => {
  const alike = { pods: replicas("web", 100, "1") };
  expect(plan(alike, UNSTEERED)).toEqual(plan(alike));
});

it("never turns to a lighter pool for it", () => {
  const only = (...names: string[]) => [isIn("node.kubernetes.io/instance-type", ...names)];
  const nodePools = [
    pool("first", { weight: 10, requirements: only("lean", "rich") }),
    pool("second", { requirements: only("even") }),
  ];
  const { nodes } = plan({ ...mixed, nodePools }, UNSTEERED);
  expect(new Set(nodes.map(({ nodePool }) => nodePool))).toEqual(new Set(["first"]));
});
