import { type Duration, minutes, seconds } from "@joiner/apis";
import type { LogLine } from "../../support/operator.ts";
import { count, inSeconds, megabytes, ms, type Timing, wallAndCpu } from "../figures.ts";
import type { Target } from "../suite.ts";
import type { Vitals } from "./operator.ts";

/** A request of the operator to the API server. */
export interface ApiRequest {
  /** When it was answered. */
  at: number;
  /** The HTTP method, or the verb of an audit event in upper case. */
  method: string;
  url: string;
  succeeded: boolean;
}

export const PODS_A_NODE = 20;
export const SCRAPE_INTERVAL = seconds(30);
/** Writes stop when two thirds of the lease's 15 s have passed without a renewal. */
const LEASE_MARGIN = seconds(10);

const isLease = ({ url }: ApiRequest): boolean => url.includes("/leases");

/** Leases and watches aside. */
export function requestsAMinute(requests: readonly ApiRequest[], from: number, to: number): number {
  const counted = requests.filter(
    (request) =>
      request.at >= from && request.at < to && !isLease(request) && !request.url.includes("watch=true"),
  );
  return counted.length / ((to - from) / minutes(1));
}

export function longestLeaseGap(requests: readonly ApiRequest[], from: number, to: number): Duration {
  const renewals = requests.filter(
    (request) =>
      isLease(request) &&
      request.succeeded &&
      ["PUT", "UPDATE"].includes(request.method) &&
      request.at > from &&
      request.at < to,
  );
  const times = [from, ...renewals.map(({ at }) => at), to].sort((a, b) => a - b);
  return times.reduce((longest, at, index) => Math.max(longest, at - (times[index - 1] ?? at)), 0);
}

export function longestStall(readings: readonly Vitals[]): Timing {
  return {
    wallMs: Math.max(...readings.map(({ stall }) => stall.wallMs)),
    cpuMs: Math.max(...readings.map(({ stall }) => stall.cpuMs)),
  };
}

/** Prints the first few of an operator's errors, and gives their number. */
export function reportErrors(log: readonly LogLine[]): number {
  const errors = log.filter(({ level }) => level === "error");
  for (const line of errors.slice(0, 5)) console.error(JSON.stringify(line));
  return errors.length;
}

export interface Footprint {
  nodes: number;
  peakBytes: number;
  stall: Timing;
  leaseGap: Duration;
  idleRequests: number;
}

/** Memory and stalls have targets up to 1,000 nodes. */
export function footprintTargets(where: string, found: Footprint): Target[] {
  const { nodes, peakBytes, stall, leaseGap, idleRequests } = found;
  const target = (measure: string, limit: string, figure: string, met: boolean): Target => ({
    measure: `${measure}, ${count(nodes)} nodes ${where}`,
    target: limit,
    figure,
    met,
  });
  return [
    ...(nodes <= 1000
      ? [
          target("Peak memory", megabytes(500e6), megabytes(peakBytes), peakBytes <= 500e6),
          target("Longest stall", ms(200), wallAndCpu(stall), stall.wallMs <= 200),
        ]
      : []),
    target(
      "Longest wait for a renewal",
      inSeconds(LEASE_MARGIN),
      inSeconds(leaseGap),
      leaseGap < LEASE_MARGIN,
    ),
    target("Idle requests", "under 10 a minute", idleRequests.toFixed(1), idleRequests < 10),
  ];
}
