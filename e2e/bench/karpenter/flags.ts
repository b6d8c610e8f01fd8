import type { Contest } from "../suites/karpenter.ts";
import { COURSES, coursesLike } from "./courses.ts";
import { readKarpenterFolder } from "./folder.ts";

export const CONTEST_FLAGS = {
  karpenter: { type: "string" },
  case: { type: "string", multiple: true },
  lanes: { type: "string" },
  out: { type: "string" },
} as const;

export const CONTEST_USAGE = `Beside the real Karpenter, in the sandbox:
  --karpenter DIR  Holds the kwok provider as "karpenter", and its CRDs as YAML files
  --case ID        Only this case, such as service/all/2000 or '*/*/200'. May be repeated
  --lanes N        Cases side by side, which spoils the times. Default: 1
  --out DIR        Keeps the figures and a chart there. A race whose figures are there is not run again`;

interface Flags {
  karpenter?: string;
  case?: string[];
  lanes?: string;
  out?: string;
}

export async function readContest(flags: Flags): Promise<Contest | undefined> {
  const { karpenter, case: patterns, lanes = "1", out } = flags;
  if (karpenter === undefined) {
    const idle = Object.keys(CONTEST_FLAGS).find((name) => name in flags);
    if (idle) throw new Error(`--${idle} needs --karpenter DIR`);
    return undefined;
  }
  if (!/^[1-9]\d?$/.test(lanes))
    throw new Error(`--lanes must be from 1 to 99, not ${JSON.stringify(lanes)}`);
  const named = new Set(patterns?.flatMap(coursesLike) ?? COURSES);
  return {
    folder: await readKarpenterFolder(karpenter),
    courses: COURSES.filter((course) => named.has(course)),
    lanes: Number(lanes),
    out,
  };
}
