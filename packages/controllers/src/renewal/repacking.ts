import { controllerOf, hours, keyOf, type NodeClaim, type Reason, upkeepReasons } from "@joiner/apis";
import { conditionOf } from "@joiner/kube";
import { podRequests } from "@joiner/solver";
import { createdAt } from "../conditions/status.ts";
import type { Deps } from "../deps.ts";
import type { Wish } from "../disruption/replacements.ts";
import { freeOn, shortageOf } from "../provisioning/diagnosis.ts";
import { awaitedNode } from "../state/pods.ts";

type Uses = Pick<Deps, "state" | "options" | "runtime">;

/** For how many of the roll's intervals a pod must have been pending. Preemption, or a pod's end, may yet make room. */
const PATIENCE = 2;
const MEMORY = hours(1);

/** Finds the nodes that have no room for one of their DaemonSet pods. */
export class Repacking {
  /** By DaemonSet and requests: when its pods were first and last seen without room. */
  readonly #seen = new Map<string, { first: number; last: number }>();
  readonly #deps: Uses;

  constructor(deps: Uses) {
    this.#deps = deps;
  }

  /** A node is `futile` if it was planned with room for the pod and still has none. Its replacement would fare the same. */
  survey(): { wishes: Wish[]; futile: [NodeClaim, Reason][] } {
    const { state, options, runtime } = this.#deps;
    const now = runtime.clock.now();
    const wishes = new Map<NodeClaim, Wish>();
    const futile = new Map<NodeClaim, Reason>();
    for (const pod of state.pendingDaemonPods()) {
      const name = awaitedNode(pod) ?? "";
      const [node, claim] = [state.nodes.get(name), state.claimOf(name)];
      const since = Date.parse(conditionOf(pod, "PodScheduled")?.lastTransitionTime ?? "");
      if (!node || !claim || now < since + PATIENCE * options.consolidationInterval) continue;
      const resource = shortageOf(pod, freeOn(node, state.pods.byIndex("node", name)))?.resource;
      // No packing makes room of a kind that the node does not have.
      if (resource === undefined || node.status?.allocatable?.[resource] === undefined) continue;

      const demand = JSON.stringify([controllerOf(pod)?.uid, podRequests(pod)]);
      const first = this.#seen.get(demand)?.first ?? now;
      this.#seen.set(demand, { first, last: now });
      const reason = upkeepReasons.noRoomForDaemon({ pod: keyOf(pod), resource });
      // Timestamps are whole seconds.
      if (createdAt(claim) + 1000 > first)
        futile.set(claim, upkeepReasons.repackingFutile({ pod: keyOf(pod) }));
      else wishes.set(claim, { claim, reason, budget: "Drifted" });
    }
    for (const [demand, { last }] of this.#seen) if (now > last + MEMORY) this.#seen.delete(demand);
    return { wishes: [...wishes.values()], futile: [...futile] };
  }
}
