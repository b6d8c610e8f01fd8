import {
  ANNOTATIONS,
  driftReasons,
  hours,
  LABELS,
  type Node,
  type NodeClaim,
  type NodePool,
  type Reason,
  Requirements,
} from "@joiner/apis";
import type { Cloud, NodeClass } from "@joiner/providers";
import { createdAt, isReady } from "../conditions/status.ts";
import { HASH_VERSION } from "../names.ts";
import { nodePoolHash } from "../nodepool/hash.ts";

/** A younger claim's size may be newer than the list of sizes. */
export const UNLISTED_SIZE_AGE = hours(1);

/** `unknown` leaves the claim's condition as it is. */
export type DriftVerdict = { kind: "drifted"; reason: Reason } | { kind: "current" } | { kind: "unknown" };

export interface Subject {
  claim: NodeClaim;
  node: Node | undefined;
  pool: NodePool | undefined;
  nodeClass: NodeClass | undefined;
  /** Whether the class lists the claim's offering, available or not. Undefined until its absence is confirmed. */
  listed: boolean | undefined;
  now: number;
}

type Judge = {
  nodeClasses: Pick<Cloud["nodeClasses"], "hash" | "hashAnnotations">;
  nodes: Pick<Cloud["nodes"], "drift">;
};
type Finding = Reason | "unknown" | undefined;

/** Hashes of different versions say nothing about each other. Such a claim is about to be stamped anew. */
function byHash(
  { metadata: { annotations = {} } }: NodeClaim,
  keys: { hash: string; version: string },
  hash: string,
  reason: Reason,
): Finding {
  if (annotations[keys.hash] === undefined || annotations[keys.version] === undefined) return undefined;
  if (annotations[keys.version] !== HASH_VERSION) return "unknown";
  return annotations[keys.hash] === hash ? undefined : reason;
}

function byPoolHash({ claim, pool }: Subject): Finding {
  const keys = { hash: ANNOTATIONS.nodePoolHash, version: ANNOTATIONS.nodePoolHashVersion };
  return (
    pool && byHash(claim, keys, nodePoolHash(pool), driftReasons.nodePool({ nodePool: pool.metadata.name }))
  );
}

function byRequirements({ claim, node, pool }: Subject): Finding {
  const requirements = new Requirements(pool?.spec.template.spec.requirements);
  if (!pool || requirements.matches(claim.metadata.labels)) return undefined;
  // A claim that Karpenter made lacks the older spellings of a key, which only its Node has.
  const unmet = requirements.unmetBy({ ...node?.metadata.labels, ...claim.metadata.labels });
  return unmet && driftReasons.requirements({ nodePool: pool.metadata.name, requirement: unmet.toString() });
}

function bySize({ claim, nodeClass, listed, now }: Subject): Finding {
  if (listed || now < createdAt(claim) + UNLISTED_SIZE_AGE) return undefined;
  if (listed === undefined || !nodeClass || !isReady(nodeClass)) return "unknown";
  const labels = claim.metadata.labels ?? {};
  return driftReasons.instanceType({
    instanceType: labels[LABELS.instanceType] ?? "its size",
    zone: labels[LABELS.zone] ?? "unknown",
    capacityType: labels[LABELS.capacityType] ?? "any type",
  });
}

function byClassHash({ claim, nodeClass }: Subject, { nodeClasses }: Judge): Finding {
  if (!nodeClass) return "unknown";
  const reason = driftReasons.nodeClass({ nodeClass: nodeClass.metadata.name });
  return byHash(claim, nodeClasses.hashAnnotations, nodeClasses.hash(nodeClass), reason);
}

function byCloud({ claim, node, nodeClass }: Subject, { nodes }: Judge): Finding {
  return nodeClass && isReady(nodeClass) ? nodes.drift(nodeClass, claim, node) : "unknown";
}

/** The first that finds drift gives the reason. */
const CHECKS: readonly ((subject: Subject, cloud: Judge) => Finding)[] = [
  byPoolHash,
  byRequirements,
  bySize,
  byClassHash,
  byCloud,
];

export function judgeDrift(subject: Subject, cloud: Judge): DriftVerdict {
  let kind: "current" | "unknown" = "current";
  for (const check of CHECKS) {
    const finding = check(subject, cloud);
    if (finding === "unknown") kind = finding;
    else if (finding) return { kind: "drifted", reason: finding };
  }
  return { kind };
}
