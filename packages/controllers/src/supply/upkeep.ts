import { type Duration, hours, minutes, seconds } from "@joiner/apis";
import { type Controller, periodicController } from "../controller.ts";
import type { Deps } from "../deps.ts";

export function catalogRefresh({ offerings, runtime }: Pick<Deps, "offerings" | "runtime">): Controller {
  const interval = (): Duration => (offerings.withdrawals.inDoubt ? minutes(5) : hours(12));
  return periodicController("catalog", interval, runtime, (signal) => offerings.refresh(signal));
}

/** Stores new lessons, and forgets those that no longer hold. */
export function lessonUpkeep({
  lessons,
  state,
  cloud,
  runtime,
}: Pick<Deps, "lessons" | "state" | "cloud" | "runtime">): Controller {
  return periodicController("lessons", seconds(2), runtime, async (signal) => {
    lessons.forgetOutdated(
      new Set(Array.from(state.classes.values(), (nodeClass) => cloud.nodeClasses.hash(nodeClass))),
    );
    await lessons.save(signal);
  });
}

/** Keeps figures at hand for a plan that cannot wait for a slow read. */
export function quotaRefresh({ quota, runtime }: Pick<Deps, "quota" | "runtime">): Controller {
  return periodicController("quota", minutes(5), runtime, (signal) => quota.refresh(minutes(1), signal));
}
