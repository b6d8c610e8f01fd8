export interface Timing {
  wallMs: number;
  /** Of all threads, the collector's and the compiler's included. Other processes disturb it less than `wallMs`. */
  cpuMs: number;
}

export function timed<T>(work: () => T): Timing & { result: T } {
  const [wall, cpu] = [performance.now(), process.cpuUsage()];
  const result = work();
  const { user, system } = process.cpuUsage(cpu);
  return { result, wallMs: performance.now() - wall, cpuMs: (user + system) / 1000 };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export function medianTiming(timings: readonly Timing[]): Timing {
  return {
    wallMs: median(timings.map(({ wallMs }) => wallMs)),
    cpuMs: median(timings.map(({ cpuMs }) => cpuMs)),
  };
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export const count = (value: number): string => Math.round(value).toLocaleString("en-US");
export const percent = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;
export const usd = (hourly: number): string => `$${hourly.toFixed(2)}`;
export const ms = (value: number): string => `${value < 10 ? value.toFixed(1) : count(value)} ms`;
export const inSeconds = (duration: number): string =>
  `${duration < 9950 ? (duration / 1000).toFixed(duration < 995 ? 2 : 1) : count(duration / 1000)} s`;
export const megabytes = (bytes: number): string => `${count(bytes / 1e6)} MB`;
export const wallAndCpu = ({ wallMs, cpuMs }: Timing): string => `${ms(wallMs)} (CPU ${ms(cpuMs)})`;

/** Prints a Markdown table that also lines up in a terminal. The first row's keys are the headings. */
export function printTable(title: string, rows: readonly Readonly<Record<string, string>>[]): void {
  const headings = Object.keys(rows[0] ?? {});
  const widths = headings.map((heading) =>
    Math.max(heading.length, ...rows.map((row) => row[heading]?.length ?? 0)),
  );
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join(" | ")} |`;
  const body = rows.map((row) => line(headings.map((heading) => row[heading] ?? "")));
  console.log(
    [`\n### ${title}\n`, line(headings), line(widths.map((width) => "-".repeat(width))), ...body].join("\n"),
  );
}
