import { LABELS, type Reason, type Taint } from "@joiner/apis";
import { classReaches, withClasses } from "../classes/selection.ts";
import { ensure, increment, interleave } from "../collections.ts";
import type { SolveOptions } from "../input.ts";
import type { Offer } from "../market/market.ts";
import type { Pool } from "../market/pool.ts";
import { affords } from "../packing/model.ts";
import { requiredRule } from "../pods/node-rules.ts";
import type { Cluster } from "../snapshot/cluster.ts";
import { zoneOfNode } from "../snapshot/fleet.ts";
import { compareSizes, fits, smallestOf, type Vector } from "../vector.ts";
import { Budgets } from "./budgets.ts";
import { Census } from "./census.ts";
import { Dimensions } from "./dimensions.ts";
import { meetsMinValues } from "./min-values.ts";
import { type Reach, Reaches } from "./reach.ts";
import { addRules, preferencesOf } from "./rules.ts";
import { type Counter, countersOf, type Demands, type Shape } from "./shape.ts";
import { type OfferSet, Shop } from "./shop.ts";
import { daemonCharger, type ExistingSite, existingSites, type Machine } from "./sites.ts";
import { OUTSIDE } from "./topology.ts";
import { type Applicant, waitingPods, wishesOf } from "./waiting.ts";

function isSoft({ effect }: Taint): boolean {
  return effect === "PreferNoSchedule";
}

function isInStock({ offering, chassis }: Offer): boolean {
  return offering.available && !chassis.shortOf;
}

export type ZoneCounts = Map<string | undefined, number>;

/** What many small problems about one snapshot settle in advance, and share. */
export interface Frame {
  readonly dimensions: Dimensions;
  /** That of an earlier problem with these dimensions and the same market. */
  readonly shop: Shop | undefined;
  readonly sells: (offer: Offer) => boolean;
  /** The share of the usual work to spend on packing. */
  readonly care: number;
  /** Spares each problem the counting; see `Problem.replicasByZone`. */
  readonly replicasByZone: (workload: string) => ZoneCounts;
}

/** A snapshot and options, compiled to the shapes, rules and offers that the search works on. */
export class Problem {
  readonly cluster: Cluster;
  readonly options: SolveOptions;
  readonly dimensions: Dimensions;
  readonly care: number;
  readonly shop: Shop;
  readonly reaches: Reaches;
  readonly census: Census;
  readonly budgets: Budgets;
  readonly sites: readonly ExistingSite[];
  /** Those that may have room for a waiting pod, from each zone in turn. */
  readonly openSites: readonly ExistingSite[];
  /** In the order in which they choose their places. */
  readonly shapes: readonly Shape[];
  readonly refused: readonly { pod: string; reason: Reason }[];
  /** Available, large enough for its DaemonSets, and sold by the frame. */
  readonly forSale: OfferSet;
  /** The offers that are in a zone. */
  readonly zonal: OfferSet;
  /** The counters whose pods other pods want to share a node with. */
  readonly anchors = new Set<Counter>();
  readonly #frame: Frame | undefined;
  readonly #without = new Map<string, OfferSet>();
  readonly #affordable = new Map<string, OfferSet>();
  #obtainable: OfferSet | undefined;

  constructor(cluster: Cluster, options: SolveOptions, frame?: Frame) {
    this.cluster = cluster;
    this.options = options;
    const moving = new Set(options.moving);
    const { applicants, refused, storage } = waitingPods(cluster, moving, options);
    this.refused = refused;
    this.#frame = frame;
    this.care = frame?.care ?? 1;
    const dimensions = frame?.dimensions ?? new Dimensions(applicants);
    this.dimensions = dimensions;
    const charge = daemonCharger(dimensions, storage, cluster.daemons);
    this.shop =
      frame?.shop ??
      new Shop(
        cluster.market(wishesOf(cluster, applicants)),
        ({ type, pool, daemons }) =>
          charge(
            dimensions.roomOf(type.allocatable, pool.headroom, (driver) => type.volumeLimits?.[driver]),
            daemons,
          ),
        cluster.fleet.sizes,
        options.nodeCost ?? 0,
        options.advice,
      );
    const { shop } = this;
    this.forSale = shop.where(shop.all, (offer) => isInStock(offer) && (frame?.sells(offer) ?? true));
    this.zonal = shop.where(shop.all, ({ offering }) => offering.zonal);
    this.reaches = new Reaches(shop);
    const vacated = new Set([...moving].flatMap((key) => cluster.pods.bound.get(key)?.nodeName ?? []));
    this.budgets = new Budgets(shop.market, cluster.pools, cluster.fleet, options, vacated);
    this.sites = existingSites(cluster, dimensions, storage, vacated);

    const reachOfClass = classReaches(cluster, shop, this.reaches);
    const shapes = withClasses(applicants, cluster, options).map((applicant) =>
      this.#shapeOf(applicant, reachOfClass(applicant.computeClass)),
    );
    const smallest = smallestOf(shapes, dimensions.resources.length);
    const zones = cluster.fleet.column(LABELS.zone);
    const open = this.sites.filter(({ takesPods, room }) => takesPods && fits(smallest, room));
    this.openSites = interleave(Map.groupBy(open, ({ index }) => zones[index]).values());
    this.census = new Census({ cluster, shop, sites: this.sites, shapes, moving });
    addRules(this, shapes);
    for (const shape of shapes) {
      shape.reach = this.reaches.all(
        shape.reach,
        this.reaches.buying(this.flexibleFor(shape.reach.offers, shape.size)),
      );
    }
    for (const shape of shapes) shape.preferences.push(...preferencesOf(this, shape));
    this.#avoidSoftTaints(shapes);
    this.#leadFollowers(shapes);
    this.shapes = this.#inChoosingOrder(shapes);
  }

  /** A workload's running pods that stay where they are. The caller may change the result. */
  replicasByZone(workload: string): ZoneCounts {
    if (this.#frame) return this.#frame.replicasByZone(workload);
    const counts: ZoneCounts = new Map();
    for (const pod of this.cluster.pods.byWorkload.get(workload)) {
      const node = this.census.siteOf(pod)?.node;
      if (node && !node.leaving) increment(counts, zoneOfNode(node));
    }
    return counts;
  }

  machineOf(offer: Offer): Machine {
    return { offer, room: this.shop.room(offer), daemons: offer.chassis.daemons, attached: undefined };
  }

  /** The offers for sale that what is left of the budgets can pay for. */
  affordableWith(left: readonly number[]): OfferSet {
    const { shop, forSale, budgets } = this;
    if (left.length === 0) return forSale;
    return ensure(this.#affordable, left.join(), () =>
      shop.where(forSale, (offer) => affords(left, budgets.drawsOf(offer))),
    );
  }

  /**
   * Decides the domains that a spread counts without a node there. It is the same for all drafts and frames, or else
   * the next plan would refuse what this one placed.
   */
  obtainable(): OfferSet {
    if (this.#obtainable) return this.#obtainable;
    const { shop, budgets } = this;
    const funds = budgets.leftAfter([]);
    this.#obtainable = shop.where(
      shop.all,
      (offer) => isInStock(offer) && affords(funds, budgets.drawsOf(offer)),
    );
    return this.#obtainable;
  }

  /** Whether a node of the pool must keep its `minValues` whatever it costs. */
  isStrict({ minValues }: Pool): boolean {
    return minValues.length > 0 && this.options.minValuesPolicy !== "BestEffort";
  }

  /** The offers of the pools whose `minValues` holds for a load that could go on any of the alternatives. */
  flexibleFor(alternatives: OfferSet, load: Vector): OfferSet {
    const { shop } = this;
    const closed = this.cluster.pools.filter(
      (pool) => this.isStrict(pool) && !meetsMinValues(shop, pool, alternatives, load),
    );
    if (closed.length === 0) return shop.all;
    return ensure(this.#without, closed.map(({ name }) => name).join(), () =>
      shop.where(shop.all, ({ pool }) => !closed.includes(pool)),
    );
  }

  #shapeOf(applicant: Applicant, ofClass: Reach): Shape {
    const { reaches } = this;
    const { example, requests, attachments, storage } = applicant;
    const unmounted = reaches.all(
      ofClass,
      reaches.tolerated(example.spec.tolerations),
      reaches.optedInto(requiredRule(example.spec)),
    );
    const reach = reaches.all(
      reaches.buying(this.forSale),
      unmounted,
      ...storage.rules.map(({ rule }) => reaches.matching(rule)),
    );
    const size = this.dimensions.sizeOf(requests, attachments);
    return {
      ...applicant,
      size,
      reach,
      unmounted: unmounted.offers,
      rules: [],
      floors: [],
      preferences: [],
      marks: [],
    };
  }

  /** A taint is the wish of the node's owner, so it comes before the pod's own, and holds under either policy. */
  #avoidSoftTaints(shapes: readonly Shape[]): void {
    const { pools, fleet } = this.cluster;
    if (!fleet.hasSoftTaints && !pools.some(({ taints }) => taints.some(isSoft))) return;
    for (const { preferences, example } of shapes) {
      preferences.unshift({ reach: this.reaches.welcoming(example.spec.tolerations), rules: [] });
    }
  }

  /** Draws the pods that others must be near into the domains that those others can reach. */
  #leadFollowers(shapes: readonly Shape[]): void {
    const { shop, reaches } = this;
    for (const follower of shapes) {
      const wishes = follower.preferences.flatMap(({ rules }) => rules);
      for (const rule of [...follower.rules, ...wishes].filter(({ kind }) => kind === "near")) {
        for (const counter of countersOf(rule)) {
          const { topology, bound, shapes: leaders } = counter;
          if (!topology) this.anchors.add(counter);
          if (!topology || bound.size > 0 || wishes.includes(rule)) continue;
          const reachable = topology.partsOf(follower.reach.offers);
          if (
            [...topology.partsOf(this.forSale).keys()].every((one) => one === OUTSIDE || reachable.has(one))
          )
            continue;
          const offers = shop.where(shop.all, (offer) => reachable.has(topology.ofOffer(offer)));
          const lead: Demands = { reach: reaches.buying(offers), rules: [] };
          for (const { preferences } of leaders) {
            if (!preferences.some(({ reach }) => reach === lead.reach)) preferences.push(lead);
          }
        }
      }
    }
  }

  /** By priority. Then pods before those that follow them, those with few choices first, and large before small. */
  #inChoosingOrder(shapes: readonly Shape[]): Shape[] {
    const ranked = shapes.map((shape) => {
      const { rules, preferences, reach, size } = shape;
      const counters = rules.flatMap(countersOf);
      const follows = [...rules, ...preferences.flatMap((one) => one.rules)].some(
        (rule) => rule.kind === "near" && !rule.counters.every((counter) => counter.shapes.has(shape)),
      );
      const canBuy = this.shop.cheapest(reach.offers, size) !== undefined;
      const choices = canBuy && counters.some(({ topology }) => topology) ? reach.offers.members.length : 0;
      return { shape, follows: Number(follows), canBuy: Number(canBuy), choices };
    });
    ranked.sort(
      (a, b) =>
        b.shape.priority - a.shape.priority ||
        a.follows - b.follows ||
        a.canBuy - b.canBuy ||
        a.choices - b.choices ||
        compareSizes(a.shape.size, b.shape.size),
    );
    return ranked.map(({ shape }) => shape);
  }
}
