import { consolidationReasons, type Reason } from "@joiner/apis";
import type { Offer } from "../market/market.ts";
import { marginsFor } from "../scheduler/margins.ts";
import { keyOfMove, moveOf, savingOf, unplacedReason } from "./describe.ts";
import { Locks } from "./locks.ts";
import type { ConsolidateOptions, Move } from "./move.ts";
import type { Policy } from "./policy.ts";
import { rehearse } from "./rehearsal.ts";
import type { Candidate, Survey } from "./survey.ts";
import type { Question, Trial, Trials } from "./trials.ts";

export interface Sound {
  kind: "sound";
  trial: Trial;
  receivers: ReadonlySet<string>;
}

export type Verdict =
  Sound | { kind: "unsound" /** Worked out only if it is shown. */; reason: () => Reason };

export interface Proposal extends Question {
  /** What a rival for the same nodes saves, which this must beat. */
  readonly toBeat?: number;
  /** Whether it is of interest only if it buys nothing. */
  readonly deletesOnly?: boolean;
  /** Whether to judge it as if spot could replace spot. */
  readonly ungated?: boolean;
}

export interface Entry {
  readonly move: Move;
  readonly group: readonly Candidate[];
  readonly receivers: ReadonlySet<string>;
}

export function isNotSpot({ offering }: Offer): boolean {
  return offering.capacityType !== "spot";
}

function unsound(reason: Reason): Verdict {
  return { kind: "unsound", reason: () => reason };
}

/** Judges proposals, and holds the moves accepted so far with all that they have taken. */
export class Docket {
  readonly entries: Entry[] = [];
  /** The nodes that a move removes or puts pods on. */
  readonly taken = new Set<string>();
  readonly locks: Locks;
  readonly #survey: Survey;
  readonly #policy: Policy;
  readonly #trials: Trials;
  readonly #spotToSpot: boolean;
  readonly #avoided: ReadonlySet<string>;
  readonly #numbers = new Map<string, number>();

  constructor(
    survey: Survey,
    policy: Policy,
    trials: Trials,
    { spotToSpot = false, avoid }: ConsolidateOptions,
  ) {
    this.#survey = survey;
    this.#policy = policy;
    this.#trials = trials;
    this.#spotToSpot = spotToSpot;
    this.#avoided = new Set(avoid);
    this.locks = new Locks(survey);
  }

  /** Whether no spot machine may be bought in place of these. */
  isGated(group: readonly Candidate[]): boolean {
    return !this.#spotToSpot && group.every(({ isSpot }) => isSpot);
  }

  /** Plans the move, and again with ever more room to spare for as long as the scheduler would strand a pod. */
  judge(proposal: Proposal): Verdict {
    const { group, sells = () => true, ungated } = proposal;
    const isGated = !ungated && this.isGated(group);
    const question = { ...proposal, sells: (offer: Offer) => sells(offer) && (!isGated || isNotSpot(offer)) };
    const quick = proposal.deletesOnly ? this.#trials.run({ ...question, buysNothing: true }) : undefined;
    if (quick && quick.outcome.unplaced.size > 0)
      return unsound(consolidationReasons.noCheaperPlan({ pods: quick.moved.length }));
    // A preference that was given up might have been met on a new node.
    const tight = quick?.outcome.compromises === 0 ? quick : this.#trials.run(question);
    const objection = this.#objection(tight, proposal);
    if (objection) return { kind: "unsound", reason: objection };
    const first = rehearse(this.#survey, tight);
    if (first.kind === "holds") return this.#dealt(tight, first.receivers, proposal);
    for (const margin of proposal.deletesOnly ? [] : marginsFor(tight.moved)) {
      const trial = this.#trials.run(question, margin);
      if (this.#objection(trial, proposal)) break;
      const rehearsal = rehearse(this.#survey, trial);
      if (rehearsal.kind === "holds") return this.#dealt(trial, rehearsal.receivers, proposal);
    }
    return unsound(consolidationReasons.wouldStrand({ pod: first.pod }));
  }

  /** A small fleet has no cap on crowds, so its replicas are dealt as provisioning would deal them, if that holds too. */
  #dealt(plain: Trial, receivers: ReadonlySet<string>, proposal: Proposal): Verdict {
    const trial =
      this.#trials.keepsApart || plain.outcome.machines.length === 0
        ? undefined
        : this.#trials.run({ ...plain, deals: true }, plain.margin);
    const rehearsal = trial && !this.#objection(trial, proposal) ? rehearse(this.#survey, trial) : undefined;
    return trial && rehearsal?.kind === "holds"
      ? { kind: "sound", trial, receivers: rehearsal.receivers }
      : { kind: "sound", trial: plain, receivers };
  }

  accept({ trial, receivers }: Sound): void {
    const { group, outcome, moved } = trial;
    const displaced = new Set(moved.map(({ pod }) => pod));
    const losesGuest = (node: string): boolean =>
      this.#survey.guestsOn(node).some((pod) => displaced.has(pod));
    const used = new Set([
      ...receivers,
      ...[...trial.receivers, ...(trial.spares ?? [])].map(({ node }) => node.name).filter(losesGuest),
    ]);
    this.#enter({ move: moveOf(this.#survey, group, trial, this.#numbers), group, receivers: used });
    this.locks.add(trial);
    this.#survey.commitments.add(
      outcome.machines.map(({ offer }) => offer),
      group.map(({ site }) => site.node),
    );
  }

  /** Gives the reason if the node, which holds nothing, must stay all the same. */
  acceptEmpty(candidate: Candidate): Reason | undefined {
    const move = moveOf(this.#survey, [candidate]);
    if (this.#avoided.has(move.key)) return consolidationReasons.didNotDeliver({ move: move.key });
    this.#enter({ move, group: [candidate], receivers: new Set() });
    return undefined;
  }

  #enter(entry: Entry): void {
    this.entries.push(entry);
    for (const name of [...entry.receivers, ...entry.group.map((one) => one.name)]) this.taken.add(name);
  }

  #objection(trial: Trial, { group, toBeat = 0, deletesOnly, sells }: Proposal): (() => Reason) | undefined {
    const { unplaced, machines, compromises } = trial.outcome;
    const noGain = (): Reason => consolidationReasons.noCheaperPlan({ pods: trial.moved.length });
    if (unplaced.size > 0) return () => (sells ? undefined : unplacedReason(trial)) ?? noGain();
    const saving = savingOf(trial);
    const buysInVain =
      machines.length > 0 && (deletesOnly || group.some((one) => this.#policy.forbidsBuying(one)));
    // With only some offers for sale, a preference that was given up might have been met.
    if (buysInVain || (sells && compromises > 0) || (toBeat > 0 && saving <= toBeat)) return noGain;
    const isFree = machines.length === 0 && group.every(({ pods }) => pods.length === 0);
    const reason = isFree ? undefined : this.#policy.objection(group, saving);
    if (reason) return () => reason;
    const key = this.#avoided.size > 0 ? keyOfMove(this.#survey, group, trial) : "";
    if (this.#avoided.has(key)) return () => consolidationReasons.didNotDeliver({ move: key });
    const pod = this.locks.clash(trial);
    return pod === undefined ? undefined : () => consolidationReasons.waitsForMove({ pod });
  }
}
