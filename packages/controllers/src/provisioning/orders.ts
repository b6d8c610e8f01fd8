import {
  isDeleting,
  keyOf,
  minutes,
  type NodeClaim,
  type NodePool,
  operatingReasons,
  type Reason,
} from "@joiner/apis";
import { KubeError } from "@joiner/kube";
import type { NodeClass } from "@joiner/providers";
import type { PlannedNode } from "@joiner/solver";
import { withinBrakes } from "../brakes/purchases.ts";
import { forEachSettled, OneAtATime } from "../concurrency.ts";
import { recordPurchase } from "../decisions/purchases.ts";
import type { Deps } from "../deps.ts";
import { launchAnnotations } from "../nodeclaim/intent.ts";
import { watched } from "../steps.ts";
import { annotated, claimName, newClaim } from "./new-claim.ts";

type Uses = Pick<
  Deps,
  "state" | "cloud" | "registrations" | "freeze" | "ceiling" | "decisions" | "options" | "runtime"
>;

/** A planned node, and the claim that buys it. */
export interface Order {
  claim: NodeClaim;
  /** Under the name that its Node will have. */
  planned: PlannedNode;
}

/** Where the pods of these orders are to go. */
export function placementsOf(orders: readonly Order[]): { pod: string; node: string }[] {
  return orders.flatMap(({ planned }) => planned.pods.map((pod) => ({ pod, node: planned.name })));
}

/** The right to plan and buy. While one loop has it, no other spends the same limits, quota or free room. */
export interface Turn {
  /**
   * Writes the claims for planned nodes, without creating them. A node is left out if its pool has changed
   * since the turn began or is frozen, if it would pass the ceiling, or if its class may have only one machine on trial.
   */
  draft(nodes: readonly PlannedNode[]): Order[];
  /**
   * Records the decision, with a reason if it is not for pending pods, and unless this is a dry run creates the claims,
   * which the caller may have added to. Rejects if any create failed; that claim may still exist.
   */
  create(orders: readonly Order[], signal: AbortSignal, reason?: Reason): Promise<void>;
}

/** The API server gives a request up after this. */
const LONGEST_WRITE = minutes(1);
/** The claim exists, or admission will not have it. */
const FINAL_ANSWERS: ReadonlySet<number> = new Set([400, 403, 409, 422]);

/** Whether the API server, or etcd behind it, may still be at work on a write that has failed. */
function mayYetLand(error: unknown): boolean {
  if (!(error instanceof KubeError) || error.reason === "Fenced") return false;
  return [0, 502, 504].includes(error.status) || error.message.includes("etcdserver: request timed out");
}

/** Carries plans out as NodeClaims, for one loop at a time. */
export class Orders {
  /** By name: claims that were sent and have not been seen, each with the time until which it may yet appear. */
  readonly #unconfirmed = new Map<string, { claim: NodeClaim; landsBy: number }>();
  readonly #deps: Uses;
  readonly #turns = new OneAtATime();

  constructor(deps: Uses) {
    this.#deps = deps;
    deps.state.claims.onChange((next) => next && this.#unconfirmed.delete(next.metadata.name));
  }

  /** Runs the work once all earlier turns have ended. Pending pods wait meanwhile, so it must not wait for a machine. */
  exclusively<T>(work: (turn: Turn) => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.#turns.run(async () => {
      signal.throwIfAborted();
      await this.#confirm(signal);
      const pools = new Map(Array.from(this.#deps.state.pools.values(), (pool) => [keyOf(pool), pool]));
      const turn: Turn = {
        draft: (nodes) => this.#draft(withinBrakes(nodes, this.#deps), pools),
        create: async (orders, given, reason) => {
          recordPurchase(orders, reason, this.#deps);
          if (!this.#deps.options.dryRun) await forEachSettled(orders, (order) => this.#create(order, given));
        },
      };
      return watched(this.#deps.runtime, "orders", () => work(turn));
    });
  }

  /** Brings claims of unknown fate into the cache. No plan is safe until this has succeeded. */
  async #confirm(signal: AbortSignal): Promise<void> {
    await forEachSettled(this.#unconfirmed, async ([name, { claim, landsBy }]) => {
      const { state, cloud, decisions, runtime } = this.#deps;
      // No read can rule out a write that is still on its way. The same write can, as only one of the two succeeds.
      if (runtime.clock.now() < landsBy) {
        await this.#send(claim, signal).catch((error: unknown) => {
          if (!(error instanceof KubeError && FINAL_ANSWERS.has(error.status))) throw error;
        });
      }
      if (!(await state.claims.fetch(name, signal))) {
        const nodes = [cloud.machines.nodeName(name)];
        decisions.record({
          kind: "result",
          outcome: "failed",
          nodes,
          reason: operatingReasons.claimNotCreated({ claim: name }),
        });
      }
      this.#unconfirmed.delete(name);
    });
  }

  #draft(nodes: readonly PlannedNode[], pools: ReadonlyMap<string, NodePool>): Order[] {
    const { state, cloud, registrations, runtime } = this.#deps;
    const probed = new Set<NodeClass>();
    const hashes = new Map<NodeClass, string>();
    return nodes.flatMap((planned) => {
      const pool = pools.get(planned.nodePool);
      const now = state.pools.get(planned.nodePool);
      if (!pool || !now || isDeleting(now) || now.metadata.generation !== pool.metadata.generation) return [];
      const nodeClass = state.classes.get(pool.spec.template.spec.nodeClassRef.name);
      if (!nodeClass) return [];
      if (registrations.isPaused(nodeClass.metadata.name)) {
        if (probed.has(nodeClass)) return [];
        probed.add(nodeClass);
      }
      const classHash = hashes.get(nodeClass) ?? cloud.nodeClasses.hash(nodeClass);
      hashes.set(nodeClass, classHash);
      const claim = newClaim(claimName(planned.nodePool, runtime.random), planned, pool);
      return {
        claim: annotated(claim, launchAnnotations(claim, nodeClass, this.#deps, classHash)),
        planned: { ...planned, name: state.nodeNameOf(claim) },
      };
    });
  }

  async #send(claim: NodeClaim, signal: AbortSignal): Promise<void> {
    const { state, runtime } = this.#deps;
    const { name } = claim.metadata;
    const sent = this.#unconfirmed.get(name) ?? { claim, landsBy: -Infinity };
    this.#unconfirmed.set(name, sent);
    await state.claims.create(claim, signal).catch((error: unknown) => {
      if (mayYetLand(error)) sent.landsBy = runtime.clock.now() + LONGEST_WRITE;
      throw error;
    });
    this.#unconfirmed.delete(name);
  }

  async #create({ claim, planned }: Order, signal: AbortSignal): Promise<void> {
    const { runtime } = this.#deps;
    const { name } = claim.metadata;
    await this.#send(claim, signal);
    const { nodePool, instanceType, zone, capacityType, hourlyPrice, pods } = planned;
    runtime.logger.info(
      { nodeClaim: name, nodePool, instanceType, zone, capacityType, hourlyPrice, pods: pods.length },
      "created claim",
    );
  }
}
