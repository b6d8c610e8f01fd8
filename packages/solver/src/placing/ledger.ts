import { ensure } from "../collections.ts";
import type { Problem } from "../problem/problem.ts";
import { type Counter, countAtStart, type Rule, type Shape, type SpreadRule } from "../problem/shape.ts";
import type { OfferSet } from "../problem/shop.ts";
import type { Machine, Site } from "../problem/sites.ts";
import { OUTSIDE, type Topology } from "../problem/topology.ts";
import { FreeVolumes } from "./free-volumes.ts";
import type { Place } from "./host.ts";

interface Count {
  readonly byDomain: number[];
  total: number;
}

/** How many pods each counter finds in each domain as a draft grows, and what the rules make of that. */
export class Ledger {
  readonly #problem: Problem;
  readonly #machines: readonly Machine[];
  readonly #counts = new Map<Counter, Count>();
  readonly #volumes = new FreeVolumes();
  readonly #withNodes = new Map<Topology, Set<number>>();
  readonly #domains = new Map<SpreadRule, number[]>();

  constructor(problem: Problem, machines: readonly Machine[]) {
    this.#problem = problem;
    this.#machines = machines;
  }

  total(counter: Counter): number {
    return this.#countOf(counter).total;
  }

  inDomain(counter: Counter, domain: number): number {
    return domain === OUTSIDE ? 0 : (this.#countOf(counter).byDomain[domain] ?? 0);
  }

  at(counter: Counter, place: Place): number {
    return counter.topology
      ? this.inDomain(counter, place.domainIn(counter.topology))
      : place.countOn(counter);
  }

  record({ marks, rules, storage }: Shape, place: Place): void {
    for (const rule of storage.open.length > 0 ? rules : [])
      if (rule.kind === "volumes") this.#volumes.take(rule, place);
    for (const counter of marks)
      add(this.#countOf(counter), counter.topology ? place.domainIn(counter.topology) : 0, 1);
  }

  /** Whether the pod would be the first that its own affinity selects, which lets it go anywhere. */
  isFirst(shape: Shape, counters: readonly Counter[]): boolean {
    return counters.every((counter) => counter.shapes.has(shape) && this.total(counter) === 0);
  }

  /** A test of places that holds until the next pod is recorded. */
  judge(shape: Shape, rules: readonly Rule[]): (place: Place) => boolean {
    if (rules.length === 0) return anywhere;
    const tests = rules.map((rule) => this.#test(shape, rule));
    return (place) => tests.every((test) => test(place));
  }

  /** The domains that have a node, and those in which the pod could get one. */
  domainsOf(shape: Shape, rule: SpreadRule): readonly number[] {
    return ensure(this.#domains, rule, () => {
      const { shop, zonal, dimensions } = this.#problem;
      const { topology } = rule;
      // The next plan leaves no margin, and must count the same domains.
      const size = shape.size.map((amount, d) => amount - (dimensions.margin[d] ?? 0));
      const holding = (offers: OfferSet): number[] =>
        [...topology.partsOf(offers)]
          .filter(([, part]) => shop.cheapest(part, size))
          .map(([domain]) => domain);
      const offers = shop.and(shape.unmounted, this.#problem.obtainable());
      const inZones = holding(shop.and(offers, zonal));
      const withNodes = ensure(
        this.#withNodes,
        topology,
        () => new Set([...topology.settled, ...this.#machines.map((one) => topology.ofSite(one))]),
      );
      const domains = new Set([...withNodes, ...(inZones.length > 0 ? inZones : holding(offers))]);
      domains.delete(OUTSIDE);
      return [...domains];
    });
  }

  #test(shape: Shape, rule: Rule): (place: Place) => boolean {
    if (rule.kind === "volumes") return (place) => this.#volumes.suffice(rule, place);
    if (rule.kind === "near") {
      const first = this.isFirst(shape, rule.counters);
      return (place) =>
        rule.counters.every((counter) =>
          first
            ? !counter.topology || place.domainIn(counter.topology) !== OUTSIDE
            : this.at(counter, place) > 0,
        );
    }
    const { counter } = rule;
    const self = Number(counter.shapes.has(shape));
    if (rule.kind === "cap") return (place) => this.at(counter, place) + self <= rule.most;
    const domains = this.domainsOf(shape, rule);
    let minimum = domains.length < rule.minDomains ? 0 : Infinity;
    for (const domain of domains) minimum = Math.min(minimum, this.inDomain(counter, domain));
    return (place) => {
      const domain = place.domainIn(rule.topology);
      return this.inDomain(counter, domain) + self - minimum <= rule.maxSkew && domains.includes(domain);
    };
  }

  #countOf(counter: Counter): Count {
    return this.#counts.get(counter) ?? this.#startCount(counter);
  }

  #startCount(counter: Counter): Count {
    const count: Count = { byDomain: [], total: 0 };
    const sites: Iterable<Site> =
      counter.daemons.size > 0 ? [...this.#problem.sites, ...this.#machines] : counter.bound.keys();
    for (const site of sites) add(count, counter.topology?.ofSite(site) ?? 0, countAtStart(counter, site));
    this.#counts.set(counter, count);
    return count;
  }
}

function anywhere(): boolean {
  return true;
}

function add(count: Count, domain: number, pods: number): void {
  if (domain === OUTSIDE) return;
  count.byDomain[domain] = (count.byDomain[domain] ?? 0) + pods;
  count.total += pods;
}
