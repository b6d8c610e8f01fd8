import { expect, it } from "vitest";
import { longestLeaseGap, requestsAMinute } from "./targets.ts";

const renewal = (at: number, succeeded = true) => ({ at, method: "PUT", url: "/leases/joiner", succeeded });

it("takes the longest wait between renewals that succeeded, within the time that is measured", () => {
  const requests = [renewal(-50), renewal(3), renewal(6, false), renewal(10), renewal(90)];
  expect(longestLeaseGap(requests, 0, 12)).toBe(7);
  expect(longestLeaseGap(requests, 0, 30)).toBe(20);
});

it("counts requests other than those for the Lease and watches", () => {
  const get = (at: number, url: string) => ({ at, method: "GET", url, succeeded: true });
  const requests = [renewal(1), get(2, "/pods?watch=true"), get(3, "/pods"), get(30_000, "/pods")];
  expect(requestsAMinute(requests, 0, 30_000)).toBe(2);
});
