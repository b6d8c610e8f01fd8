import { type Duration, seconds } from "@joiner/apis";
import type { VmSize } from "@joiner/providers/azure/sizes";
import { z } from "zod";
import { World } from "../../support/world.ts";
import { reportProgress } from "../live.ts";
import type { Problem } from "../problem.ts";
import type { Contender } from "./contender.ts";
import { withFreeDisks } from "./courses.ts";
import { Field, PATIENCE } from "./field.ts";
import { consolidateToRest } from "./rest.ts";

const bill = z.object({ hourlyCost: z.number(), nodes: z.number() });

/** What one autoscaler did on one course. Times are in milliseconds. */
export const finish = z.object({
  /** Whether other cases ran beside it, so that its times say little. */
  shared: z.boolean(),
  /** Until all pods ran: the provisioning passes that bought a node, and all of them. */
  buyingMs: z.number(),
  solveMs: z.number(),
  /** From the process's start. */
  lastClaimMs: z.number(),
  allRunningMs: z.number(),
  /** Its whole process's, until all pods ran. */
  upCpuMs: z.number(),
  full: bill,
  half: bill,
  evictions: z.number(),
  /** Absent if the fleet was still changing at the limit. */
  restMs: z.number().optional(),
  peakBytes: z.number(),
  cpuMs: z.number(),
  /** Lines that it logged as errors. */
  errors: z.number(),
});
export type Finish = z.output<typeof finish>;

/** What Joiner and Karpenter's Azure provider both estimate. */
const MEMORY_OVERHEAD = 0.075;
/** The scheduler's longest by default. Without it, it would spend both cores on trying pending pods again. */
const SCHEDULER_BACKOFF = seconds(10);
/** The kwok provider has no Azure to throttle it, so Joiner's is lenient too. */
const THROTTLE_MINUTE = seconds(1);

/** Gives one autoscaler a fresh cluster with the problem's pods pending, and then takes half of them away. */
export async function race(
  label: string,
  contender: Contender,
  problem: Problem,
  { sizes, restLimit, shared }: { sizes: readonly VmSize[]; restLimit: Duration; shared: boolean },
): Promise<Finish> {
  const listed = new Set(problem.types.map(({ name }) => name));
  await using world = await World.start({
    sizes: withFreeDisks(sizes).filter(({ name }) => listed.has(name)),
    nodes: { memoryOverhead: MEMORY_OVERHEAD, gpuDelay: 0 },
    large: true,
    schedulerBackoff: SCHEDULER_BACKOFF,
    timings: { throttleMinute: THROTTLE_MINUTE },
  });
  using _ = reportProgress(label, world);
  const field = new Field(world, problem, await contender.prepare(world));
  await field.fill();

  await using runner = await contender.start(world, problem);
  const began = Date.now();
  let lastClaimAt = began;
  world.claims.onChange((claim, previous) => {
    if (claim && !previous) lastClaimAt = Date.now();
  });
  const hasEnded = (): Promise<boolean> =>
    runner.usage().then(
      () => false,
      () => true,
    );
  await world.until(`all pods run under ${contender.name}`, () => field.isSettled() || hasEnded(), PATIENCE);
  if (await hasEnded())
    throw new Error(`${contender.name} has ended:\n${JSON.stringify(world.log.slice(-5))}`);
  const up = {
    lastClaimMs: lastClaimAt - began,
    allRunningMs: Date.now() - began,
    buyingMs: runner.buyingTime(),
    solveMs: await runner.solveTime(),
    upCpuMs: (await runner.usage()).cpuMs,
    full: field.bill(),
  };
  console.error(`${label}: ${JSON.stringify(up)}`);

  const evictions = field.countNewPods();
  await field.halve();
  const restMs = await consolidateToRest(world, field, runner, restLimit);
  const { peakBytes, cpuMs } = await runner.usage();
  const errors = world.log.filter(({ level }) => level === "error").length;
  return { ...up, shared, errors, half: field.bill(), evictions: evictions(), restMs, peakBytes, cpuMs };
}
