import { ensure, increment } from "../collections.ts";
import type { Effort } from "../packing/effort.ts";
import type { Problem } from "../problem/problem.ts";
import type { Demands, Shape } from "../problem/shape.ts";
import type { Machine, Site } from "../problem/sites.ts";
import { plus } from "../vector.ts";
import { type Cell, Cells } from "./cells.ts";
import { Host } from "./host.ts";
import { Ledger } from "./ledger.ts";
import type { Bundle, BundleIndex, Lot, Placement } from "./lots.ts";
import { type Board, Search, type Spot } from "./search.ts";
import { Tally } from "./tally.ts";
import { type Terms, termsOf } from "./terms.ts";

export interface Manner {
  /** See `Board.crowds`. */
  readonly crowds: boolean;
  readonly heedsPreferences: boolean;
  /** If given, it settles the choice among equal domains. */
  readonly dice?: Effort;
}

const PLAINLY: Manner = { crowds: false, heedsPreferences: false };

/**
 * Places pods one at a time, judging each as kube-scheduler will. A pod that needs a new node is given only
 * its domains, and is put in a lot for the packer.
 */
export class Draft implements Board {
  readonly problem: Problem;
  readonly ledger: Ledger;
  readonly cells: Cells;
  readonly hosts: readonly Host[];
  readonly bundles: BundleIndex = new Map();
  readonly crowds: boolean;
  /** What is left of each budget. */
  readonly funds: readonly number[];
  /** In the order in which they were accepted. */
  readonly placements: Placement[] = [];
  /** How many preferences were given up, over all pods. */
  compromises = 0;
  readonly #heedsPreferences: boolean;
  readonly #dice: Effort | undefined;
  readonly #lots: Lot[] = [];
  readonly #bundled: Bundle[] = [];
  readonly #zoneLoads = new Map<string | undefined, number>();

  constructor(
    problem: Problem,
    machines: readonly Machine[],
    { crowds, heedsPreferences, dice }: Manner = PLAINLY,
  ) {
    const { budgets, shop, openSites } = problem;
    this.problem = problem;
    this.crowds = crowds;
    this.#dice = dice;
    this.#heedsPreferences = heedsPreferences;
    this.funds = budgets.leftAfter(machines.map(({ offer }) => offer));
    this.cells = new Cells(shop, problem.affordableWith(this.funds));
    this.ledger = new Ledger(problem, machines);
    this.hosts = [...openSites, ...machines].map((site) => new Host(problem, site));
  }

  loadOf(cell: Cell): number {
    const load = this.#zoneLoads.get(cell.offers.members[0]?.offering.zone) ?? 0;
    // A further zone is a further node, so the dice lean toward those in use.
    return this.#dice ? this.#dice.random() + (load > 0 ? 0.75 : 0) : load;
  }

  /** Puts pods back where they were meant to go, as far as kube-scheduler would accept them there in some order. */
  keep(meant: readonly Placement[]): void {
    if (meant.length === 0) return;
    const wanted = new Set(meant.map(({ site }) => site));
    const hostOf = new Map<Site | undefined, Host>(
      this.hosts.filter(({ site }) => wanted.has(site)).map((host) => [host.site, host]),
    );
    const known = new Map<Shape, Terms>();
    const isBlocked = (placement: Placement): boolean => {
      const { shape, site } = placement;
      const host = hostOf.get(site);
      const terms = ensure(known, shape, () => termsOf(this.problem, shape, []));
      if (!host?.canTake(terms, true)) return false;
      if (terms.rules.length > 0 && !this.ledger.judge(shape, terms.rules)(host)) return true;
      host.take(terms);
      this.ledger.record(shape, host);
      this.placements.push(placement);
      return false;
    };
    for (
      let blocked = meant, before = Infinity;
      blocked.length < before;
      blocked = blocked.filter(isBlocked)
    ) {
      before = blocked.length;
    }
  }

  /** Places as many of the pods as it can, from the front, and tells how many. */
  place(shape: Shape, pods: readonly string[]): number {
    const wishes = this.#heedsPreferences ? shape.preferences : [];
    let met = wishes;
    let search = this.#search(shape, met);
    let lots = new Map<Cell, Lot>();
    for (const [done, pod] of pods.entries()) {
      let spot = search.next(pods.length - done);
      if (!spot && wishes.length > 0) {
        met = this.#mostThatCanBeMet(shape, wishes);
        search = this.#search(shape, met);
        lots = new Map();
        spot = search.next(pods.length - done);
      }
      if (!spot) return done;
      this.compromises += wishes.length - met.length;
      this.#settle({ pod, shape, site: undefined }, spot, search, lots);
    }
    return pods.length;
  }

  /** What waits for a new node. */
  lots(): Lot[] {
    const { shop } = this.problem;
    const bundled = this.#bundled.map(({ size, offers, alternatives, tally, placements }) => ({
      size,
      offers: shop.bestTier(offers, size)?.offers ?? offers,
      alternatives,
      uses: tally.uses,
      workload: placements[0]?.shape.workload,
      pinned: false,
      parcels: [placements],
    }));
    return [...this.#lots, ...bundled];
  }

  #search(shape: Shape, wishes: readonly Demands[]): Search {
    return new Search(this, termsOf(this.problem, shape, [...shape.floors, ...wishes]));
  }

  #mostThatCanBeMet(shape: Shape, wishes: readonly Demands[]): Demands[] {
    const met: Demands[] = [];
    for (const wish of wishes) if (this.#search(shape, [...met, wish]).next(1)) met.push(wish);
    return met;
  }

  #settle(placement: Placement, spot: Spot, search: Search, lots: Map<Cell, Lot>): void {
    const { shape } = placement;
    this.placements.push(placement);
    this.ledger.record(shape, spot.kind === "host" ? spot.host : spot.cell);
    if (spot.kind === "host") {
      spot.host.take(search.terms);
      placement.site = spot.host.site;
      return;
    }
    const { cell } = spot;
    const { uses } = search.onNewNodes;
    const pinned = search.terms.topologies.length > 0;
    if (pinned) increment(this.#zoneLoads, cell.offers.members[0]?.offering.zone);
    const anchors = shape.marks.filter((counter) => this.problem.anchors.has(counter));
    if (spot.kind === "cell" && anchors.length === 0) {
      const lot = ensure(lots, cell, () => {
        const made: Lot = {
          size: shape.size,
          offers: cell.best.offers,
          alternatives: shape.reach.offers,
          uses: uses.map(({ counter, takes, most }) => ({ group: counter.id, takes, most })),
          workload: shape.workload,
          pinned,
          parcels: [],
        };
        this.#lots.push(made);
        return made;
      });
      lot.parcels.push([placement]);
      return;
    }
    const bundle: Bundle =
      spot.kind === "bundle"
        ? spot.bundle
        : {
            size: [],
            offers: cell.offers,
            alternatives: shape.reach.offers,
            tally: new Tally(),
            placements: [],
          };
    if (spot.kind === "bundle") bundle.offers = spot.offers;
    else this.#bundled.push(bundle);
    for (const counter of anchors) {
      if (bundle.tally.count(counter) === 0) ensure(this.bundles, counter, () => []).push(bundle);
    }
    bundle.size = plus(bundle.size, shape.size);
    bundle.alternatives = this.problem.shop.and(bundle.alternatives, shape.reach.offers);
    bundle.tally.add(uses);
    bundle.placements.push(placement);
  }
}
