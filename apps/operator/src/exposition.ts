import { setImmediate } from "node:timers/promises";
import type { Registry } from "prom-client";

/** Characters. */
const CHUNK = 256 * 1024;
const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\n": "\\n", '"': '\\"' };

interface Series {
  /** With the suffix of a histogram's or a summary's part. */
  metricName?: string;
  labels: Readonly<Partial<Record<string, string | number>>>;
  value: number;
}

const [IN_HELP, IN_LABELS] = [/[\\\n]/g, /[\\\n"]/g];

const escaped = (text: string, special: RegExp): string =>
  text.search(special) < 0 ? text : text.replace(special, (character) => ESCAPES[character] ?? character);

function lineOf(name: string, { metricName = name, labels, value }: Series): string {
  const pairs: string[] = [];
  for (const key in labels) pairs.push(`${key}="${escaped(String(labels[key]), IN_LABELS)}"`);
  const number = Math.abs(value) === Infinity ? `${value > 0 ? "+" : "-"}Inf` : value;
  return `${metricName}${pairs.length > 0 ? `{${pairs.join(",")}}` : ""} ${number}\n`;
}

/**
 * A registry in Prometheus's text format, piece by piece. Its own `metrics()` holds every series at once and gives
 * nothing else a turn, and a large cluster has 100,000 of them.
 */
export async function* exposition(registry: Registry): AsyncGenerator<string> {
  let chunk = "";
  for (const { name } of registry.getMetricsAsArray()) {
    const metric = await registry.getSingleMetric(name)?.get();
    if (!metric) continue;
    chunk += `# HELP ${name} ${escaped(metric.help, IN_HELP)}\n# TYPE ${name} ${metric.type}\n`;
    for (const series of metric.values) {
      chunk += lineOf(name, series);
      if (chunk.length < CHUNK) continue;
      yield chunk;
      chunk = "";
      await setImmediate();
    }
    chunk += "\n";
  }
  yield chunk;
}
