import { setTimeout } from "node:timers/promises";
import { type Duration, minutes, seconds } from "@joiner/apis";
import { until } from "../support/until.ts";
import { type AzureRecorder, recordAzure } from "../watcher/azure.ts";
import type { Breach } from "../watcher/breach.ts";
import { recordHistory } from "../watcher/history.ts";
import { type Expectation, isMotion, unrestIn } from "../watcher/rest.ts";
import { breachesIn, type Evidence } from "../watcher/rules.ts";
import { admitGangs, GANG_POOL } from "./gangs.ts";
import type { Lane } from "./lane.ts";
import type { Program } from "./program.ts";
import { Replicas } from "./replicas.ts";
import { ingredientOf, type Schedule } from "./schedule.ts";
import { calmManifestsOf, FOREIGN_NAMES, manifestsOf, populate } from "./setting.ts";
import { applyAll, passTime, type Stage } from "./stage.ts";
import { needsStandby, perform } from "./steps.ts";
import { type Entry, timelineOf } from "./timeline.ts";

/** Five times the operator's interval for consolidation, and longer than its interval for garbage collection. */
const QUIET = seconds(5);

const SLIP =
  /the operator crashed|(Type|Range|Reference)Error|Cannot (read|set|destructure) propert|is not (a function|iterable|defined)|Invalid (time value|array length)|Maximum call stack|a change listener failed|a transform or an index failed/;

export interface Trial {
  /** How long the fleet has to come to rest. */
  patience?: Duration;
  program?: Program;
  /** Ends the wait for rest at the first breach of this kind. One bug may cause others before it. */
  stopAt?: (breach: Breach) => boolean;
}

export interface Outcome {
  breaches: Breach[];
  /** The ingredients that were seen to have their effect, and those that were scheduled and had none. */
  struck: string[];
  missed: string[];
  /** The lines of the operators' logs that tell of a crash or a programming error. */
  slips: string[];
  timeline: string;
}

/** Gives what still keeps the fleet from being at rest when patience runs out. */
async function awaitRest(
  { history }: Stage,
  azure: AzureRecorder,
  { setting: { replicas }, quiet = QUIET }: Schedule,
  patience: Duration,
  isDecided: () => Promise<boolean>,
): Promise<Breach[]> {
  const expected: Expectation = {
    replicas: new Map(Object.entries(replicas)),
    foreign: FOREIGN_NAMES,
    smallestCpu: 2,
    gangPool: GANG_POOL,
  };
  const deadline = Date.now() + patience;
  let movedAt = Date.now();
  const stop = history.onChange((change, before) => {
    if (isMotion(change, before)) movedAt = change.at;
  });
  try {
    for (; Date.now() < deadline; await setTimeout(500))
      if (
        (Date.now() > movedAt + quiet && unrestIn(history.now, azure.latest(), expected).length === 0) ||
        (await isDecided())
      )
        return [];
    const unrest = unrestIn(history.now, azure.latest(), expected);
    const isMoving = unrest.length === 0 || Date.now() < movedAt + 2 * QUIET;
    return isMoving
      ? [...unrest, { rule: "restless", at: Date.now(), what: "the fleet still moves" }]
      : unrest;
  } finally {
    stop();
  }
}

/** Runs a schedule from an empty fleet, lets the faults stop, and judges all that happened. */
export async function run(schedule: Schedule, lane: Lane, trial: Trial = {}): Promise<Outcome> {
  const { setting, steps } = schedule;
  const { world, front } = lane;
  await lane.clear();
  await populate(world.azure, setting);
  if (steps.some((step) => ingredientOf(step) === "expiring credentials from Azure"))
    await world.azure.setTimings({ tokenLifetime: seconds(4) });
  using history = await recordHistory(world.sandbox.kubeconfig);
  await using azure = await recordAzure(world.azure);
  const { program = lane.program, patience = minutes(3), stopAt } = trial;
  await using replicas = new Replicas({ ...program, env: { ...lane.operatorEnv, ...program.env } });
  const said: Entry[] = [];
  const stage: Stage = {
    lane,
    history,
    replicas,
    say: (text) => said.push({ at: Date.now(), source: "CHAOS", text }),
  };
  await using _gangs = admitGangs(stage);

  replicas.keep(steps.some(needsStandby) ? 2 : 1);
  await until("an operator leads", () => replicas.leaders()[0], {
    describe: () => JSON.stringify(replicas.ever.map(({ log }) => log)),
  });
  await applyAll(stage, ...manifestsOf(setting));
  const startedAt = Date.now();
  let due = Promise.resolve();
  const storm = steps.map(async (step, index) => {
    due = due.then(() => passTime(step.at - (steps[index - 1]?.at ?? 0), stage));
    await due;
    const struck = await perform(step, stage);
    stage.say(`${ingredientOf(step)} is over${struck ? "" : ", and hit nothing"}`);
    return struck ? [ingredientOf(step)] : [];
  });
  await Promise.allSettled(storm);
  const struck = new Set((await Promise.all(storm)).flat());

  await lane.calmAzure();
  await applyAll(stage, ...calmManifestsOf(setting));
  stage.say("the faults have stopped");
  const gather = async (): Promise<Evidence> => ({
    changes: history.changes(),
    azure: await azure.history(),
    foreign: FOREIGN_NAMES,
    stops: front.stops,
  });
  const isDecided = async (): Promise<boolean> =>
    stopAt !== undefined && breachesIn(await gather()).some(stopAt);
  const unrest = await awaitRest(stage, azure, schedule, patience, isDecided);
  stage.say("the end");
  const evidence = await gather();
  const breaches = [...breachesIn(evidence), ...unrest];
  return {
    breaches,
    struck: [...struck],
    missed: [...new Set(steps.map(ingredientOf)).difference(struck)],
    slips: replicas.ever
      .flatMap(({ log }) => log.map((line) => JSON.stringify(line)))
      .filter((line) => SLIP.test(line)),
    timeline: timelineOf({ schedule, startedAt, said, evidence, replicas: replicas.ever, breaches }),
  };
}
