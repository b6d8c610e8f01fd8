import { isDaemonPod, isDeleting, type Kind, type KubeObject, keyOf, kinds, type Pod } from "@joiner/apis";
import { type Case, pendingPods } from "../case.ts";
import { csiNode } from "../generate/nodes.ts";
import { belongsTo } from "../model/daemons.ts";
import type { Host } from "../model/host.ts";
import { attachLimitsOf, claimKeysOf } from "../model/storage.ts";
import type { Court } from "./court.ts";
import { boundPodManifest, daemonSetManifest, nodeManifest, pendingPodManifest } from "./manifests.ts";

const SELECTED_NODE = "volume.kubernetes.io/selected-node";
const MAX_ROLL_CALLS = 100;

export type Verdict = { fits: true; node: string | undefined } | { fits: false; why: string };

/** One case's objects on the control plane. Disposing of it leaves the court empty for the next. */
export class Stage implements AsyncDisposable {
  readonly #court: Court;
  readonly #question: Case;
  readonly #hosts: Host[] = [];
  readonly #created: { kind: Kind; key: string }[] = [];

  constructor(court: Court, question: Case) {
    this.#court = court;
    this.#question = question;
  }

  /** Creates the storage, the nodes, the pods that are bound and the DaemonSets. */
  async build(hosts: Iterable<Host>): Promise<void> {
    const { client, signal } = this.#court;
    const { pods, persistentVolumes, persistentVolumeClaims, daemonSets } = this.#question.contents;
    const pending = pendingPods(this.#question);
    await Promise.all([
      ...persistentVolumes.map(async (volume) => {
        await this.#create(kinds.persistentVolume, volume);
        if (volume.status?.phase !== "Available") return;
        await client.patch(
          kinds.persistentVolume,
          keyOf(volume),
          { status: volume.status },
          { subresource: "status", signal },
        );
      }),
      ...persistentVolumeClaims.map((claim) => this.#create(kinds.persistentVolumeClaim, claim)),
      ...pods
        .filter((pod) => !pending.has(keyOf(pod)) && !isDaemonPod(pod))
        .map((pod) => this.#createBound(pod)),
    ]);
    await this.addNodes(hosts);
    await Promise.all(
      daemonSets.map((daemonSet) => this.#create(kinds.daemonSet, daemonSetManifest(daemonSet))),
    );
  }

  /** Returns once kube-scheduler has seen them. */
  async addNodes(hosts: Iterable<Host>): Promise<void> {
    const { contents } = this.#question;
    const added = [...hosts];
    this.#hosts.push(...added);
    if (contents.persistentVolumeClaims.length > 0) {
      await Promise.all(
        added.map((host) => this.#create(kinds.csiNode, csiNode(host.name, attachLimitsOf(contents, host)))),
      );
    }
    await Promise.all(added.map((host) => this.#create(kinds.node, nodeManifest(host))));
    await this.#callTheRoll();
  }

  /** Waits for the DaemonSet controller and its pods, and tells where they differ from the hosts' own DaemonSet pods. */
  async daemonFaults(): Promise<string[]> {
    const { pods, daemonSets, until } = this.#court;
    const faults = this.#question.contents.daemonSets.map(async (daemonSet) => {
      const expected = this.#hosts
        .filter((host) => host.pods.some((pod) => belongsTo(pod, daemonSet)))
        .map(({ name }) => name);
      const places = await until(`pods of ${keyOf(daemonSet)} on ${expected.join(", ")}`, () => {
        const { observedGeneration, desiredNumberScheduled = 0 } =
          daemonSets.get(keyOf(daemonSet))?.status ?? {};
        const verdicts = [...pods.values()]
          .filter((pod) => belongsTo(pod, daemonSet) && this.#isForOurNode(pod))
          .flatMap((pod) => this.#verdictOn(pod) ?? []);
        const isDone =
          observedGeneration && verdicts.length >= Math.max(expected.length, desiredNumberScheduled);
        return isDone
          ? verdicts.map((verdict) => (verdict.fits ? verdict.node : `no node (${verdict.why})`))
          : undefined;
      });
      const [actual, wanted] = [
        places.sort((a = "", b = "") => a.localeCompare(b)).join(", "),
        expected.sort((a, b) => a.localeCompare(b)).join(", "),
      ];
      return actual === wanted ? [] : [`DaemonSet ${keyOf(daemonSet)} runs on ${actual}, not on ${wanted}`];
    });
    return (await Promise.all(faults)).flat();
  }

  /**
   * Creates the pods one after another, which is the order in which kube-scheduler then tries them, and
   * returns its first verdict on each.
   */
  async submit(placements: readonly { pod: Pod; node: string }[]): Promise<Verdict[]> {
    const { client, pods, until, signal } = this.#court;
    const verdicts: Promise<Verdict>[] = [];
    for (const { pod, node } of placements) {
      const { uid } = (await client.create(kinds.pod, pendingPodManifest(pod, node), { signal })).metadata;
      this.#created.push({ kind: kinds.pod, key: keyOf(pod) });
      verdicts.push(
        until(`a verdict on ${keyOf(pod)}`, () => {
          const seen = pods.get(keyOf(pod));
          return seen && seen.metadata.uid === uid ? this.#verdictOn(seen) : undefined;
        }),
      );
    }
    return Promise.all(verdicts);
  }

  /** As `submit`, but a pod that is refused is withdrawn, so that it cannot get in later. */
  async try(pod: Pod, node: string): Promise<Verdict> {
    const [verdict = { fits: false, why: "no verdict" }] = await this.submit([{ pod, node }]);
    const entry = verdict.fits ? undefined : this.#created.pop();
    if (entry) await this.#remove(entry);
    return verdict;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const { pods, daemonSets, until } = this.#court;
    const isDaemonSet = ({ kind }: { kind: Kind }): boolean => kind === kinds.daemonSet;
    await Promise.all(this.#created.filter(isDaemonSet).map((entry) => this.#remove(entry)));
    await until("the DaemonSets to go", () => daemonSets.size === 0 || undefined);
    await Promise.all(
      this.#created.filter((entry) => !isDaemonSet(entry)).map((entry) => this.#remove(entry)),
    );
    // Last, so that the controller has long known that it need not replace them.
    await Promise.all(
      [...pods.values()].filter(isDaemonPod).map((pod) => this.#remove({ kind: kinds.pod, key: keyOf(pod) })),
    );
  }

  /** A DaemonSet controller that lags still makes pods for the nodes of the case before. */
  #isForOurNode({ spec }: Pod): boolean {
    const [term] =
      spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
    return this.#hosts.some(({ name }) => term?.matchFields?.[0]?.values?.includes(name));
  }

  async #create<T extends KubeObject>(kind: Kind<T>, object: T): Promise<void> {
    await this.#court.client.create(kind, object, { signal: this.#court.signal });
    this.#created.push({ kind, key: keyOf(object) });
  }

  async #createBound(pod: Pod): Promise<void> {
    const { client, signal } = this.#court;
    const { status } = pod;
    await this.#create(kinds.pod, boundPodManifest(pod));
    if (status?.containerStatuses || status?.phase === "Succeeded") {
      await client.patch(kinds.pod, keyOf(pod), { status }, { subresource: "status", signal });
    }
    // With no kubelet to finish it off, the pod stays terminating.
    if (isDeleting(pod)) await client.delete(kinds.pod, keyOf(pod), { gracePeriodSeconds: 3600, signal });
  }

  async #remove({ kind, key }: { kind: Kind; key: string }): Promise<void> {
    const { client, signal } = this.#court;
    await client.delete(kind, key, { gracePeriodSeconds: 0, propagationPolicy: "Background", signal });
    const isProtected = kind === kinds.persistentVolume || kind === kinds.persistentVolumeClaim;
    if (isProtected) await client.patch(kind, key, { metadata: { finalizers: null } }, { signal });
  }

  /** A pod that fits nowhere gets a refusal that counts the nodes that kube-scheduler knows. */
  async #callTheRoll(): Promise<void> {
    const { length } = this.#hosts;
    for (let call = 1; ; call++) {
      const name = `roll-call-${call}-${this.#hosts.at(-1)?.name ?? "none"}`;
      const verdict = await this.try(
        { metadata: { name, namespace: "ops" }, spec: { containers: [{ name: "main" }] } },
        "nowhere",
      );
      if (!verdict.fits && verdict.why.startsWith(length === 0 ? "no nodes" : `0/${length} nodes`)) return;
      if (call === MAX_ROLL_CALLS)
        throw new Error(`kube-scheduler never counted ${length} nodes: ${JSON.stringify(verdict)}`);
    }
  }

  /** A pod that needs a volume is not bound until it has one, but its claim shows that kube-scheduler chose a node. */
  #verdictOn(pod: Pod): Verdict | undefined {
    const { claims, volumes } = this.#court;
    if (pod.spec.nodeName) return { fits: true, node: pod.spec.nodeName };
    const refusal = pod.status?.conditions?.find(
      ({ type, status }) => type === "PodScheduled" && status === "False",
    );
    if (refusal) return { fits: false, why: refusal.message ?? "" };
    for (const key of claimKeysOf(pod)) {
      const claim = claims.get(key);
      if (!claim || claim.spec.volumeName) continue;
      const node = claim.metadata.annotations?.[SELECTED_NODE];
      if (node || volumes.values().some(({ spec }) => spec.claimRef?.uid === claim.metadata.uid))
        return { fits: true, node };
    }
    return undefined;
  }
}
