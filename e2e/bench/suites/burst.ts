import { setTimeout } from "node:timers/promises";
import { minutes } from "@joiner/apis";
import { World } from "../../support/world.ts";
import { count, inSeconds, percent, printTable } from "../figures.ts";
import { armRequests, createPending, createPool, isVmCreate, runningPods } from "../live.ts";
import type { Suite } from "../suite.ts";

const VMS = 500;
const LIMIT = minutes(20);
/** Long enough to hold every periodic read at least once. */
const IDLE = minutes(6);

export const burst: Suite = {
  name: "burst",
  summary: "In the sandbox: 500 VMs asked for at once, and the calls to Azure of that fleet when idle",
  byDefault: false,
  async run({ sizes, quick }) {
    await using world = await World.start({ sizes });
    await createPending(
      world,
      [{ name: "web", group: "web", replicas: VMS, milliCpu: 1500, memoryMiB: 512, gpus: 0, rules: [] }],
      LIMIT,
    );
    world.spawnOperator();
    await createPool(world, { sizes: ["Standard_D2s_v5"] });
    const asked = Date.now();
    const complete = (): boolean =>
      world.claims.values().every(({ metadata }) => !metadata.annotations?.["joiner.dev/launching"]);
    await world.until("all pods run", () => runningPods(world) === VMS && complete(), {
      limit: LIMIT,
      every: 1000,
    });
    const running = Date.now();

    const calls = await armRequests(world);
    const accepted = calls.filter((call) => isVmCreate(call) && call.status === 201);
    const took = Math.max(...accepted.map(({ at }) => at)) - asked;
    const throttled = calls.filter(({ status }) => status === 429).length / calls.length;
    const idle = quick ? minutes(2) : IDLE;
    await setTimeout(idle);
    const perMinute =
      (await armRequests(world)).filter(({ at }) => at > running).length / (idle / minutes(1));

    printTable(`${VMS} VMs asked for at once`, [
      {
        Accepted: `${accepted.length} in ${inSeconds(took)}`,
        "All pods running": inSeconds(running - asked),
        "ARM calls": count(calls.length),
        "Answered 429": percent(throttled),
        "Calls a minute when idle": perMinute.toFixed(1),
      },
    ]);
    return [
      {
        measure: `${VMS} creates accepted`,
        target: "4 minutes",
        figure: inSeconds(took),
        met: accepted.length >= VMS && took <= minutes(4),
      },
      {
        measure: "ARM calls answered 429",
        target: "under 1%",
        figure: percent(throttled),
        met: throttled < 0.01,
      },
      {
        measure: `ARM calls of an idle fleet of ${VMS}`,
        target: "under 20 a minute",
        figure: perMinute.toFixed(1),
        met: perMinute < 20,
      },
    ];
  },
};
