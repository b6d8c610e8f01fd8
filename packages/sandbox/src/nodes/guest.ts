import { LABELS, parseResources } from "@joiner/apis";
import type { BootedMachine } from "../azure/index.ts";
import { type Host, Kubelet } from "../kubelet/kubelet.ts";
import { GPU } from "../kubelet/node-status.ts";
import type { Node } from "../objects.ts";
import type { MachineDeps } from "./machine.ts";

/** Runs a Node that another program made, with the room that the Node states, until the signal ends it. */
export async function runGuest(node: Node, deps: MachineDeps, signal: AbortSignal): Promise<void> {
  const { [GPU]: gpus = 0, ...allocatable } = parseResources(node.status?.allocatable);
  const nodeName = node.metadata.name;
  const host: Host = {
    machine: machineOf(node, deps.nextPodAddress()),
    health: "healthy",
    nextPodAddress: () => deps.nextPodAddress(),
  };
  const config = { nodeName, version: "0.0.0", capacity: allocatable, allocatable, gpus };
  const kubelet = new Kubelet(deps.world, host, config, deps.admin);
  using _ = deps.subscribe(nodeName, kubelet);
  await kubelet.run(signal);
}

/** There is no VM, so what a kubelet would read from its hardware comes from the Node. */
function machineOf(
  { metadata: { name, uid = "", labels = {} }, status }: Node,
  address: string,
): BootedMachine {
  const { cpu = 0, memory = 0, [GPU]: gpus = 0 } = parseResources(status?.allocatable);
  const [, location = "", zone] = /^(.*)-(\d)$/.exec(labels[LABELS.zone] ?? "") ?? [];
  return {
    name,
    computerName: name,
    resourceId: "",
    vmId: uid,
    size: labels[LABELS.instanceType] ?? "",
    vcpus: Math.ceil(cpu / 1000),
    memoryMiB: memory / 2 ** 20,
    gpus,
    arch: labels[LABELS.arch] === "arm64" ? "arm64" : "amd64",
    maxDataDisks: 0,
    osDiskSizeGB: 0,
    zone,
    location,
    priority: "Regular",
    imageId: "",
    customData: "",
    privateAddress: address,
  };
}
