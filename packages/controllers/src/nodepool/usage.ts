import { isDeepStrictEqual } from "node:util";
import {
  formatResources,
  isDeleting,
  LABELS,
  type NodeClaim,
  parseResources,
  seconds,
  sumResources,
} from "@joiner/apis";
import { done } from "@joiner/kube";
import { type Controller, objectController } from "../controller.ts";
import type { Deps } from "../deps.ts";
import { claimedCapacity } from "../planning/node-view.ts";
import { sameData } from "../state/same-data.ts";

/** Keeps a pool's node count and summed capacity in its status. */
export function nodePoolUsage({
  state,
  offerings,
  runtime,
}: Pick<Deps, "state" | "offerings" | "runtime">): Controller {
  const shareOf = (claim: NodeClaim | undefined): unknown =>
    claim &&
    !isDeleting(claim) && [claim.metadata.labels?.[LABELS.nodePool], claimedCapacity(claim, offerings)];
  return objectController(
    "nodepool.usage",
    state.pools,
    runtime,
    async (pool, signal) => {
      if (!state.manages(pool.spec.template)) return done;
      const claims = state.claims.byIndex("pool", pool.metadata.name).filter((claim) => !isDeleting(claim));
      const nodes = claims.length;
      const sum = sumResources([
        { cpu: 0, memory: 0, nodes },
        ...claims.map((claim) => claimedCapacity(claim, offerings)),
      ]);
      // In whole Ki, because a sum of estimates would print as a count of bytes.
      const usage = { ...sum, memory: Math.floor((sum.memory ?? 0) / 1024) * 1024 };
      await state.pools.update(
        pool,
        ({ status }) => {
          if (status?.nodes === nodes && isDeepStrictEqual(parseResources(status.resources), usage))
            return undefined;
          const cleared = Object.fromEntries(
            Object.keys(status?.resources ?? {}).map((name) => [name, null]),
          );
          return { status: { nodes, resources: { ...cleared, ...formatResources(usage) } } };
        },
        signal,
      );
      // A scale-up changes claims hundreds of times a second; this pause lets one write cover many.
      await runtime.clock.sleep(seconds(1), signal);
      return done;
    },
    {
      when: () => false,
      watch: (enqueue) =>
        state.claims.onChange((next, previous) => {
          const pool = (next ?? previous)?.metadata.labels?.[LABELS.nodePool];
          if (pool !== undefined && !sameData(shareOf(next), shareOf(previous))) enqueue(pool);
        }),
    },
  );
}
