import {
  type Container,
  isDaemonPod,
  isTerminal,
  LABELS,
  type Node,
  type Pod,
  parseResources,
  type Resources,
  sumResources,
} from "@joiner/apis";
import { podRequests } from "@joiner/solver";
import { inTurns } from "../concurrency.ts";
import { createdAt } from "../conditions/status.ts";
import type { Deps } from "../deps.ts";
import { type Instruments, type LabelValues, resourceRows } from "./instruments.ts";
import { labelIn, placeOf, snakeCase } from "./labels.ts";

const WELL_KNOWN = [
  LABELS.nodePool,
  LABELS.capacityType,
  LABELS.zone,
  LABELS.region,
  LABELS.instanceType,
  LABELS.arch,
  LABELS.os,
];

function limitsOf(containers: readonly Container[]): Resources {
  return sumResources(containers.map(({ resources }) => parseResources(resources?.limits)));
}

/** What is in the cache never changes, and most of it is there at the next scrape too. */
function remembering<T extends object>(read: (cached: T) => Resources): (cached: T) => Resources {
  const known = new WeakMap<T, Resources>();
  return (cached) => {
    const amounts = known.get(cached) ?? read(cached);
    known.set(cached, amounts);
    return amounts;
  };
}

function overheadOf({ status }: Node): Resources {
  const allocatable = parseResources(status?.allocatable);
  return Object.fromEntries(
    Object.entries(parseResources(status?.capacity)).map(([name, amount]) => [
      name,
      amount - (allocatable[name] ?? 0),
    ]),
  );
}

/** Each node's size and load, and what the removal of one took. */
export function nodeMetrics(make: Instruments, { state, cloud, options, runtime }: Deps): void {
  const keys = [...WELL_KNOWN, ...(cloud.wellKnownLabels ?? [])];
  const columns = new Map(keys.map((key) => [snakeCase(key.replace(/^.*\//, "")), key]));
  const names = ["node_name", "phase", "managed", ...columns.keys()];
  const labelsOf = (node: Node): LabelValues<string> => ({
    node_name: node.metadata.name,
    // No kubelet sets a Node's phase.
    phase: "",
    managed: String(state.claimOf(node.metadata.name) !== undefined),
    ...Object.fromEntries(Array.from(columns, ([name, key]) => [name, labelIn(node, key)])),
  });
  const shown = (): IteratorObject<Node> =>
    (options.disableClusterStateObservability ? [] : [...state.nodes.values()]).values();
  const podsOn = (node: Node): Pod[] =>
    state.pods.byIndex("node", node.metadata.name).filter((pod) => !isTerminal(pod));
  const requestsOf = remembering<Pod>(podRequests);
  const sharedLimits = remembering(limitsOf);
  const podLimits = ({ spec }: Pod): Resources => sharedLimits(spec.containers);

  const amounts: [name: string, help: string, of: (node: Node) => Resources][] = [
    ["allocatable", "What a node offers to pods.", (node) => parseResources(node.status?.allocatable)],
    ["system_overhead", "A node's capacity less its allocatable.", overheadOf],
    [
      "total_pod_requests",
      "The requests of a node's pods.",
      (node) => sumResources(podsOn(node).map(requestsOf)),
    ],
    ["total_pod_limits", "The limits of a node's pods.", (node) => sumResources(podsOn(node).map(podLimits))],
    [
      "total_daemon_requests",
      "The requests of a node's DaemonSet pods.",
      (node) => sumResources(podsOn(node).filter(isDaemonPod).map(requestsOf)),
    ],
    [
      "total_daemon_limits",
      "The limits of a node's DaemonSet pods.",
      (node) => sumResources(podsOn(node).filter(isDaemonPod).map(podLimits)),
    ],
  ];
  for (const [name, help, of] of amounts) {
    make.gauge(`karpenter_nodes_${name}`, help, [...names, "resource_type"], async () => {
      // A gauge pauses between rows, and a node may have none, as where no pod has limits.
      const read: [Node, Resources][] = [];
      for await (const node of inTurns(shown())) read.push([node, of(node)]);
      return read.values().flatMap(([node, resources]) => resourceRows(labelsOf(node), resources));
    });
  }
  make.gauge("karpenter_nodes_current_lifetime_seconds", "A node's age.", names, () =>
    shown().map((node) => [labelsOf(node), (runtime.clock.now() - createdAt(node)) / 1000]),
  );

  make.gauge(
    "karpenter_cluster_utilization_percent",
    "All nodes' requests as a share of their allocatable.",
    ["resource_type"],
    async () => {
      let [used, offered]: [Resources, Resources] = [{}, {}];
      for await (const node of inTurns(state.nodes.values())) {
        used = sumResources([used, ...podsOn(node).map(requestsOf)]);
        offered = sumResources([offered, parseResources(node.status?.allocatable)]);
      }
      return Object.entries(offered)
        .filter(([, total]) => total > 0)
        .map(([name, total]) => [
          { resource_type: name.replaceAll("-", "_") },
          (100 * (used[name] ?? 0)) / total,
        ]);
    },
  );
  make.gauge("karpenter_cluster_state_node_count", "Nodes in the cache, with those on their way.", [], () => [
    [
      {},
      state.nodes.size +
        [...state.claims.values()].filter((claim) => state.manages(claim) && !state.nodeOf(claim)).length,
    ],
  ]);

  const terminated = make.counter("karpenter_nodes_terminated_total", "Joiner's nodes that have gone.", [
    "nodepool",
    "zone",
  ]);
  const termination = make.timer(
    "summary",
    "karpenter_nodes_termination_duration_seconds",
    "From a Node's deletion until it has gone.",
    ["nodepool"],
  );
  const lifetime = make.timer(
    "lifetime",
    "karpenter_nodes_lifetime_duration_seconds",
    "The age at which a node went.",
    ["nodepool"],
  );
  state.nodes.onChange((next, previous) => {
    if (next || !previous || state.claimNameOf(previous) === undefined) return;
    const { nodepool, zone } = placeOf(previous);
    const { deletionTimestamp } = previous.metadata;
    const now = runtime.clock.now();
    terminated({ nodepool, zone });
    lifetime({ nodepool }, now - createdAt(previous));
    if (deletionTimestamp) termination({ nodepool }, now - Date.parse(deletionTimestamp));
  });
}
