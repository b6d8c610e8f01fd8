import { expect, it } from "vitest";
import { inTurns } from "./concurrency.ts";

it("gives other work a turn in the middle of a large fleet, and sees the fleet as it was", async () => {
  const fleet = new Set(Array.from({ length: 1000 }, (_, index) => index));
  const seen: number[] = [];
  let seenBeforeOther = 0;
  setImmediate(() => {
    seenBeforeOther = seen.length;
    fleet.clear();
  });
  for await (const node of inTurns(fleet)) seen.push(node);
  expect(seenBeforeOther).toBe(50);
  expect(seen).toHaveLength(1000);
});
