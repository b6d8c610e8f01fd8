import { setImmediate } from "node:timers/promises";
import { type Clock, type Duration, messageOf } from "@joiner/apis";

const NODES_A_TURN = 50;

/** Goes through a copy of the fleet's nodes or claims, and gives timers, probes and watches a turn now and then. */
export async function* inTurns<T>(all: Iterable<T>): AsyncGenerator<T> {
  for (const [index, one] of [...all].entries()) {
    if (index > 0 && index % NODES_A_TURN === 0) await setImmediate();
    yield one;
  }
}

/** Does the work for every item, so that one failure holds up no other, and then rejects if any failed. */
export async function forEachSettled<T>(
  items: Iterable<T>,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const results = await Promise.allSettled(Array.from(items, (item) => work(item)));
  const failures = results.filter((result) => result.status === "rejected");
  const [first] = failures;
  if (!first) return;
  if (failures.length === 1) throw first.reason;
  throw new Error(
    `${failures.length} of ${results.length} failed, the first with: ${messageOf(first.reason)}`,
  );
}

/** Waits for the work, but no longer than `limit`. The work itself goes on. */
export async function waitAtMost(
  limit: Duration,
  work: Promise<unknown>,
  clock: Clock,
  signal: AbortSignal,
): Promise<void> {
  const over = new AbortController();
  try {
    await Promise.race([work, clock.sleep(limit, AbortSignal.any([signal, over.signal])).catch(() => {})]);
  } finally {
    over.abort();
  }
}

/** Runs each piece of work once all earlier ones have ended, whether or not they failed. */
export class OneAtATime {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    // Without its value, so that a large answer is not kept until the next one.
    this.#last = Promise.allSettled([result]).then(() => {});
    return result;
  }
}
