import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { minutes } from "@joiner/apis";
import { chartOf } from "../karpenter/chart.ts";
import type { Contender } from "../karpenter/contender.ts";
import { type Course, problemFor } from "../karpenter/courses.ts";
import type { KarpenterFolder } from "../karpenter/folder.ts";
import { joiner } from "../karpenter/joiner.ts";
import { karpenter } from "../karpenter/karpenter.ts";
import { keptIn } from "../karpenter/kept.ts";
import { type Finish, race } from "../karpenter/race.ts";
import { type Entrant, NAMES, printResults, type Result, targetsOf } from "../karpenter/report.ts";
import type { BenchOptions, Suite } from "../suite.ts";

export interface Contest {
  readonly folder: KarpenterFolder;
  readonly courses: readonly Course[];
  /** How many courses are run side by side. */
  readonly lanes: number;
  /** Gets each course's figures and the chart. */
  readonly out: string | undefined;
}

/** Stands for the Karpenter, the sizes and the limit, which cases must share to be shown together. */
async function termsOf({ folder }: Contest, { sizes, quick }: BenchOptions): Promise<string> {
  const hash = createHash("sha256").update(await readFile(folder.program));
  return hash.update(JSON.stringify([sizes, quick])).digest("hex");
}

async function run(course: Course, contest: Contest, options: BenchOptions): Promise<Result> {
  const { folder, out, lanes } = contest;
  const { sizes, seed, quick } = options;
  const terms = await termsOf(contest, options);
  const problem = problemFor(course, sizes, seed);
  const rules = { sizes, restLimit: minutes(quick ? 5 : 20), shared: lanes > 1 };
  const enter = (entrant: Entrant, contender: Contender): Promise<Finish> => {
    const anew = (): Promise<Finish> => race(`${course.id}, ${contender.name}`, contender, problem, rules);
    const name = `${course.id.replaceAll("/", "-")}-seed-${seed}-${entrant}.json`;
    return out ? keptIn(join(out, name), terms, anew) : anew();
  };
  return {
    course,
    karpenter: await enter("karpenter", karpenter(NAMES.karpenter, folder)),
    steered: await enter("steered", joiner(NAMES.steered, true)),
    unsteered: await enter("unsteered", joiner(NAMES.unsteered, false)),
  };
}

export function besideKarpenter(contest: Contest): Suite {
  const { courses, lanes, out } = contest;
  return {
    name: "karpenter",
    summary: "In the sandbox: the real Karpenter and Joiner on the same pods",
    byDefault: false,
    async run(options) {
      if (out) await mkdir(out, { recursive: true });
      const results: Result[] = [];
      const waiting = courses.entries();
      const lane = async (): Promise<void> => {
        for (const [index, course] of waiting) results[index] = await run(course, contest, options);
      };
      // A lane that fails must not end the process while the others have programs running.
      const ends = await Promise.allSettled(Array.from({ length: lanes }, lane));
      for (const end of ends) if (end.status === "rejected") throw end.reason;
      printResults(results);
      if (out) await writeFile(join(out, "bills.svg"), chartOf(results));
      return targetsOf(results);
    },
  };
}
