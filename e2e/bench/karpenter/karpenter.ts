import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { defineKind, parseDuration } from "@joiner/apis";
import { z } from "zod";
import { freePort } from "../../support/free-port.ts";
import type { Manifest } from "../../support/manifests.ts";
import type { LogLine } from "../../support/operator.ts";
import type { World } from "../../support/world.ts";
import { sum } from "../figures.ts";
import { usageOf } from "../usage.ts";
import type { Contender } from "./contender.ts";
import type { KarpenterFolder } from "./folder.ts";
import { kwokInstanceTypes } from "./instance-types.ts";
import { finishedSearchesAt, solveTimeAt } from "./metrics.ts";

const crds = defineKind<Manifest>(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  "customresourcedefinitions",
  "Cluster",
);

/** Its Nodes appear after as long as the emulator takes to make and boot a VM. */
const NODE_CLASS: Manifest = {
  apiVersion: "karpenter.kwok.sh/v1alpha1",
  kind: "KWOKNodeClass",
  metadata: { name: "default" },
  spec: { nodeRegistrationDelay: "4s" },
};

/** Every core for its scheduler, no client limit in its way, and no work that the race does not need. */
const BEST_SETTINGS = {
  CPU_REQUESTS: String(1000 * availableParallelism()),
  KUBE_CLIENT_QPS: "1000",
  KUBE_CLIENT_BURST: "2000",
  PREFERENCE_POLICY: "Ignore",
  DISABLE_LEADER_ELECTION: "true",
  DISABLE_CLUSTER_STATE_OBSERVABILITY: "true",
};

/** It times each pass twice into one histogram: as a whole, and the solver within it. */
const TIMINGS_A_PASS = 2;

export function karpenter(name: string, { program, definitions }: KarpenterFolder): Contender {
  return {
    name,
    async prepare(world) {
      for (const definition of definitions) await install(world, definition);
      return NODE_CLASS;
    },
    async start(world, { types }) {
      const { sandbox, log } = world;
      const file = join(sandbox.dir, "instance-types.json");
      await writeFile(file, JSON.stringify(kwokInstanceTypes(types)));
      const port = await freePort();
      // Linux shares the CPU by session, and Joiner has its own too. `setpriv` ends it if this process dies.
      const child = spawn("setpriv", ["--pdeathsig=KILL", program], {
        detached: true,
        env: {
          PATH: process.env.PATH,
          ...BEST_SETTINGS,
          KUBECONFIG: sandbox.kubeconfig,
          INSTANCE_TYPES_FILE_PATH: file,
          METRICS_PORT: String(port),
          HEALTH_PROBE_PORT: "0",
        },
        stdio: ["ignore", "pipe", "pipe"],
      });
      await once(child, "spawn");
      const exited = once(child, "close");
      for (const input of [child.stdout, child.stderr])
        createInterface({ input }).on("line", (line) => log.push(parseLine(line)));
      const stopAdopting = world.nodes.onChange((node, previous) => {
        if (node && !previous) sandbox.nodes.adopt(node);
      });
      return {
        usage: () => usageOf(Number(child.pid)),
        buyingTime: () =>
          sum(
            log
              .filter(({ message }) => message === "found provisionable pod(s)")
              .map(({ duration }) => parseDuration(String(duration)) ?? Number.NaN),
          ),
        solveTime: async () => (await solveTimeAt(port)) / TIMINGS_A_PASS,
        // Single nodes are the last thing that a search tries.
        searches: () => finishedSearchesAt(port, "single"),
        async [Symbol.asyncDispose]() {
          stopAdopting();
          child.kill("SIGKILL");
          await exited;
        },
      };
    },
  };
}

/** Replaces Joiner's definition of the same kind. */
async function install({ kube, call }: World, definition: Manifest): Promise<void> {
  const { name } = definition.metadata;
  const replace = [{ op: "replace", path: "/spec", value: definition.spec }];
  if (!(await kube.patch(crds, name, replace, { type: "json", ...call })))
    await kube.create(crds, definition, call);
}

function parseLine(line: string): LogLine {
  try {
    const fields = z.record(z.string(), z.unknown()).parse(JSON.parse(line));
    return { ...fields, level: String(fields.level).toLowerCase() };
  } catch {
    return { level: "error", message: line };
  }
}
