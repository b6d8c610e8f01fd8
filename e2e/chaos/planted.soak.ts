import { join } from "node:path";
import { type Duration, seconds } from "@joiner/apis";
import { afterAll, beforeAll, expect, it } from "vitest";
import type { Rule } from "../watcher/breach.ts";
import { Lane } from "./lane.ts";
import { bundledOperator, type Edit } from "./program.ts";
import { run } from "./run.ts";
import type { Action, Step } from "./schedule.ts";
import type { PoolPlan, Setting } from "./setting.ts";

interface Plant extends Edit {
  bug: string;
  steps: Step[];
  leaks?: Setting["leaks"];
  pool?: Partial<PoolPlan>;
  replicas?: Partial<Setting["replicas"]>;
  caught: [Rule, RegExp];
}

const step = (action: Action, lasts: Duration = 0): Step => ({ ...action, at: 0, lasts });
const ROLL = step({ kind: "image roll" });
const WITH_DEADLINE = { pool: { terminationGracePeriod: "20s" }, replicas: { batch: 1 } };

const PLANTS: Plant[] = [
  {
    bug: "takes another cluster's VM for its own",
    file: "providers/src/azure/machines/ownership.ts",
    find: "tagOf(tags, TAGS.cluster) === clusterName",
    put: "true",
    steps: [],
    caught: ["foreign", /virtualMachines\/aks-steady-other/],
  },
  {
    bug: "takes a copy of a disk for a leak",
    file: "providers/src/azure/machines/leftovers.ts",
    find: "kind.isOfMachine(part)",
    put: "true",
    steps: [],
    caught: ["foreign", /disks\/aks-spot-backup/],
  },
  {
    bug: "skips the drain",
    file: "controllers/src/termination/node.ts",
    find: "await vacate(node, claim, deps, turns, signal)",
    put: "undefined",
    steps: [ROLL],
    caught: ["undrained", /was deleted under/],
  },
  {
    bug: "reads every budget as unlimited",
    file: "controllers/src/disruption/budgets.ts",
    find: "return Math.min(...limits);",
    put: "return Infinity;",
    steps: [ROLL],
    pool: { budgets: [{ nodes: "0" }] },
    caught: ["budget", /against a budget of 0/],
  },
  {
    bug: "deletes pods instead of evicting them",
    file: "controllers/src/termination/drain.ts",
    find: "await kube.evict(pod, { signal })",
    put: 'await kube.delete(kinds.pod, "default/" + pod.metadata.name, { signal }).then(() => ({ kind: "evicted" }))',
    steps: [ROLL],
    caught: ["pdb", /asks for 2/],
  },
  {
    bug: "evicts protected pods before the deadline",
    // The drain asks twice, of the cached pod and of a fresh read, so the answer itself is made wrong.
    file: "apis/src/kubernetes/pod.ts",
    find: 'if (value === "true") return true;',
    put: "",
    steps: [ROLL],
    ...WITH_DEADLINE,
    caught: ["do-not-disrupt", /batch-.* was stopped/],
  },
  {
    bug: "tells the solver of no limits",
    file: "solver/src/problem/budgets.ts",
    find: "Object.entries(pool.limits).sort(",
    put: "[].sort(",
    steps: [],
    replicas: { web: 12 },
    caught: ["limit", /against a limit of 4/],
  },
  {
    bug: "names a VM by the time of the try",
    file: "providers/src/azure/machines/ownership.ts",
    find: "return PREFIX + claimName;",
    put: "return PREFIX + claimName + (Math.floor(Date.now() / 1000) % 1000);",
    steps: [
      step(
        {
          kind: "lost replies",
          from: "Azure",
          rule: { method: "PUT", path: "/virtualMachines/[^/]+$", effect: { kind: "lose-reply" } },
        },
        seconds(20),
      ),
    ],
    caught: ["two-vms", /has the VMs/],
  },
  {
    bug: "never sees a pending pod",
    file: "controllers/src/provisioning/provisioner.ts",
    find: "if (!needsPlan(deps))",
    put: "if (true)",
    steps: [],
    caught: ["pending", /web-.* does not run/],
  },
  {
    bug: "forgets to delete VMs",
    file: "controllers/src/nodeclaim/launches.ts",
    find: "await this.#machines.delete(claimName, signal);",
    put: "",
    steps: [],
    leaks: ["vm"],
    caught: ["leftover", /the VM aks-steady-vm has no claim/],
  },
  {
    bug: "collects no NIC or disk",
    file: "controllers/src/garbage/leftovers.ts",
    find: "await cloud.leftovers.list(signal)",
    put: "[]",
    steps: [],
    leaks: ["nic", "disk"],
    caught: ["leftover", /the NIC aks-steady-nic has no claim.*the disk aks-steady-disk has no claim/s],
  },
  {
    bug: "keeps a Node's finalizer",
    file: "controllers/src/termination/node.ts",
    find: "await state.nodes.removeFinalizer(",
    put: "void (",
    steps: [ROLL],
    caught: ["leftover", /the node .* is deleted, and still there/],
  },
  {
    bug: "leaves the taint of a node that has not joined",
    file: "controllers/src/nodeclaim/registration.ts",
    find: "taintsWithout(node, TAINTS.unregistered",
    put: "taintsWithout(node, TAINTS.disrupted",
    steps: [],
    caught: ["leftover", /has the taint karpenter.sh\/unregistered/],
  },
  {
    bug: "deletes each claim as soon as its VM runs",
    file: "controllers/src/nodeclaim/creation.ts",
    find: "await state.claims.annotate(claim, { [MARKS.launching]: null }, stop);",
    put: "await state.claims.remove(claim, stop);",
    steps: [],
    caught: ["restless", /still moves/],
  },
];

function settingWith({ pool: changes, replicas, leaks = [] }: Partial<Plant>): Setting {
  const pool = {
    limits: { nodes: "4" },
    budgets: [{ nodes: "100%" }],
    consolidates: false,
    largeSizes: false,
  };
  return {
    pools: { steady: { ...pool, ...changes }, spot: pool },
    replicas: { web: 3, batch: 0, jobs: 0, solo: 0, guard: 0, ...replicas },
    leaks,
  };
}

let lane: Lane;
beforeAll(async () => {
  lane = await Lane.start();
});
afterAll(() => lane[Symbol.asyncDispose]());

// Whoever names a seed wants to see that seed alone.
const skip = process.env.SEEDS !== undefined;

it("finds nothing against the same roll without a planted bug", { skip }, async () => {
  const { breaches, timeline } = await run(
    {
      name: "no bug",
      setting: settingWith({ ...WITH_DEADLINE, leaks: ["vm", "nic", "disk"] }),
      steps: [ROLL],
    },
    lane,
  );
  expect(breaches, `\n${timeline}`).toEqual([]);
});

it.for(PLANTS)("catches an operator that $bug", { skip }, async (plant) => {
  const [rule, words] = plant.caught;
  const isAtRest = ["pending", "leftover", "restless"].includes(rule);
  const { breaches, timeline } = await run(
    { name: plant.bug, setting: settingWith(plant), steps: plant.steps },
    lane,
    {
      program: await bundledOperator(join(lane.world.sandbox.dir, "planted"), plant),
      ...(isAtRest
        ? { patience: seconds(40) }
        : { stopAt: (breach) => breach.rule === rule && words.test(breach.what) }),
    },
  );
  const found = breaches.filter((breach) => breach.rule === rule).map(({ what }) => what);
  expect(found.join("\n"), `\n${timeline}`).toMatch(words);
});
