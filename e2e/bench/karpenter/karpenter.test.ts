import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseResources } from "@joiner/apis";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadSizes } from "../sizes.ts";
import { chartOf } from "./chart.ts";
import { coursesLike, problemFor } from "./courses.ts";
import { readContest } from "./flags.ts";
import { kwokInstanceTypes } from "./instance-types.ts";
import { keptIn } from "./kept.ts";
import { targetsOf } from "./report.ts";

const CRDS = ["nodepools.karpenter.sh", "nodeclaims.karpenter.sh", "kwoknodeclasses.karpenter.kwok.sh"];

async function folderWith(crds: string[]): Promise<string> {
  const dir = await mkdtemp(join(tmpdir(), "joiner-karpenter-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  await writeFile(join(dir, "karpenter"), "", { mode: 0o755 });
  const documents = crds.map((name) =>
    JSON.stringify({ apiVersion: "v1", kind: "CustomResourceDefinition", metadata: { name }, spec: {} }),
  );
  await writeFile(join(dir, "crds.yaml"), documents.join("\n---\n"));
  return dir;
}

describe("the flags", () => {
  it("choose cases by pattern, the smallest first", async () => {
    const contest = await readContest({ karpenter: await folderWith(CRDS), case: ["service/all/*"] });
    expect(contest?.courses.map(({ pods }) => pods)).toEqual([200, 2000, 20_000]);
  });

  it("say what a folder lacks, and which cases there are", async () => {
    const karpenter = await folderWith(CRDS.slice(1));
    await expect(readContest({ karpenter })).rejects.toThrow("add the CRDs nodepools.karpenter.sh");
    await expect(readContest({ karpenter: join(karpenter, "none") })).rejects.toThrow("is no program");
    await expect(readContest({ karpenter, case: ["service"] })).rejects.toThrow("service/all/200");
    await expect(readContest({ lanes: "2" })).rejects.toThrow("--lanes needs --karpenter");
  });
});

it("leaves Karpenter the same room and prices, once its provider has kept back its share", async () => {
  const { types } = problemFor(coursesLike("service/all/200")[0], await loadSizes(undefined), 1);
  const type = types.find(({ name }) => name === "Standard_D4s_v5");
  const [{ resources, offerings }] = kwokInstanceTypes([type]);
  const { cpu, memory, pods } = parseResources(resources);
  expect(type.allocatable).toMatchObject({ cpu: cpu - 100, memory: memory - 10 * 2 ** 20, pods });
  expect(offerings.map(({ Price }) => Price)).toEqual([0.192, 0.192, 0.192]);
});

it("races once for a file, and refuses figures of other terms", async () => {
  const file = join(await folderWith([]), "figures.json");
  const [bill, times] = [
    { hourlyCost: 2, nodes: 1 },
    { buyingMs: 1, solveMs: 1, lastClaimMs: 1, allRunningMs: 1 },
  ];
  const usage = { upCpuMs: 1, cpuMs: 1, peakBytes: 1 };
  const figures = { ...times, ...usage, full: bill, half: bill, shared: false, evictions: 0, errors: 0 };
  const never = () => Promise.reject(new Error("raced again"));
  await keptIn(file, "a", async () => figures);
  expect(await keptIn(file, "a", never)).toEqual(figures);
  await expect(keptIn(file, "b", never)).rejects.toThrow("Remove it, or name another --out");
  await writeFile(file, "{");
  await expect(keptIn(file, "a", never)).rejects.toThrow("Remove it, or name another --out");
});

describe("the report", () => {
  const finish = (full: number, half: number, solveMs = 1, peakBytes = 1) => ({
    full: { hourlyCost: full },
    half: { hourlyCost: half },
    solveMs,
    peakBytes,
    restMs: 1,
  });
  const result = {
    course: coursesLike("service/all/20000")[0],
    karpenter: finish(100, 50, 49_000, 2e9),
    steered: finish(60, 50, 1000, 5e8),
    unsteered: finish(90, 51),
  };

  it("names each target that is missed, and takes an equal bill for no loss", () => {
    const missed = targetsOf([result]).filter(({ met }) => !met);
    expect(missed.map(({ figure }) => figure)).toEqual([
      "49 times",
      "−10.0%",
      "+0.0%",
      "1 of 1; service/all/20000 +2.0%",
      "+2.0%",
    ]);
  });

  it("leaves a case out of the median while Karpenter's bill is still falling, and says so", () => {
    const unfinished = { ...result, karpenter: { ...result.karpenter, restMs: undefined } };
    const after = targetsOf([unfinished]).filter(
      ({ measure }) => measure.startsWith("Joiner: ") && measure.includes("half"),
    );
    expect(after.map(({ figure }) => figure)).toEqual(["0 of 1; Karpenter not at rest in service/all/20000"]);
  });

  it("draws each bill to one scale", () => {
    const widths = [...chartOf([result]).matchAll(/width="([\d.]+)" height="10"/g)].map(([, width]) =>
      Number(width),
    );
    const [most = 0, ...others] = widths.slice(2);
    expect(others.map((width) => Math.round((40 * width) / most))).toEqual([10, 0, 2]);
  });
});
