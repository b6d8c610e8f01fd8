import { LABELS, type NodeClaim } from "@joiner/apis";
import { claim, node } from "../objects.fixtures.ts";
import type { offline } from "../offline.fixtures.ts";
import { REPLACEMENT_MARKS, type Replacement } from "./record.ts";

type Offline = ReturnType<typeof offline>;

/** Many tests use the real clock, to which these must be long past and far ahead on any day. */
export const SINCE = "2026-01-01T00:00:00Z";
const NEVER = "2200-01-01T00:00:00Z";

export function replacement(more: Partial<Replacement> = {}): Replacement {
  return {
    id: "a-1",
    reason: { id: "Underutilized", message: "saves" },
    purpose: "saving",
    old: ["a"],
    new: ["b"],
    pods: 1,
    saving: 1,
    move: "key",
    deadline: NEVER,
    ...more,
  };
}

export function recorded(record: Replacement): Pick<NodeClaim["metadata"], "annotations"> {
  return { annotations: { [REPLACEMENT_MARKS.record]: JSON.stringify(record) } };
}

/** Caches an initialized claim of the pool `general`, with its Ready node `aks-NAME`. */
export function running(
  { state, put }: Offline,
  name: string,
  metadata: Partial<NodeClaim["metadata"]> = {},
): NodeClaim {
  put(state.nodes, { ...node(), metadata: { name: `aks-${name}` } });
  const labels = { [LABELS.nodePool]: "general" };
  return put(state.claims, claim({ Initialized: SINCE }, {}, { name, labels, ...metadata }));
}

/** Takes a claim out of the cache, as the reply to the removal of its last finalizer does. */
export function gone({ state, put }: Offline, name: string): void {
  put(state.claims, claim({}, {}, { name, deletionTimestamp: SINCE }));
}
