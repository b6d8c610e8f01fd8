import {
  formatResources,
  type InstanceType,
  LABELS,
  type NodeClaim,
  type NodePool,
  type Pod,
} from "@joiner/apis";
import { Snapshot } from "@joiner/solver";
import { Registry } from "prom-client";
import { onTestFinished, vi } from "vitest";
import { Ceiling, standardCeiling } from "./brakes/ceiling.ts";
import { SpareRoom } from "./buffers/spare-room.ts";
import { ClassBook } from "./compute-classes/class-book.ts";
import type { Controller } from "./controller.ts";
import { Decisions } from "./decisions/decisions.ts";
import type { Deps, Shared } from "./deps.ts";
import { SINCE } from "./disruption/fleet.fixtures.ts";
import { Replacements } from "./disruption/replacements.ts";
import { Launches } from "./nodeclaim/launches.ts";
import { PodActivity } from "./nodeclaim/pod-activity.ts";
import { RegistrationHealth } from "./nodeclaim/registration-health.ts";
import { claim, node, offering, ownedBy, pod, size } from "./objects.fixtures.ts";
import { offline } from "./offline.fixtures.ts";
import { Counsel } from "./placement/counsel.ts";
import { Placeholders } from "./planning/placeholders.ts";
import { Planner } from "./planning/planner.ts";
import { answer } from "./planning/questions.ts";
import { type FeedUses, SnapshotFeed } from "./planning/snapshot-feed.ts";
import { Assignments } from "./provisioning/assignments.ts";
import { Misses } from "./provisioning/misses.ts";
import { Orders } from "./provisioning/orders.ts";
import { ReservationBook } from "./reservations/book.ts";
import { Listeners } from "./state/listeners.ts";
import { Priorities } from "./steering/priorities.ts";
import { Lessons } from "./supply/lessons.ts";
import { Offerings } from "./supply/offerings.ts";
import { QuotaLedger } from "./supply/quota-ledger.ts";
import { SurgeOutlook } from "./surge/outlook.ts";

export type Wired = Deps & ReturnType<typeof offline>;

const READY = { conditions: [{ type: "Ready", status: "True" as const }] };

/** Asks the real solver, without its thread. */
function plannerInPlace(deps: FeedUses): Planner {
  const [planner, feed, snapshot] = [new Planner(deps), new SnapshotFeed(deps), new Snapshot()];
  vi.spyOn(planner, "ask").mockImplementation(async (question, input) => {
    snapshot.apply(feed.take(Infinity));
    return answer(snapshot, { question, input: input() });
  });
  return planner;
}

/** A size of four vCPUs in one zone. */
export function priced(name: string, hourlyPrice: number): InstanceType {
  const room = { cpu: 4000, memory: 2 ** 34, pods: 30 };
  return size(name, 4000, [offering("1", { hourlyPrice })], { capacity: room, allocatable: room });
}

/** All that a loop can use, over caches that a test fills by hand. The class `default` is Ready, with these sizes. */
export function wired(types: InstanceType[]): Wired {
  const base = offline();
  const { state, cloud, kube, options, runtime } = base;
  Object.assign(cloud.catalog, { revision: 1, instanceTypes: () => types });
  cloud.machines.updateHash = () => "hash";
  const lessons = new Lessons(kube, runtime, options.systemNamespace);
  const reservations = new ReservationBook(base);
  const supply = {
    ...base,
    lessons,
    reservations,
    offerings: new Offerings(cloud, state, lessons, reservations, base),
  };
  const parts = {
    ...supply,
    assignments: new Assignments(state, runtime.clock),
    misses: new Misses(state, runtime.clock),
    priorities: new Priorities(state),
    bookings: new Placeholders(),
    spareRoom: new SpareRoom(base),
    classBook: new ClassBook(supply),
    ceiling: new Ceiling(standardCeiling(options), base),
    decisions: new Decisions({ write() {} }, supply),
    registrations: new RegistrationHealth(base),
  };
  const shared: Shared = {
    ...parts,
    metrics: new Registry(),
    join: { get: () => Promise.reject(new Error("nothing is launched")) },
    counsel: new Counsel({ advise: () => ({ id: "none" }) }, runtime),
    evictions: new Listeners(),
    planner: plannerInPlace(parts),
    orders: new Orders(parts),
    quota: new QuotaLedger(parts),
    launches: new Launches(cloud.machines),
    surges: new SurgeOutlook(base),
    activity: new PodActivity(parts),
  };
  base.put(state.classes, { metadata: { name: "default" }, spec: {}, status: READY });
  return { ...shared, ...base, replacements: new Replacements(shared) };
}

export function putReady({ state, put }: Wired, pool: NodePool): NodePool {
  return put(state.pools, { ...pool, status: READY });
}

/** Caches an initialized claim of the pool `general`, with its Ready node `aks-NAME`. */
export function putNode(
  { state, put }: Wired,
  name: string,
  type: InstanceType,
  { labels: more, annotations }: Partial<NodeClaim["metadata"]> = {},
): NodeClaim {
  const labels = { [LABELS.nodePool]: "general", ...type.labels, ...type.offerings[0]?.labels, ...more };
  const allocatable = formatResources(type.allocatable);
  put(state.nodes, { ...node({}, { allocatable }), metadata: { name: `aks-${name}`, labels } });
  return put(state.claims, claim({ Launched: SINCE, Initialized: SINCE }, {}, { name, labels, annotations }));
}

/** Caches a ReplicaSet's pod of one vCPU. */
export function putPod({ state, put }: Wired, name: string, spec: Partial<Pod["spec"]>): Pod {
  const containers = [{ name: "main", resources: { requests: { cpu: "1" } } }];
  return put(state.pods, pod(name, { containers, ...spec }, ownedBy("ReplicaSet")));
}

/** Runs the controller until the test ends. */
export function runInTest(controller: Controller): void {
  const stop = new AbortController();
  const running = controller.run(stop.signal);
  onTestFinished(() => {
    stop.abort();
    return running;
  });
}
