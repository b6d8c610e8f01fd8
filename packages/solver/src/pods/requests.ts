import {
  type Container,
  type ContainerStatus,
  type Pod,
  parseResources,
  type Resources,
  sumResources,
} from "@joiner/apis";

export type PodBody = Pick<Pod, "spec" | "status">;

export function isSidecar(initContainer: Container): boolean {
  return initContainer.restartPolicy === "Always";
}

function largest(...all: Resources[]): Resources {
  const most: Record<string, number> = {};
  for (const resources of all) {
    for (const [name, amount] of Object.entries(resources)) most[name] = Math.max(most[name] ?? 0, amount);
  }
  return most;
}

function isResizeInfeasible({ status }: PodBody): boolean {
  return (status?.conditions ?? []).some(
    ({ type, reason }) => type === "PodResizePending" && reason === "Infeasible",
  );
}

/** During a resize the node holds the larger of the old and the new amounts, unless it can never give the new. */
function whileResized(
  pod: PodBody,
  asked: Resources,
  status: Omit<ContainerStatus, "name"> | undefined,
): Resources {
  if (!status?.resources) return asked;
  const held = largest(parseResources(status.resources.requests), parseResources(status.allocatedResources));
  return isResizeInfeasible(pod) ? held : largest(asked, held);
}

function containerRequests(pod: PodBody, container: Container, resizable: boolean): Resources {
  const asked = parseResources({ ...container.resources?.limits, ...container.resources?.requests });
  const statuses = [...(pod.status?.containerStatuses ?? []), ...(pod.status?.initContainerStatuses ?? [])];
  return whileResized(
    pod,
    asked,
    resizable ? statuses.find(({ name }) => name === container.name) : undefined,
  );
}

/** The most that the containers need at any one moment. */
function peakRequests(pod: PodBody): Resources {
  let sidecars: Resources = {};
  let startup: Resources = {};
  for (const container of pod.spec.initContainers ?? []) {
    const withSidecars = sumResources([sidecars, containerRequests(pod, container, isSidecar(container))]);
    if (isSidecar(container)) sidecars = withSidecars;
    else startup = largest(startup, withSidecars);
  }
  const running = pod.spec.containers.map((container) => containerRequests(pod, container, true));
  return largest(startup, sumResources([sidecars, ...running]));
}

function only(resources: Resources, keep: (name: string) => boolean): Resources {
  return Object.fromEntries(Object.entries(resources).filter(([name]) => keep(name)));
}

/** What a pod takes of its node, one of `pods` included. A request that is missing is taken from the limit. */
export function podRequests(pod: PodBody): Resources {
  const { resources, overhead } = pod.spec;
  const containers = peakRequests(pod);
  const isHugePages = (name: string): boolean => name.startsWith("hugepages-");
  const isPodLevel = (name: string): boolean => name === "cpu" || name === "memory" || isHugePages(name);
  const asked = only(parseResources(resources?.requests), isPodLevel);
  const requests = {
    ...containers,
    ...only(
      parseResources(resources?.limits),
      (name) => isHugePages(name) || (isPodLevel(name) && !(name in containers)),
    ),
    ...(resources && only(whileResized(pod, asked, pod.status), (name) => name in asked)),
  };
  return sumResources([requests, parseResources(overhead), { pods: 1 }]);
}

/** All that `podRequests` reads. Comparing it is much cheaper than working the requests out. */
export function requestFacts(pod: PodBody): unknown[] {
  const { spec, status } = pod;
  const statuses = [...(status?.containerStatuses ?? []), ...(status?.initContainerStatuses ?? [])];
  const resized = statuses.some(({ resources }) => resources !== undefined);
  return [
    spec.containers.map(({ resources }) => resources),
    spec.initContainers?.map((container) => [container.resources, isSidecar(container)]),
    spec.resources && [
      spec.resources,
      status?.resources,
      status?.allocatedResources,
      isResizeInfeasible(pod),
    ],
    spec.overhead,
    resized && [
      [...spec.containers, ...(spec.initContainers ?? [])].map(({ name }) => name),
      statuses.map(({ name, resources, allocatedResources }) => [name, resources, allocatedResources]),
      isResizeInfeasible(pod),
    ],
  ];
}
