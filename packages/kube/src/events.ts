import {
  defineKind,
  formatTimestamp,
  type Kind,
  type KubeObject,
  keyOf,
  messageOf,
  minutes,
  type Reason,
  type Runtime,
  seconds,
} from "@joiner/apis";
import type { KubeClient } from "./client/client.ts";
import { KubeError } from "./client/errors.ts";
import { RateLimiter } from "./rate-limiter.ts";
import { type Backoff, backoffDelay, pause, Wakeup } from "./waiting.ts";

export interface EventRecorderOptions {
  runtime: Runtime;
  /** What `kubectl describe` shows under "From". */
  source: string;
}

interface KubeEvent extends KubeObject {
  involvedObject: { apiVersion: string; kind: string; name: string; namespace?: string; uid?: string };
  type: Reason["severity"];
  reason: string;
  message: string;
  source: { component: string };
  reportingComponent: string;
  firstTimestamp: string;
  lastTimestamp: string;
  count: number;
}

/** One thing said about one object, however often. */
interface Series {
  readonly subject: string;
  readonly identity: string;
  readonly event: KubeEvent;
  publishedAt: number;
}

const EVENT = defineKind<KubeEvent>("v1", "Event", "events", "Namespaced");
const REPEAT_AFTER = minutes(2);
/** After this the server has forgotten an event, and there is no count left to raise. */
const SERVER_KEEPS = minutes(60);
const MAX_REMEMBERED = 20_000;
const MAX_QUEUED_OF_A_KIND = 5000;
const MAX_MESSAGE_LENGTH = 1024;
const EVENTS_PER_SECOND = 20;
const EVENT_BURST = 100;
const MAX_ATTEMPTS = 4;
const RETRY: Backoff = { base: seconds(1), max: seconds(10) };

function subjectOf({ kind }: Kind, object: KubeObject): string {
  return `${kind}\n${object.metadata.uid ?? keyOf(object)}`;
}

/** Writes events in the background, one at a time. Kinds take turns, so that pods do not crowd out nodes. */
export class EventRecorder {
  readonly #client: Pick<KubeClient, "create" | "patch">;
  readonly #runtime: Runtime;
  readonly #source: string;
  readonly #limiter: RateLimiter;
  readonly #wakeup = new Wakeup();
  /** Least recently published first. */
  readonly #series = new Map<string, Series>();
  readonly #bySubject = new Map<string, Set<Series>>();
  /** By kind, in the order of their turns. */
  readonly #queues = new Map<string, Set<Series>>();
  #dropped = 0;

  constructor(client: Pick<KubeClient, "create" | "patch">, { runtime, source }: EventRecorderOptions) {
    this.#client = client;
    this.#runtime = runtime;
    this.#source = source;
    this.#limiter = new RateLimiter(runtime.clock, EVENTS_PER_SECOND, EVENT_BURST);
  }

  /** Queues an event. A repeat is dropped for two minutes, and after that raises the first one's count. */
  publish<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>, reason: Reason): void {
    const now = this.#runtime.clock.now();
    const message = reason.message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
    const subject = subjectOf(kind, object);
    const identity = [subject, reason.id, message].join("\n");
    const known = this.#series.get(identity);
    if (known && now - known.publishedAt < REPEAT_AFTER) return;
    const queue = this.#queues.get(kind.kind) ?? new Set<Series>();
    if (queue.size >= MAX_QUEUED_OF_A_KIND) {
      this.#dropped++;
      return;
    }
    const series = known ?? {
      subject,
      identity,
      event: this.#draft(kind, object, { ...reason, message }),
      publishedAt: now,
    };
    series.publishedAt = now;
    series.event.count++;
    series.event.lastTimestamp = formatTimestamp(now);
    this.#remember(series);
    this.#queues.set(kind.kind, queue.add(series));
    this.#wakeup.notify();
  }

  /** Frees what is remembered of an object that has gone. Its queued events are still sent. */
  forget<T extends KubeObject>(kind: Kind<T>, object: NoInfer<T>): void {
    for (const series of this.#bySubject.get(subjectOf(kind, object)) ?? []) this.#drop(series);
  }

  /** Sends events until the signal aborts. Those still queued then are lost. */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const series = this.#next();
      if (series) {
        await this.#send(series, signal);
        continue;
      }
      if (this.#dropped > 0) {
        this.#runtime.logger.warn(
          { dropped: this.#dropped },
          "events came faster than they could be written",
        );
        this.#dropped = 0;
      }
      await this.#wakeup.wait(signal);
    }
  }

  #remember(series: Series): void {
    this.#series.delete(series.identity);
    this.#series.set(series.identity, series);
    this.#bySubject.set(
      series.subject,
      (this.#bySubject.get(series.subject) ?? new Set<Series>()).add(series),
    );
    for (const oldest of this.#series.values()) {
      if (this.#series.size <= MAX_REMEMBERED && series.publishedAt - oldest.publishedAt < SERVER_KEEPS)
        return;
      this.#drop(oldest);
    }
  }

  #drop(series: Series): void {
    const siblings = this.#bySubject.get(series.subject);
    if (!siblings?.delete(series)) return;
    this.#series.delete(series.identity);
    if (siblings.size === 0) this.#bySubject.delete(series.subject);
  }

  #next(): Series | undefined {
    const [turn] = this.#queues;
    if (!turn) return undefined;
    const [kind, queue] = turn;
    const [series] = queue;
    if (series) queue.delete(series);
    this.#queues.delete(kind);
    if (queue.size > 0) this.#queues.set(kind, queue);
    return series;
  }

  #draft(kind: Kind, { metadata: { name, namespace, uid } }: KubeObject, reason: Reason): KubeEvent {
    const { clock, random } = this.#runtime;
    const now = clock.now();
    const suffix = [now, random() * 2 ** 40].map((part) => Math.floor(part).toString(16)).join("");
    return {
      // Events about cluster-scoped objects live in the default namespace.
      metadata: {
        name: `${name.slice(0, 200).replace(/[.-]+$/, "")}.${suffix}`,
        namespace: namespace ?? "default",
      },
      involvedObject: { apiVersion: kind.apiVersion, kind: kind.kind, name, namespace, uid },
      type: reason.severity,
      reason: reason.id,
      message: reason.message,
      source: { component: this.#source },
      reportingComponent: this.#source,
      firstTimestamp: formatTimestamp(now),
      lastTimestamp: formatTimestamp(now),
      count: 0,
    };
  }

  async #send(series: Series, signal: AbortSignal): Promise<void> {
    const { event } = series;
    const { clock, logger, random } = this.#runtime;
    for (let attempt = 1; !signal.aborted; attempt++) {
      try {
        await this.#limiter.take(signal);
        await this.#write(event, signal);
        return;
      } catch (error) {
        if (signal.aborted) return;
        const status = error instanceof KubeError ? error.status : 0;
        // An earlier attempt got through after all, or the namespace is going or gone.
        if (status === 409 || status === 404 || messageOf(error).includes("is being terminated")) return;
        const transient = status === 0 || status === 429 || status >= 500;
        if (!transient || attempt === MAX_ATTEMPTS) {
          // Once the server is back, the next repeat need not wait.
          if (transient) this.#drop(series);
          logger.warn({ reason: event.reason, error: messageOf(error) }, "cannot write an event");
          return;
        }
        await pause(clock, backoffDelay(RETRY, attempt, random), signal);
      }
    }
  }

  async #write(event: KubeEvent, signal: AbortSignal): Promise<void> {
    const { count, lastTimestamp } = event;
    // The server forgets an event after an hour.
    if (count > 1 && (await this.#client.patch(EVENT, keyOf(event), { count, lastTimestamp }, { signal })))
      return;
    await this.#client.create(EVENT, event, { signal });
  }
}
