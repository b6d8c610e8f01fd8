import { consolidationReasons, type Reason } from "@joiner/apis";
import { highestFirst } from "../collections.ts";
import { Appraisal } from "./appraisal.ts";
import { refusalOf, savingOf } from "./describe.ts";
import { Docket, type Proposal, type Sound, type Verdict } from "./docket.ts";
import { keepersOf } from "./keepers.ts";
import type { ConsolidateOptions } from "./move.ts";
import type { Policy } from "./policy.ts";
import { Receivers } from "./receivers.ts";
import { Removals } from "./removals.ts";
import { type Candidate, podsIn, type Survey } from "./survey.ts";
import { Trials } from "./trials.ts";

/** The largest move. A larger one saves little more, and holds more of a budget for longer. */
export const [MOST_NODES, MOST_PODS] = [16, 500];
/** How many running nodes are asked for room for one pod. */
const LOOK = 128;
/** How many further running nodes the scheduler may fall back on. */
const SPARES = 16;
/** Each stage may plan for this many pods, and further for this share of those that may move. */
const WORK = { least: 6000, forEachPod: 1.25 };

/** One way to look for moves, among the candidates that are still free, the dearest for each pod first. */
export type Stage = (search: Search, candidates: readonly Candidate[]) => void;

/** One pass: what its stages share, and how they try a move within the budgets and the effort. */
export class Search {
  readonly survey: Survey;
  readonly policy: Policy;
  readonly trials: Trials;
  readonly docket: Docket;
  readonly receivers: Receivers;
  readonly appraisal: Appraisal;
  readonly reasons = new Map<string, Reason>();
  /** Each stage starts with the whole budget, so that the best moves of all stages can be chosen afterwards. */
  removals = new Removals();
  readonly #maxRemovals: ConsolidateOptions["maxRemovals"];
  /** Those with pods to place. */
  readonly #candidates: Candidate[] = [];
  #workLimit = 0;

  constructor(survey: Survey, policy: Policy, options: ConsolidateOptions) {
    this.survey = survey;
    this.policy = policy;
    this.#maxRemovals = options.maxRemovals;
    const care = Math.min(1 / 16, Math.max(1 / 256, 16 / podsIn(survey.candidates)));
    this.trials = new Trials(survey, { care, mayCrowd: false });
    this.docket = new Docket(survey, policy, this.trials, options);
    const urges = new Map(
      survey.candidates.map(({ name, price, pods }) => [name, price / (pods.length || 0.5)]),
    );
    const urgeOf = (node: string): number => urges.get(node) ?? 0;
    for (const candidate of highestFirst(survey.candidates, ({ name }) => urgeOf(name))) {
      const isEmpty = candidate.pods.length + candidate.guests.length === 0;
      const reason = isEmpty ? this.docket.acceptEmpty(candidate) : refusalOf(survey, candidate);
      if (reason) this.reasons.set(candidate.name, reason);
      else if (!isEmpty) this.#candidates.push(candidate);
    }
    this.receivers = new Receivers(survey, this.docket.taken, urgeOf, LOOK);
    this.appraisal = new Appraisal(survey, policy, this.docket);
  }

  run(stages: readonly Stage[]): void {
    for (const stage of stages) {
      this.removals = new Removals(this.#maxRemovals);
      this.#workLimit = this.trials.work + WORK.least + WORK.forEachPod * podsIn(this.#candidates);
      stage(
        this,
        this.#candidates.filter((one) => this.isFree(one)),
      );
    }
  }

  /** Whether the move is made. A single node's failure is noted, if it says more than that nothing was found. */
  try(proposal: Proposal): boolean {
    const { group, toBeat } = proposal;
    if (!this.mayTry(group)) return false;
    const verdict = this.judge(proposal);
    if (verdict.kind === "sound") this.accept(verdict);
    else if (group.length === 1 && !toBeat) {
      const reason = verdict.reason();
      if (reason.id !== "NoCheaperPlan") this.note(group, reason);
    }
    return verdict.kind === "sound";
  }

  judge(proposal: Proposal): Verdict {
    const { group, receivers, sells, deletesOnly } = proposal;
    const widened = sells || deletesOnly ? [] : this.receivers.widened(group, receivers, SPARES);
    return this.docket.judge({ ...proposal, spares: widened.filter((site) => !receivers.includes(site)) });
  }

  accept(found: Sound): void {
    const verdict = this.#keepingNodes(found) ?? found;
    this.docket.accept(verdict);
    this.removals.spend(verdict.trial.group);
  }

  /** A move that saves as much and keeps the nodes whose like this one would buy, so that their pods stay. */
  #keepingNodes({ trial }: Sound): Sound | undefined {
    const keepers = keepersOf(trial);
    const group = trial.group.filter((one) => !keepers.includes(one));
    if (keepers.length === 0 || group.length === 0) return undefined;
    const roomy = keepers.map(({ site }) => site).filter((site) => this.receivers.hasRoom(site, new Map()));
    const verdict = this.judge({ group, receivers: [...trial.receivers, ...roomy] });
    return verdict.kind === "sound" && savingOf(verdict.trial) >= savingOf(trial) ? verdict : undefined;
  }

  /** Whether the nodes are still to be had, and the budgets and the effort allow a trial. Notes why not. */
  mayTry(group: readonly Candidate[]): boolean {
    if (!group.every((one) => this.isFree(one))) return false;
    const pool = this.removals.shortFor(group);
    if (pool === undefined && this.hasWork) return true;
    if (pool !== undefined) this.note(group, consolidationReasons.budgetSpent({ pool }));
    else {
      const unexplained = group.filter(({ name }) => !this.reasons.has(name));
      this.note(unexplained, consolidationReasons.searchEnded({ candidates: this.#candidates.length }));
    }
    return false;
  }

  isFree(candidate: Candidate): boolean {
    if (this.docket.taken.has(candidate.name)) return false;
    const pod = this.docket.locks.waiter(candidate);
    if (pod !== undefined) this.note([candidate], consolidationReasons.waitsForMove({ pod }));
    return pod === undefined;
  }

  /** Whether the nodes are few enough for one move. */
  isSmall(group: readonly Candidate[]): boolean {
    return (
      group.length <= MOST_NODES && podsIn(group) <= MOST_PODS && this.removals.shortFor(group) === undefined
    );
  }

  get hasWork(): boolean {
    return this.trials.work < this.#workLimit;
  }

  note(group: readonly Candidate[], reason: Reason): void {
    for (const { name } of group) this.reasons.set(name, reason);
  }
}
