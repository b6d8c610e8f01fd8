import { count, inSeconds, median, megabytes, percent, printTable, usd } from "../figures.ts";
import type { Target } from "../suite.ts";
import type { Course } from "./courses.ts";
import type { Finish } from "./race.ts";

export const NAMES = { karpenter: "Karpenter", steered: "Joiner", unsteered: "Joiner, unsteered" } as const;
export const ENTRANTS = ["karpenter", "steered", "unsteered"] as const;
export type Entrant = (typeof ENTRANTS)[number];

export interface Result extends Record<Entrant, Finish> {
  course: Course;
}
export type Stage = "full" | "half";

const JOINERS = ["steered", "unsteered"] as const;
const STAGES: readonly (readonly [Stage, string])[] = [
  ["full", "once all pods run"],
  ["half", "after half the pods went"],
];
/** Sums of the same prices can differ in their last digits. */
const ROUNDING = 1e-9;

/** Joiner's bill as a share of Karpenter's, less one. */
export function change(result: Result, entrant: Entrant, stage: Stage): number {
  return result[entrant][stage].hourlyCost / result.karpenter[stage].hourlyCost - 1;
}

/** A bill that was still falling at the limit shows nothing about where it would have ended. */
export function isFinal(result: Result, stage: Stage): boolean {
  return stage === "full" || result.karpenter.restMs !== undefined;
}

const ranAlone = (result: Result): boolean => ENTRANTS.every((entrant) => !result[entrant].shared);

export const signed = (share: number): string => `${share < 0 ? "−" : "+"}${percent(Math.abs(share))}`;

export function printResults(results: readonly Result[]): void {
  const print = (title: string, cells: (result: Result) => Record<string, string>, rows = results): void =>
    printTable(
      title,
      rows.map((result) => ({ Case: result.course.id, ...cells(result) })),
    );
  const each = (result: Result, cell: (finish: Finish, entrant: Entrant) => string): Record<string, string> =>
    Object.fromEntries(ENTRANTS.map((entrant) => [NAMES[entrant], cell(result[entrant], entrant)]));
  const inTurn = (result: Result, cell: (finish: Finish) => string): string =>
    ENTRANTS.map((entrant) => cell(result[entrant])).join(" / ");
  const bill = (result: Result, stage: Stage): Record<string, string> => ({
    ...each(result, (finish, entrant) => {
      const beside = entrant === "karpenter" ? "" : ` (${signed(change(result, entrant, stage))})`;
      return `${usd(finish[stage].hourlyCost)}${beside}`;
    }),
    Nodes: inTurn(result, (finish) => count(finish[stage].nodes)),
  });

  print("The bill once all pods run", (result) => ({
    ...bill(result, "full"),
    "Peak memory of the run": inTurn(result, ({ peakBytes }) => megabytes(peakBytes)),
  }));
  print("The bill after half the pods went", (result) => ({
    ...bill(result, "half"),
    Evictions: inTurn(result, ({ evictions }) => count(evictions)),
    "At rest after": inTurn(result, ({ restMs }) => (restMs === undefined ? "not yet" : inSeconds(restMs))),
  }));
  const alone = results.filter(ranAlone);
  if (alone.length > 0)
    print(
      "Times: Karpenter / Joiner / Joiner, unsteered",
      (result) => ({
        "Solve time": inTurn(result, ({ solveMs }) => inSeconds(solveMs)),
        "Of passes that bought": inTurn(result, ({ buyingMs }) => inSeconds(buyingMs)),
        "All NodeClaims exist": inTurn(result, ({ lastClaimMs }) => inSeconds(lastClaimMs)),
        "All pods run": inTurn(result, ({ allRunningMs }) => inSeconds(allRunningMs)),
        "CPU until then": inTurn(result, ({ upCpuMs }) => inSeconds(upCpuMs)),
        "Errors logged": inTurn(result, ({ errors }) => count(errors)),
      }),
      alone,
    );
}

export function targetsOf(results: readonly Result[]): Target[] {
  const largest = results.filter((result) => result.course.pods >= 20_000 && ranAlone(result));
  return [...largest.flatMap(largeTargets), ...STAGES.flatMap((stage) => billTargets(results, ...stage))];
}

function largeTargets({ course, karpenter, steered }: Result): Target[] {
  const ratio = karpenter.solveMs / steered.solveMs;
  return [
    {
      measure: `Solve time beside Karpenter, ${course.id}`,
      target: "50 times faster",
      figure: `${count(ratio)} times`,
      met: ratio >= 50,
    },
    {
      measure: `Peak memory beside Karpenter, ${course.id}`,
      target: "less",
      figure: `${megabytes(steered.peakBytes)} against ${megabytes(karpenter.peakBytes)}`,
      met: steered.peakBytes < karpenter.peakBytes,
    },
  ];
}

function billTargets(results: readonly Result[], stage: Stage, when: string): Target[] {
  const wide = results.filter((result) => result.course.list === "all D, E, F" && isFinal(result, stage));
  const open = results
    .filter((result) => !isFinal(result, stage))
    .map(({ course }) => `Karpenter not at rest in ${course.id}`);
  return JOINERS.flatMap((entrant) => {
    const lost = results.filter((result) => change(result, entrant, stage) > ROUNDING);
    const where = lost.map((result) => `${result.course.id} ${signed(change(result, entrant, stage))}`);
    const typical = median(wide.map((result) => change(result, entrant, stage)));
    const never = {
      measure: `${NAMES[entrant]}: bills above Karpenter's ${when}`,
      target: "none",
      figure: [`${lost.length} of ${results.length}`, ...where, ...open].join("; "),
      met: lost.length === 0,
    };
    const saving = {
      measure: `${NAMES[entrant]}: median bill ${when}, all sizes`,
      target: "−15%",
      figure: signed(typical),
      met: typical <= -0.15,
    };
    return wide.length > 0 ? [never, saving] : [never];
  });
}
