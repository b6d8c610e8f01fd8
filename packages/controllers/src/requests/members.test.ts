import { seconds } from "@joiner/apis";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Decisions } from "../decisions/decisions.ts";
import { runInTest } from "../loops.fixtures.ts";
import { claim } from "../objects.fixtures.ts";
import { offline } from "../offline.fixtures.ts";
import { ReservationBook } from "../reservations/book.ts";
import { Lessons } from "../supply/lessons.ts";
import { Offerings } from "../supply/offerings.ts";
import { marked } from "./gang.ts";
import { gangRemoval } from "./members.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it("keeps a node whose room other pods took while its gang still forms, and removes it with a rollback", async () => {
  const deps = offline();
  const { state, cloud, kube, options, runtime, put } = deps;
  const lessons = new Lessons(kube, runtime, options.systemNamespace);
  const offerings = new Offerings(cloud, state, lessons, new ReservationBook(deps), deps);
  const decisions = new Decisions({ write() {} }, { ...deps, offerings });
  const remove = vi.spyOn(state.claims, "remove").mockResolvedValue();
  const removed = () => new Set(remove.mock.calls.map(([{ metadata }]) => metadata.name));
  const book = (provisioningClassDetails: Record<string, string>) =>
    put(state.requests, {
      metadata: { name: "train", namespace: "lab", uid: "1" },
      spec: { provisioningClassName: "best-effort-atomic-scale-up.autoscaling.x-k8s.io", podSets: [] },
      status: { provisioningClassDetails },
    });
  book({ Booking: '{"elsewhere":[1]}' });
  for (const stage of ["waiting", "forming"] as const)
    put(
      state.claims,
      claim({}, {}, { name: stage, annotations: marked({ request: "lab/train", uid: "1", stage }) }),
    );
  runInTest(gangRemoval({ ...deps, decisions }));

  await vi.advanceTimersByTimeAsync(seconds(1));
  expect(removed()).toEqual(new Set(["waiting"]));
  book({});
  await vi.advanceTimersByTimeAsync(seconds(1));
  expect(removed()).toEqual(new Set(["waiting", "forming"]));
});
