import type { Kind, KubeObject } from "@joiner/apis";
import { Seats } from "../seats.ts";
import { unlessAborted } from "../waiting.ts";
import type { ListOptions } from "./client.ts";
import { KubeError } from "./errors.ts";
import { collectionPath, withQuery } from "./paths.ts";
import type { Transport } from "./transport.ts";
import { badReply, decodeObject, textAt, valueAt } from "./wire.ts";

const SCANS_AT_ONCE = 2;
/** A scan of fewer objects is over sooner than a quiet kind's cache would catch up. */
const CHEAP_SCAN = 1000;
/** The answer when the cache has not reached the version within a few seconds. */
const CACHE_IS_BEHIND = 504;

/**
 * Lists by field, as of now. For each, an API server whose etcd cannot report its progress reads the whole kind, and
 * fifty at once bring it down. So two go at a time, and the others ask its indexed cache for the present revision.
 */
export class FieldLists {
  readonly #transport: Transport;
  readonly #scans = new Seats(SCANS_AT_ONCE);
  /** By path: the read of the revision that has yet to be sent, which is therefore fresh for all who join it. */
  readonly #unsent = new Map<string, Promise<unknown>>();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  async list<T extends KubeObject>(
    kind: Kind<T>,
    options: ListOptions,
    scan: () => Promise<T[]>,
  ): Promise<T[]> {
    const cached = this.#scans.isFull ? await this.#fromCache(kind, options) : undefined;
    return cached ?? this.#scans.run(scan, options.signal);
  }

  async #fromCache<T extends KubeObject>(kind: Kind<T>, options: ListOptions): Promise<T[] | undefined> {
    const { namespace, labelSelector, fieldSelector, signal } = options;
    const collection = collectionPath(kind, namespace);
    const head = await unlessAborted(this.#head(kind, collection), signal);
    const resourceVersion = textAt(head, "metadata", "resourceVersion");
    if (!resourceVersion || Number(valueAt(head, "metadata", "remainingItemCount") ?? 0) < CHEAP_SCAN)
      return undefined;
    // With a limit, older API servers would go to etcd after all.
    const query = { labelSelector, fieldSelector, resourceVersion, resourceVersionMatch: "NotOlderThan" };
    try {
      const reply = await this.#transport.call(
        { method: "GET", kind, path: withQuery(collection, query), mayTimeOut: true },
        signal,
      );
      const items = valueAt(reply, "items");
      if (!Array.isArray(items)) throw badReply(`a list of ${kind.plural}`);
      return items.map((item: unknown) => decodeObject(kind, item));
    } catch (error) {
      if (error instanceof KubeError && error.status === CACHE_IS_BEHIND) return undefined;
      throw error;
    }
  }

  /** It is shared, so no one caller's signal ends it. Its deadline does, or the closing of the client. */
  #head(kind: Kind, collection: string): Promise<unknown> {
    const path = withQuery(collection, { limit: 1 });
    const head =
      this.#unsent.get(path) ??
      Promise.resolve().then(() => {
        this.#unsent.delete(path);
        return this.#transport.call({ method: "GET", kind, path }, new AbortController().signal);
      });
    this.#unsent.set(path, head);
    return head;
  }
}
