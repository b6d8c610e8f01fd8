import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { type Duration, minutes } from "@joiner/apis";
import { build } from "esbuild";
import { z } from "zod";
import { MALLOC_ENV, NODE_FLAGS } from "../../../apps/operator/image/memory.ts";
import { bundle } from "../../../release/bundle.ts";
import { readPackage } from "../../../release/workspace.ts";
import type { Environment, LogLine } from "../../support/operator.ts";
import { until } from "../../support/until.ts";
import type { Timing } from "../figures.ts";
import { type Usage, usageOf } from "../usage.ts";

const timing = z.object({ wallMs: z.number(), cpuMs: z.number() });
const heap = z.object({ bytes: z.number(), entries: z.number() });
const logLine = z.record(z.string(), z.unknown());

export interface Vitals extends Usage {
  /** Other processes lengthen its `wallMs`, but not its `cpuMs`. */
  stall: Timing;
}

/** `entries` are those of all Maps and Sets. */
export type Heap = z.output<typeof heap>;

/** The operator as its image runs it, bundled and with the default lease, and with a probe in it. Linux only. */
export class MeasuredOperator implements AsyncDisposable {
  readonly #child: ChildProcess;
  readonly #log: LogLine[];
  readonly #stack: AsyncDisposableStack;
  readonly #ended = new AbortController();
  #metricsPort: unknown;

  private constructor(child: ChildProcess, log: LogLine[], stack: AsyncDisposableStack) {
    this.#child = child;
    this.#log = log;
    this.#stack = stack;
    const closed = once(child, "close").then(() => this.#ended.abort(this.#endedError()));
    stack.defer(async () => {
      // It then gives up its Lease, and writes its profile.
      child.kill("SIGTERM");
      await closed;
    });
    if (!child.stdout || !child.stderr) throw new Error("The operator has no output");
    createInterface({ input: child.stderr }).on("line", (message) => log.push({ level: "error", message }));
    createInterface({ input: child.stdout }).on("line", (text) => {
      const line = logLine.parse(JSON.parse(text));
      this.#metricsPort ??= line.metricsPort;
      log.push(line);
    });
  }

  /** `NODE_OPTIONS` is passed on, for profiling. */
  static async start(env: Environment, log: LogLine[]): Promise<MeasuredOperator> {
    await using stack = new AsyncDisposableStack();
    const dir = await mkdtemp(join(tmpdir(), "joiner-bundle-"));
    stack.defer(() => rm(dir, { recursive: true, force: true }));
    await bundle(readPackage("apps/operator"), dir);
    // Node's own way to run TypeScript would add its compiler to the memory that is measured.
    const probe = join(dir, "probe.js");
    const entryPoints = [fileURLToPath(new URL("probe.ts", import.meta.url))];
    await build({ entryPoints, outfile: probe, bundle: true, format: "esm", platform: "node" });
    const child = spawn(process.execPath, [...NODE_FLAGS, `--import=${probe}`, join(dir, "main.js")], {
      env: {
        NODE_OPTIONS: process.env.NODE_OPTIONS,
        ...MALLOC_ENV,
        ...env,
        LEADER_ELECTION_LEASE_DURATION: undefined,
      },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      // Linux shares CPU by session, and the benchmark's own work must not take the operator's. It ends with the channel.
      detached: true,
    });
    return new MeasuredOperator(child, log, stack.move());
  }

  async untilLeading(): Promise<void> {
    const from = this.#log.length;
    const leads = (): boolean => this.#log.slice(from).some(({ message }) => message === "started");
    await until("the operator leads", () => this.#ended.signal.aborted || leads(), { limit: minutes(10) });
    this.#ended.signal.throwIfAborted();
  }

  /** Gives its session about nine times another's share of the CPU. That needs CAP_SYS_NICE. */
  async raisePriority(): Promise<void> {
    await writeFile(`/proc/${String(this.#child.pid)}/autogroup`, "-10");
  }

  /** The stall is the longest since the last call. */
  async vitals(): Promise<Vitals> {
    const stall = timing.parse(await this.#ask("stall"));
    return { ...(await usageOf(Number(this.#child.pid))), stall };
  }

  /** Collects garbage in both threads, which stalls them and changes the resident size. */
  async liveHeaps(): Promise<{ main: Heap; solver: Heap }> {
    return z.object({ main: heap, solver: heap }).parse(await this.#ask("heaps"));
  }

  /** Fetches the metrics at intervals, as Prometheus would, until the result is disposed of. */
  scrapeEvery(interval: Duration): AsyncDisposable & { longest: { bytes: number; ms: number } } {
    const stop = new AbortController();
    const longest = { bytes: 0, ms: 0 };
    const scraping = (async (): Promise<void> => {
      while (!stop.signal.aborted) {
        const began = performance.now();
        const reply = await fetch(`http://127.0.0.1:${String(this.#metricsPort)}/metrics`);
        if (!reply.ok) throw new Error(`A scrape failed: ${await reply.text()}`);
        longest.bytes = Math.max(longest.bytes, (await reply.arrayBuffer()).byteLength);
        longest.ms = Math.max(longest.ms, performance.now() - began);
        await setTimeout(interval, undefined, { signal: stop.signal }).catch(() => {});
      }
    })();
    // A failure is thrown on disposal.
    scraping.catch(() => {});
    return {
      longest,
      [Symbol.asyncDispose]: () => {
        stop.abort();
        return scraping;
      },
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#stack.disposeAsync();
  }

  async #ask(question: "stall" | "heaps"): Promise<unknown> {
    const { signal } = this.#ended;
    signal.throwIfAborted();
    this.#child.send(question);
    const message: unknown[] = await once(this.#child, "message", { signal });
    return message[0];
  }

  #endedError(): Error {
    const last = this.#log.slice(-5).map((line) => JSON.stringify(line));
    return new Error(`The operator has ended:\n${last.join("\n")}`);
  }
}
