import { setImmediate } from "node:timers/promises";
import type { Duration, Resources } from "@joiner/apis";
import { Counter, Gauge, type GaugeConfiguration, Histogram, type Registry, Summary } from "prom-client";
import type { Deps } from "../deps.ts";

export type LabelValues<L extends string> = Readonly<Record<L, string>>;
export type Row<L extends string> = readonly [labels: LabelValues<L>, value: number];

const steps = (from: number, to: number, by: number): number[] =>
  Array.from({ length: (to - from) / by + 1 }, (_, index) => from + index * by);

/** Karpenter's usual bounds, which an alert may name as `le`, and two more for long drains. */
export const BUCKETS = [
  ...[
    5,
    10,
    25,
    ...steps(50, 500, 50),
    ...steps(600, 1000, 100),
    ...steps(1250, 2000, 250),
    ...steps(2500, 5000, 500),
  ].map((milliseconds) => milliseconds / 1000),
  ...steps(6, 10, 1),
  ...steps(15, 30, 5),
  ...steps(40, 60, 10),
  120,
  ...steps(150, 600, 150),
  1200,
  3600,
];
const QUANTILES = [0, 0.5, 0.9, 0.99, 1];
const LIFETIME_BUCKETS = [0.25, 1, 4, 12, 24, 72, 168, 360, 720].map((hours) => hours * 3600);

/** Resources as Karpenter labels and counts them: `ephemeral_storage`, and CPU in cores. */
export function resourceRows<L extends string>(
  labels: LabelValues<L>,
  resources: Resources,
): Row<L | "resource_type">[] {
  return Object.entries(resources).map(([name, amount]) => [
    { ...labels, resource_type: name.replaceAll("-", "_") },
    name === "cpu" ? amount / 1000 : amount,
  ]);
}

type Rows<L extends string> = () => Iterable<Row<L>> | Promise<Iterable<Row<L>>>;

const ROWS_BETWEEN_YIELDS = 250;

/** A plain gauge would keep each series between scrapes, and would read them all without a pause. */
class ReadGauge extends Gauge {
  readonly #rows: Rows<string>;

  constructor(configuration: GaugeConfiguration<string>, rows: Rows<string>) {
    super(configuration);
    this.#rows = rows;
  }

  override async get(): ReturnType<Gauge["get"]> {
    const values: { labels: LabelValues<string>; value: number }[] = [];
    for (const [labels, value] of await this.#rows())
      if (values.push({ labels, value }) % ROWS_BETWEEN_YIELDS === 0) await setImmediate();
    return { ...(await super.get()), values };
  }
}

/** Makes metrics whose series go when their object does. */
export class Instruments {
  readonly #registers: Registry[];
  readonly #state: Deps["state"];

  constructor({ metrics, state }: Pick<Deps, "metrics" | "state">) {
    this.#registers = [metrics];
    this.#state = state;
  }

  /** Read from the cache at each scrape. Many rows are best made lazily, from a copy of the list of their objects. */
  gauge<L extends string>(name: string, help: string, labelNames: readonly L[], rows: Rows<L>): void {
    const gauge = new ReadGauge({ name, help, labelNames, registers: [] }, rows);
    for (const registry of this.#registers) registry.registerMetric(gauge);
  }

  counter<L extends string>(
    name: string,
    help: string,
    labelNames: readonly L[],
  ): (labels: LabelValues<L>, by?: number) => void {
    const { note, collect } = this.#byPool((labels) => counter.remove(labels));
    const counter: Counter = new Counter({ name, help, labelNames, registers: this.#registers, collect });
    return (labels, by = 1) => counter.inc(note(labels), by);
  }

  /** In seconds. `lifetime` is a histogram for times of up to a month. */
  timer<L extends string>(
    type: "histogram" | "lifetime" | "summary",
    name: string,
    help: string,
    labelNames: readonly L[],
  ): (labels: LabelValues<L>, duration: Duration) => void {
    const { note, collect } = this.#byPool((labels) => timer.remove(labels));
    const shared = { name, help, labelNames, registers: this.#registers, collect };
    const timer: Histogram | Summary =
      type === "summary"
        ? new Summary({ ...shared, percentiles: QUANTILES, maxAgeSeconds: 600, ageBuckets: 5 })
        : new Histogram({ ...shared, buckets: type === "lifetime" ? LIFETIME_BUCKETS : BUCKETS });
    return (labels, duration) => timer.observe(note(labels), Math.max(0, duration) / 1000);
  }

  /** Remembers a metric's series by pool, to drop them once the pool and its last claim have gone. */
  #byPool(remove: (labels: LabelValues<string>) => void): {
    note: (labels: LabelValues<string>) => LabelValues<string>;
    collect: () => void;
  } {
    const { pools, claims } = this.#state;
    const series = new Map<string, LabelValues<string>>();
    return {
      note(labels) {
        if (labels.nodepool) series.set(JSON.stringify(labels), labels);
        return labels;
      },
      collect() {
        for (const [key, labels] of series) {
          const { nodepool = "" } = labels;
          if (pools.get(nodepool) || claims.byIndex("pool", nodepool).length > 0) continue;
          remove(labels);
          series.delete(key);
        }
      },
    };
  }
}
