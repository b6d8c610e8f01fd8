import {
  type InstanceType,
  LABELS,
  messageOf,
  type NodeClaim,
  type Offering,
  withReservedOfferings,
} from "@joiner/apis";
import type { Cloud, NodeClass } from "@joiner/providers";
import { PriceBook, type PriceUses } from "../prices/price-book.ts";
import type { ReservationBook } from "../reservations/book.ts";
import { offeringLabelled } from "../reservations/offering.ts";
import type { ClusterState } from "../state/cluster-state.ts";
import { Listeners } from "../state/listeners.ts";
import { applyBlocks } from "./blocks.ts";
import type { Lessons } from "./lessons.ts";
import { Withdrawals } from "./withdrawals.ts";

export interface Purchase {
  instanceType: InstanceType;
  offering: Offering;
}

interface Listing {
  catalogRevision: number;
  /** As the catalog gave them. */
  listed: InstanceType[];
  lessonsRevision: number;
  reservationsRevision: number;
  current: InstanceType[];
  byName: Map<string, InstanceType>;
}

/** What each class can buy now: the cloud's catalog, corrected by the lessons. */
export class Offerings {
  /** Fires when the catalog, the lessons or the prices change. */
  readonly changes = new Listeners();
  readonly prices: PriceBook;
  readonly withdrawals: Withdrawals;
  /** Keyed by the cached object, so that an entry goes with each version of its class. */
  readonly #listings = new WeakMap<NodeClass, Listing>();
  readonly #cloud: Cloud;
  readonly #state: ClusterState;
  readonly #lessons: Lessons;
  readonly #reservations: ReservationBook;
  #lastError: string | undefined;

  constructor(
    cloud: Cloud,
    state: ClusterState,
    lessons: Lessons,
    reservations: ReservationBook,
    live: Pick<PriceUses, "options" | "optionChanges">,
  ) {
    this.prices = new PriceBook(this, { cloud, state, ...live });
    this.withdrawals = new Withdrawals(state, (claim) => this.purchaseOf(claim) !== undefined);
    this.#cloud = cloud;
    this.#state = state;
    this.#lessons = lessons;
    this.#reservations = reservations;
    reservations.changes.add(() => this.changes.emit());
    lessons.changes.add(() => this.changes.emit());
  }

  /** `loading` until the first refresh has ended. */
  get status(): { kind: "loaded" } | { kind: "loading" } | { kind: "failed"; error: string } {
    if (this.#cloud.catalog.revision > 0) return { kind: "loaded" };
    return this.#lastError === undefined ? { kind: "loading" } : { kind: "failed", error: this.#lastError };
  }

  async refresh(signal: AbortSignal): Promise<void> {
    try {
      await this.#cloud.catalog.refresh(signal);
      this.withdrawals.noteGoodRead();
    } catch (error) {
      this.withdrawals.noteFailedRead();
      this.#lastError = messageOf(error);
      throw error;
    } finally {
      this.changes.emit();
    }
  }

  /** The same array for as long as nothing in it changes. */
  forClass(nodeClass: NodeClass): InstanceType[] {
    return this.#listing(nodeClass).current;
  }

  /** What a claim's labels say that it is, if its class offers that. */
  purchaseOf(claim: NodeClaim): Purchase | undefined {
    const nodeClass = this.#state.classOf(claim);
    const labels = claim.metadata.labels ?? {};
    const size = labels[LABELS.instanceType] ?? "";
    const instanceType =
      nodeClass && (this.prices.sizeFor(claim, size) ?? this.#listing(nodeClass).byName.get(size));
    const offering = instanceType && offeringLabelled(instanceType, labels);
    return instanceType && offering && { instanceType, offering };
  }

  /** USD an hour that the claim's machine costs now, and that removing it would save. */
  priceOf(claim: NodeClaim): number | undefined {
    return this.prices.savingOf(claim) ?? this.purchaseOf(claim)?.offering.hourlyPrice;
  }

  #listing(nodeClass: NodeClass): Listing {
    const { catalog, nodeClasses } = this.#cloud;
    const lessons = this.#lessons;
    const known = this.#listings.get(nodeClass);
    const sameCatalog = known?.catalogRevision === catalog.revision;
    const reservationsRevision = this.#reservations.revision;
    if (
      sameCatalog &&
      known.lessonsRevision === lessons.revision &&
      known.reservationsRevision === reservationsRevision
    )
      return known;
    const listed = sameCatalog ? known.listed : catalog.instanceTypes(nodeClass);
    const hash = nodeClasses.hash(nodeClass);
    const current = withReservedOfferings(listed, this.#reservations.onSale(nodeClass)).map((type) => {
      const real = lessons.allocatableOf(hash, type.name);
      return applyBlocks(
        real ? { ...type, allocatable: { ...type.allocatable, ...real } } : type,
        lessons.blocks,
      );
    });
    const byName = new Map(current.map((type) => [type.name, type]));
    const listing = {
      catalogRevision: catalog.revision,
      listed,
      lessonsRevision: lessons.revision,
      reservationsRevision,
      current,
      byName,
    };
    this.#listings.set(nodeClass, listing);
    return listing;
  }
}
