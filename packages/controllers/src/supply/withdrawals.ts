import type { NodeClaim } from "@joiner/apis";
import { isTrue } from "@joiner/kube";
import type { ClusterState } from "../state/cluster-state.ts";

/**
 * The launched claims whose offerings two good reads of the catalog in a row have lacked. One read proves nothing:
 * a list that was cut short looks complete, and after a failed one the catalog may hold only the common sizes.
 */
export class Withdrawals {
  #lacked: ReadonlySet<string> = new Set();
  #confirmed: ReadonlySet<string> = new Set();
  readonly #state: ClusterState;
  readonly #isListed: (claim: NodeClaim) => boolean;

  constructor(state: ClusterState, isListed: (claim: NodeClaim) => boolean) {
    this.#state = state;
    this.#isListed = isListed;
  }

  /** The claims' names. */
  get confirmed(): ReadonlySet<string> {
    return this.#confirmed;
  }

  /** Whether a claim's offering is missing, and a further read must tell if it is gone. */
  get inDoubt(): boolean {
    return this.#unlisted().some((name) => !this.#confirmed.has(name));
  }

  noteGoodRead(): void {
    const lacked = new Set(this.#unlisted());
    this.#confirmed = new Set(lacked.values().filter((name) => this.#lacked.has(name)));
    this.#lacked = lacked;
  }

  /** Part of the catalog may have been replaced all the same. */
  noteFailedRead(): void {
    this.#lacked = this.#confirmed;
  }

  #unlisted(): string[] {
    return [...this.#state.claims.values()]
      .filter((claim) => this.#state.manages(claim) && isTrue(claim, "Launched") && !this.#isListed(claim))
      .map(({ metadata }) => metadata.name);
  }
}
