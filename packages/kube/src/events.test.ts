import { kinds, minutes, type Reason, seconds } from "@joiner/apis";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { KubeError } from "./client/errors.ts";
import { EventRecorder } from "./events.ts";
import { inBackground, recordingRuntime } from "./runtime.fixtures.ts";

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

const reason = (message = "It waits."): Reason => ({
  id: "Waiting",
  severity: "Normal",
  parameters: {},
  message,
});
const named = (name: string, uid = name) => ({ metadata: { name, uid } });

function setUp() {
  const runtime = recordingRuntime();
  const create = vi.fn().mockResolvedValue({});
  const patch = vi.fn().mockResolvedValue({});
  const events = new EventRecorder({ create, patch }, { runtime, source: "test" });
  const written = () => create.mock.calls.map(([, event]) => event.involvedObject.name);
  return { events, create, patch, written, logs: runtime.logs };
}

it("drops a repeat for two minutes, and then counts it on the first event", async () => {
  const { events, create, patch } = setUp();
  await using _ = inBackground(events);
  for (let minute = 0; minute <= 2; minute++) {
    events.publish(kinds.node, named("a"), reason());
    await vi.advanceTimersByTimeAsync(minutes(1));
  }
  expect(create).toHaveBeenCalledOnce();
  expect(patch.mock.calls.map(([, , body]) => body)).toEqual([
    { count: 2, lastTimestamp: "1970-01-01T00:02:00Z" },
  ]);
});

it("writes a repeat afresh once the server has forgotten the event", async () => {
  const { events, patch, written } = setUp();
  patch.mockResolvedValue(undefined);
  await using _ = inBackground(events);
  for (const _hour of [1, 2]) {
    events.publish(kinds.node, named("a"), reason());
    await vi.advanceTimersByTimeAsync(minutes(61));
  }
  expect(written()).toEqual(["a", "a"]);
});

it("takes another message, or another object of the same name, for news", async () => {
  const { events, create } = setUp();
  await using _ = inBackground(events);
  events.publish(kinds.node, named("a"), reason());
  events.publish(kinds.node, named("a"), reason("It still waits."));
  events.publish(kinds.node, named("a", "again"), reason());
  await vi.advanceTimersByTimeAsync(0);
  expect(create).toHaveBeenCalledTimes(3);
});

it("keeps nothing of an object that has gone, and still sends what was said of it", async () => {
  const { events, written } = setUp();
  for (const round of [1, 2]) {
    for (const name of ["gone", "there"]) events.publish(kinds.node, named(name), reason());
    if (round === 1) events.forget(kinds.node, named("gone"));
  }
  await using _ = inBackground(events);
  await vi.advanceTimersByTimeAsync(0);
  expect(written()).toEqual(["gone", "there", "gone"]);
});

it("paces and bounds a flood of one kind, and lets another kind past it", async () => {
  const { events, written, logs } = setUp();
  for (let index = 0; index < 6000; index++)
    events.publish(kinds.namespace, named(`flood-${index}`), reason());
  events.publish(kinds.node, named("node"), reason());
  await using _ = inBackground(events);
  await vi.advanceTimersByTimeAsync(seconds(1));
  expect(written().indexOf("node")).toBe(1);
  expect(written()).toHaveLength(120);
  await vi.advanceTimersByTimeAsync(minutes(5));
  expect(written()).toHaveLength(5001);
  expect(logs).toMatchObject([{ level: "warn", fields: { dropped: 1000 } }]);
});

it("retries through a short outage, and gives up on a refusal with a warning", async () => {
  const { events, create, written, logs } = setUp();
  create
    .mockRejectedValueOnce(new KubeError(0, "Unreachable", "down"))
    .mockResolvedValueOnce({})
    .mockRejectedValueOnce(new KubeError(403, "Forbidden", "not allowed"));
  await using _ = inBackground(events);
  for (const name of "abc") events.publish(kinds.node, named(name), reason());
  await vi.advanceTimersByTimeAsync(minutes(1));
  expect(written()).toEqual(["a", "a", "b", "c"]);
  expect(logs).toMatchObject([{ level: "warn", fields: { error: "not allowed" } }]);
});
