import { LABELS, type Pod } from "@joiner/apis";
import { describe, expect, it } from "vitest";
import { POOL_ANNOTATIONS } from "../market/annotations.ts";
import {
  apart,
  daemonSet,
  HOSTNAME,
  isIn,
  near,
  node,
  ownedBy,
  pod,
  pool,
  preferring,
  replicas,
  requiring,
  runningOn,
  size,
  sizes,
  spread,
  term,
  ZONE,
} from "../solve.fixtures.ts";
import { keptOf, pass, type Running, running, swapsOf, thrifty } from "./consolidate.fixtures.ts";

const spotSizes = (share: number) =>
  [2, 4, 8].map((vcpus) =>
    size(vcpus, { name: `spot${vcpus}`, price: vcpus * 0.05 * share, offering: { capacityType: "spot" } }),
  );
const annotated = (key: string, value: string) => ({
  nodePools: [thrifty(pool("general", { annotations: { [key]: value } }))],
});
const oversized = (name = "a", pods = [pod(`${name}-0`, 1)]): Running => running(name, size(8), pods);

describe("a move", () => {
  it("removes an empty node, with its DaemonSet pods", () => {
    const agent = ownedBy("DaemonSet", "agent", pod("agent-a", "100m"));
    const { moves } = pass([running("a", size(2), [agent])], { daemonSets: [daemonSet("agent", "100m")] });
    expect(moves).toMatchObject([
      { removals: [{ node: "a", hourlyPrice: 0.1 }], nodes: [], pods: [], saving: 0.1 },
    ]);
  });

  it("deletes a node whose pods fit on another, and keeps that one", () => {
    const result = pass([oversized("a"), oversized("b", replicas("b", 6, 1))]);
    expect(result.moves).toMatchObject([
      {
        removals: [{ node: "a" }],
        nodes: [],
        placed: [{ pod: "shop/a-0", node: "b" }],
        pods: ["shop/a-0"],
        saving: 0.4,
      },
    ]);
    expect(keptOf(result)).toEqual({ b: "ReceivesPods" });
  });

  it("deletes at once all the nodes that fit on one that no pool owns", () => {
    const fleet = ["a", "b", "c"].map((name) => running(name, size(2), [pod(name, 1)]));
    expect(swapsOf(pass(fleet, { nodes: [node("system", 4)] }))).toEqual(["a+b+c >"]);
  });

  it("replaces a node by a smaller one", () => {
    expect(pass([oversized()]).moves).toMatchObject([
      { nodes: [{ instanceType: "cpu2", pods: ["shop/a-0"] }], saving: 0.3 },
    ]);
  });

  it("is found for each node of a fleet that is too large to be matched at once", () => {
    const fleet = Array.from({ length: 210 }, (_, at) => running(`n${at}`, size(32), [pod(`p${at}`, 7)]));
    const { moves, kept } = pass(fleet, { types: [size(8)] });
    const removed = moves.flatMap(({ removals }) => removals.map((one) => one.node));
    expect(removed.toSorted()).toEqual(fleet.map((one) => one.node.name).sort());
    expect(moves.flatMap(({ nodes }) => nodes)).toHaveLength(210);
    expect(kept).toEqual([]);
  });

  it("replaces one large node by several small ones", () => {
    expect(swapsOf(pass([running("a", size(32), replicas("web", 18, 1))]))).toEqual(["a > cpu16+cpu4"]);
  });

  it("replaces several nodes by several others, where neither could be replaced alone", () => {
    const fleet = ["a", "b", "c"].map((name) => running(name, size(8), replicas(name, 2, 2.5)));
    const types = [size(8)];
    const { moves } = pass(fleet, { types }, { closed: ["a", "b", "c"] });
    expect(swapsOf({ moves, kept: [] })).toEqual(["a+b+c > cpu8+cpu8"]);
  });

  describe("that would buy the like of nodes that it removes", () => {
    const fleet = [4, 5, 5].map((count, at) => running(`n${at}`, size(8), replicas(`w${at}`, count, 1)));
    const types = [size(8)];

    it("keeps those with most pods, and moves only the pods of the others", () => {
      const result = pass(fleet, { types });
      expect(result.moves).toMatchObject([{ removals: [{ node: "n0" }], nodes: [], saving: 0.4 }]);
      expect(keptOf(result)).toEqual({ n1: "ReceivesPods", n2: "ReceivesPods" });
    });

    it("buys them all the same if the new ones cost less", () => {
      const dear = fleet.map((one) => ({ ...one, hourlyPrice: 0.5 }));
      expect(swapsOf(pass(dear, { types }))).toEqual(["n0+n1+n2 > cpu8+cpu8"]);
    });
  });

  it("joins nodes of different pools", () => {
    const fleet = [
      running("a", size(8), [pod("a", 5)]),
      running("b", size(8), [pod("b", 5)], { nodePool: "other" }),
    ];
    const world = { types: [size(8), size(12)], nodePools: [thrifty(), thrifty(pool("other"))] };
    expect(swapsOf(pass(fleet, world))).toEqual(["a+b > cpu12"]);
  });

  it("puts some pods on running nodes and buys for the rest", () => {
    const fleet = [running("a", size(8), replicas("web", 7, 1))];
    const [move] = pass(fleet, { nodes: [node("system", 4)], types: [size(4), size(8)] }).moves;
    expect([move?.nodes.length, move?.placed.length, move?.saving]).toEqual([1, 4, 0.2]);
  });

  it("counts the cost of a node on both sides", () => {
    const fleet = ["a", "b"].map((name) => running(name, size(2), [pod(name, 1.5)]));
    expect(swapsOf(pass(fleet))).toEqual([]);
    expect(pass(fleet, {}, { nodeCost: 0.05 }).moves).toMatchObject([
      { removals: [{ hourlyPrice: expect.closeTo(0.15) }, {}], nodes: [{ hourlyPrice: 0.25 }], saving: 0.05 },
    ]);
  });

  it("never swaps a node for one that costs the same", () => {
    const result = pass(
      [running("a", size(2), [pod("a", "100m")])],
      annotated(POOL_ANNOTATIONS.minimumSaving, "0"),
    );
    expect([result.moves, keptOf(result)]).toEqual([[], { a: "NoCheaperPlan" }]);
  });

  it("puts no pod on a closed node", () => {
    const fleet = [running("a", size(2), [pod("a", 1)])];
    expect(swapsOf(pass(fleet, { nodes: [node("new", 4)] }, { closed: ["new"] }))).toEqual([]);
    expect(swapsOf(pass(fleet, { nodes: [node("old", 4, "1", { closed: true })] }))).toEqual([]);
  });

  it("is refused for a price that is no amount", () => {
    expect(() => pass([], {}, { candidates: [{ node: "a", hourlyPrice: Number.NaN }] })).toThrow(
      /hourlyPrice of a/,
    );
  });
});

describe("capacity types", () => {
  const full = (name: string, type = size(4)) => running(name, type, replicas(name, 3, 1.2));

  it("go back from on-demand to spot", () => {
    const { moves } = pass(
      ["a", "b", "c"].map((name) => full(name)),
      { types: [...sizes(), ...spotSizes(0.3)] },
    );
    expect(moves.flatMap(({ removals }) => removals)).toHaveLength(3);
    expect(new Set(moves.flatMap(({ nodes }) => nodes.map(({ capacityType }) => capacityType)))).toEqual(
      new Set(["spot"]),
    );
  });

  it("go from spot to spot only through the gate, which a deletion does not need", () => {
    const types = spotSizes(0.3);
    const fleet = types.slice(-1).map((type) => running("a", type, [pod("a", 1)]));
    expect(keptOf(pass(fleet, { types }))).toEqual({ a: "SpotToSpotDisabled" });
    expect(swapsOf(pass(fleet, { types }, { spotToSpot: true }))).toEqual(["a > spot2"]);
    expect(swapsOf(pass(fleet, { types, nodes: [node("system", 2)] }))).toEqual(["a >"]);
  });

  it("go into a reservation, and no further than it has room", () => {
    const reserved = size(4, {
      name: "held",
      price: 0.001,
      offering: { capacityType: "reserved", draws: { held: 1 } },
    });
    const allowances = [{ name: "held", description: "the reservation", limit: 3, used: 1 }];
    const { moves } = pass(
      ["a", "b", "c", "d"].map((name) => full(name)),
      { types: [size(4), reserved] },
      { allowances },
    );
    expect(moves.flatMap(({ nodes }) => nodes.map(({ instanceType }) => instanceType))).toEqual([
      "held",
      "held",
    ]);
    expect(moves.flatMap(({ removals }) => removals)).toHaveLength(2);
  });
});

describe("a pool's policy", () => {
  it("WhenEmpty removes only nodes without a pod that costs anything to evict", () => {
    const free = pod("free", 1);
    free.metadata.annotations = { "controller.kubernetes.io/pod-deletion-cost": String(-(2 ** 27)) };
    const fleet = [oversized("a"), oversized("b", []), oversized("c", [free])];
    const result = pass(fleet, { nodePools: [pool()] });
    expect([swapsOf(result), keptOf(result)]).toEqual([["b >", "c >"], { a: "PoolNotConsolidated" }]);
  });

  it("Balanced weighs the share of the cost saved against the share of the pods disturbed", () => {
    const nodePools = [thrifty(pool(), "Balanced")];
    const busy = running("busy", size(32), replicas("web", 22, 1));
    expect(swapsOf(pass([busy]))).toEqual(["busy > cpu16+cpu8"]);
    expect(pass([busy], { nodePools }).kept).toMatchObject([
      { reason: { id: "NotWorthDisruption", parameters: { score: expect.closeTo(0.25) } } },
    ]);
    expect(swapsOf(pass([oversized()], { nodePools }))).toEqual(["a > cpu2"]);
  });

  it("keeps even the empty nodes of a static pool", () => {
    expect(keptOf(pass([oversized("a", [])], { nodePools: [pool("general", { replicas: 1 })] }))).toEqual({
      a: "PoolNotConsolidated",
    });
  });

  it.each([
    [undefined, 0.395, false],
    [undefined, 0.38, true],
    ["1%", 0.395, true],
    ["10%", 0.38, false],
    ["0.05", 0.36, false],
    ["5%, 0.03", 0.36, true],
  ])("with a minimum saving of %s, replaces $0.40 by $%s: %s", (minimum, price, moves) => {
    const world = {
      types: [size(8), size(8, { name: "other", price })],
      ...(minimum && annotated(POOL_ANNOTATIONS.minimumSaving, minimum)),
    };
    expect(keptOf(pass([oversized()], world))).toEqual(moves ? {} : { a: "SavingTooSmall" });
  });

  it("stops at a minimum saving that it cannot read", () => {
    expect(
      pass([oversized()], annotated(POOL_ANNOTATIONS.minimumSaving, "5%,6%")).kept[0]?.reason.message,
    ).toContain("joiner.dev/minimum-saving");
  });

  it("keeps its headroom free", () => {
    expect(
      swapsOf(pass([oversized("a", [pod("a", 1.5)])], annotated(POOL_ANNOTATIONS.headroom, "25%"))),
    ).toEqual(["a > cpu4"]);
  });

  it("does not count the nodes that go against its limits", () => {
    const world = (cpu: number) => ({ nodePools: [thrifty(pool("general", { limits: { cpu } }))] });
    expect(swapsOf(pass([oversized()], world(8)))).toEqual(["a > cpu2"]);
    expect(pass([oversized()], world(1)).kept[0]?.reason.parameters).toMatchObject({
      causeId: "NodePoolLimitReached",
    });
  });
});

describe("several moves", () => {
  const names = ["a", "b", "c"];
  const fleet = names.map((name, index) => running(name, size(8), replicas(name, index + 1, 0.5)));
  const closed = names;

  it("are ranked by the saving for each pod, and stay within the budget together", () => {
    const result = pass(fleet, {}, { closed, maxRemovals: { general: 1 } });
    expect([swapsOf(result), keptOf(result)]).toEqual([
      ["a > cpu2"],
      { b: "DisruptionBudgetSpent", c: "DisruptionBudgetSpent" },
    ]);
    expect(swapsOf(pass(fleet, {}, { maxRemovals: { general: 0 } }))).toEqual([]);
  });

  it("name the budget where only a larger move would save", () => {
    const pair = ["a", "b"].map((name) => running(name, size(8), [pod(name, 5)]));
    const result = pass(pair, { types: [size(8), size(12)] }, { maxRemovals: { general: 1 } });
    expect(keptOf(result)).toEqual({ a: "DisruptionBudgetSpent", b: "DisruptionBudgetSpent" });
  });

  it("share no allowance, and count on none that another frees", () => {
    const types = [size(2, { offering: { draws: { cores: 2 } } })];
    const large = names.map((name) => running(name, size(8), [pod(name, 1.5)]));
    const { moves } = pass(
      large,
      { types },
      { closed, allowances: [{ name: "cores", description: "quota", limit: 28, used: 24 }] },
    );
    expect(moves.flatMap(({ nodes }) => nodes)).toHaveLength(2);
  });

  it("leave out a swap that did not deliver, whatever its nodes and replicas are called now", () => {
    const [first] = pass([oversized("a", replicas("web", 1, 1))]).moves;
    const again = [oversized("b", replicas("web", 2, 1).slice(1))];
    const avoid = [first?.key ?? ""];
    expect(keptOf(pass(again, {}, { avoid }))).toEqual({ b: "MoveNotRepeated" });
    expect(swapsOf(pass([oversized("b", replicas("api", 1, 1))], {}, { avoid }))).toEqual(["b > cpu2"]);
  });
});

describe("waiting pods", () => {
  it("keep the room that they will take", () => {
    const fleet = [running("a", size(2), [pod("a", 1.5)])];
    expect(swapsOf(pass(fleet, { nodes: [node("system", 2)], pods: [pod("pending", 1.5)] }))).toEqual([]);
  });

  it("keep an empty node, but only as large a one as they need", () => {
    const world = { pods: replicas("spare", 2, 0.9) };
    expect(keptOf(pass([running("a", size(2), [])], world))).toEqual({ a: "RoomNeeded" });
    expect(pass([oversized("a", [])], world).moves).toMatchObject([
      { pods: [], nodes: [{ instanceType: "cpu2", pods: ["shop/spare-0", "shop/spare-1"] }] },
    ]);
  });

  it("include those of a node that is leaving", () => {
    const nodes = [node("system", 2), node("old", 2, "1", { leaving: true })];
    const world = { nodes, pods: runningOn(["old"], [pod("moving", 1.5)]) };
    expect(
      swapsOf(pass([running("a", size(2), [pod("a", 1.5)])], world, { moving: ["shop/moving"] })),
    ).toEqual([]);
  });
});

describe("the rules of pods", () => {
  const each = (pods: readonly Pod[], zones = ["1", "1"]) =>
    pods.map((one, index) => running(`n${index}`, size(2), [one], { zone: zones[index] }));

  it("keep replicas apart by their anti-affinity, their spread, or their pool's floor", () => {
    expect(swapsOf(pass(each(replicas("web", 2, 0.5))))).toEqual(["n1 >"]);
    expect(swapsOf(pass(each(replicas("web", 2, 0.5, apart(term("web", HOSTNAME))))))).toEqual([]);
    expect(swapsOf(pass(each(replicas("web", 2, 0.5, spread("web", ZONE)), ["1", "2"])))).toEqual([]);
    expect(
      swapsOf(pass(each(replicas("web", 2, 0.5)), annotated(POOL_ANNOTATIONS.replicaFloor, "two-nodes"))),
    ).toEqual([]);
  });

  it("keep replicas apart in a large fleet without being asked, as provisioning does", () => {
    const nodes = Array.from({ length: 8 }, (_, index) => node(`full-${index}`, 0));
    expect(swapsOf(pass(each(replicas("web", 2, 0.5)), { nodes }))).toEqual([]);
  });

  it("count the replicas on nodes that the move does not touch", () => {
    const [moved, ...others] = replicas("web", 3, 1, spread("web", ZONE));
    const nodes = ["x", "y", "z"].map((name, index) => node(name, 1, String(Math.min(index + 1, 2))));
    const pods = runningOn(["x", "y"], others);
    const { moves } = pass([oversized("a", moved ? [moved] : [])], { nodes, pods });
    expect(moves).toMatchObject([{ nodes: [{ zone: "3" }], placed: [] }]);
  });

  it("take a pod to the one that it must be beside, however many other nodes have room", () => {
    const nodes = Array.from({ length: 200 }, (_, index) => node(`n-${index}`, index === 150 ? 2 : 8));
    const pods = runningOn(["n-150"], [pod("db", 1)]);
    const { moves } = pass([oversized("a", [pod("cache", 1, near(term("db", HOSTNAME)))])], { nodes, pods });
    expect(moves[0]?.placed).toEqual([{ pod: "shop/cache", node: "n-150" }]);
  });

  it("give up no preference to save money", () => {
    const fleet = [running("a", size(4), [pod("a", 1, preferring([1, isIn(LABELS.instanceType, "cpu4")]))])];
    expect(swapsOf(pass(fleet, { nodes: [node("system", 2)] }))).toEqual([]);
  });

  it("name the pod that fits nowhere else, and why", () => {
    const { kept } = pass([oversized("a", [pod("pinned", 1, requiring([isIn(HOSTNAME, "a")]))])]);
    expect(kept[0]?.reason).toMatchObject({
      id: "PodFitsNowhereElse",
      parameters: { pod: "shop/pinned", causeId: "NodeRequirementUnmet" },
    });
  });
});

describe("the scheduler's own choices", () => {
  /** They are evicted in one wave, and fit two nodes of 3.9 only if the alike ones share a node. */
  const pods = [...replicas("large", 2, 1.9), ...replicas("small", 3, 1.3)];
  const world = { nodes: [node("x", 3.9), node("y", 3.9)], types: [size(8)] };

  it("rule out a deletion that only one order of eviction survives", () => {
    const result = pass([running("a", size(8), pods)], world);
    expect([result.moves, result.kept[0]?.reason.id]).toEqual([[], "WouldStrandPod"]);
  });

  it("do not rule out one that holds because its large pod is evicted in an earlier wave", () => {
    const unlike = [pod("large", 3.9), ...replicas("small", 7, 0.5)];
    expect(swapsOf(pass([running("a", size(8), unlike)], world))).toEqual(["a >"]);
  });

  it("are allowed for with a dearer plan that still saves", () => {
    const types = [size(4, { price: 0.1 }), size(8, { price: 0.3 }), size(16)];
    expect(swapsOf(pass([running("a", size(16), pods)], { types }))).toEqual(["a > cpu8"]);
  });
});
