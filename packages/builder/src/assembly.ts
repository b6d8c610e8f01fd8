import type { KubeObject } from "@joiner/apis";
import {
  Assignments,
  Ceiling,
  ClassBook,
  ClusterState,
  Counsel,
  Decisions,
  type Deps,
  Freeze,
  Launches,
  Lessons,
  Listeners,
  Misses,
  Offerings,
  Orders,
  Placeholders,
  Planner,
  PodActivity,
  Priorities,
  QuotaLedger,
  RegistrationHealth,
  Replacements,
  ReservationBook,
  SpareRoom,
  type Store,
  SurgeOutlook,
  standardAdvisor,
  standardCeiling,
  standardDecisionLog,
  standardFreeze,
} from "@joiner/controllers/internal";
import { EventRecorder } from "@joiner/kube";
import { type Autoscaler, BuildError } from "./autoscaler.ts";
import { layFoundation } from "./foundation.ts";
import { ConfigMapOptions } from "./live/config-map.ts";
import type { OptionsSource } from "./live/source.ts";
import type { Options } from "./options.ts";
import { ownLoops } from "./own-controllers.ts";
import { choose, type Parts } from "./parts.ts";
import { start } from "./running/start.ts";

function forgetGone<T extends KubeObject>(store: Store<T>, events: EventRecorder): void {
  store.onChange((next, previous) => {
    if (previous && !next) events.forget(store.kind, previous);
  });
}

/** Checks options and parts, and constructs all that the controllers share. */
export function assemble(given: Options, parts: Partial<Parts>): Autoscaler {
  const { context, live, steps, kube, cloud, join, leadership } = layFoundation(given, parts);
  const { runtime, metrics, problems } = context;
  const { current: options, changes: optionChanges } = live;
  const state = new ClusterState(kube, cloud, runtime, options.systemNamespace);
  const lessons = new Lessons(kube, runtime, options.systemNamespace);
  const reservations = new ReservationBook({ cloud, state, options, optionChanges, runtime });
  const offerings = new Offerings(cloud, state, lessons, reservations, { options, optionChanges });
  const assignments = new Assignments(state, runtime.clock);
  const misses = new Misses(state, runtime.clock);
  const freeze = new Freeze(choose(parts.freeze, standardFreeze(options), context), { state, optionChanges });
  const ceiling = new Ceiling(choose(parts.nodeCeiling, standardCeiling(options), context), {
    state,
    optionChanges,
  });
  const decisionLog = choose(parts.decisionLog, standardDecisionLog(runtime.logger), context);
  const decisions = new Decisions(decisionLog, { state, offerings, options, runtime });
  const advisor = choose(
    parts.placementAdvisor,
    standardAdvisor(cloud.placementScores, options, runtime),
    context,
  );
  const shared = {
    options,
    optionChanges,
    freeze,
    ceiling,
    decisions,
    runtime,
    metrics,
    kube,
    cloud,
    state,
    lessons,
    offerings,
    reservations,
    classBook: new ClassBook({ state, cloud, offerings, options, runtime }),
    counsel: new Counsel(advisor, runtime),
    assignments,
    misses,
    priorities: new Priorities(state),
    bookings: new Placeholders(),
    spareRoom: new SpareRoom({ state, options, runtime }),
  };
  const events = new EventRecorder(kube, { runtime, source: "joiner" });
  forgetGone(state.pods, events);
  forgetGone(state.nodes, events);
  forgetGone(state.claims, events);
  const registrations = new RegistrationHealth(shared);
  const common: Omit<Deps, "replacements"> = {
    ...shared,
    events,
    join,
    evictions: new Listeners(),
    planner: new Planner(shared),
    quota: new QuotaLedger(shared),
    launches: new Launches(cloud.machines),
    registrations,
    surges: new SurgeOutlook(shared),
    activity: new PodActivity(shared),
    orders: new Orders({ ...shared, registrations }),
  };
  const deps: Deps = { ...common, replacements: new Replacements(common) };

  const configMap = new ConfigMapOptions(options.systemNamespace, options.optionsConfigmap, deps);
  const optionsSource = choose<OptionsSource>(parts.optionsSource, configMap, context);
  const moreLoops = [
    ...(options.dryRun ? [] : [configMap.reporter]),
    ...ownLoops(parts.controllers ?? [], deps),
  ];
  if (problems.length > 0) throw new BuildError(problems);

  let started = false;
  return {
    metrics,
    options: () => live.report(),
    decisions: () => decisions.latest(),
    stuckLoops: () => steps.stuck(options.livenessTimeout),
    async start(signal) {
      if (started) throw new Error("An autoscaler starts only once; build another");
      started = true;
      return start({ deps, live, optionsSource, leadership, moreLoops }, signal);
    },
  };
}
