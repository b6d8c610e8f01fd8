import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { z } from "zod";
import { type Finish, finish } from "./race.ts";

const kept = finish.extend({ terms: z.string() });

/** The figures in the file, or else those of a new race, which are written there. `terms` must be the same for both. */
export async function keptIn(file: string, terms: string, race: () => Promise<Finish>): Promise<Finish> {
  if (!existsSync(file)) {
    const figures = await race();
    await writeFile(file, JSON.stringify({ terms, ...figures }, undefined, 2));
    return figures;
  }
  const earlier = kept.safeParse(
    await readFile(file, "utf8")
      .then(JSON.parse)
      .catch(() => undefined),
  ).data;
  if (earlier?.terms !== terms)
    throw new Error(
      `${file} holds no figures for this Karpenter, catalog and --quick. Remove it, or name another --out`,
    );
  console.error(`Not run again: ${file} has figures of ${(await stat(file)).mtime.toISOString()}`);
  return finish.parse(earlier);
}
