import type { Container, PodSpec, ResourceList } from "@joiner/apis";
import { describe, expect, it } from "vitest";
import { podRequests } from "./requests.ts";

const asking = (requests: ResourceList, traits: Partial<Container> = {}): Container => ({
  name: "main",
  resources: { requests },
  ...traits,
});
const sidecar = (cpu: number) => asking({ cpu }, { name: "sidecar", restartPolicy: "Always" });

describe("podRequests", () => {
  it.each<[string, Partial<PodSpec>, Record<string, number>]>([
    [
      "adds up containers",
      { containers: [asking({ cpu: "250m" }), asking({ cpu: 1, memory: "1Ki" })] },
      { cpu: 1250, memory: 1024 },
    ],
    [
      "takes a missing request from the limit",
      { containers: [{ name: "a", resources: { requests: { cpu: 0 }, limits: { cpu: 2, memory: 5 } } }] },
      { cpu: 0, memory: 5 },
    ],
    [
      "takes an init container only where it is larger",
      { initContainers: [asking({ cpu: 3, memory: 1 })], containers: [asking({ cpu: 1, memory: 2 })] },
      { cpu: 3000, memory: 2 },
    ],
    [
      "adds sidecars to the containers",
      { initContainers: [sidecar(1)], containers: [asking({ cpu: 1 })] },
      { cpu: 2000 },
    ],
    [
      "adds to an init container only the sidecars before it",
      { initContainers: [sidecar(1), asking({ cpu: 5 }), sidecar(2)] },
      { cpu: 6000 },
    ],
    ["adds overhead", { containers: [asking({ cpu: "900m" })], overhead: { cpu: "250m" } }, { cpu: 1150 }],
    [
      "lets pod-level requests stand for the containers'",
      { containers: [asking({ cpu: 1, memory: 7 })], resources: { requests: { cpu: 3 } } },
      { cpu: 3000, memory: 7 },
    ],
    [
      "takes a pod-level limit only where no container asks",
      { containers: [asking({ cpu: 1 })], resources: { limits: { cpu: 4, memory: 9 } } },
      { cpu: 1000, memory: 9 },
    ],
  ])("%s", (_, spec, expected) => {
    expect(podRequests({ spec: { containers: [], ...spec } })).toEqual({ ...expected, pods: 1 });
  });

  it("counts the larger of spec and status during a resize, and the status if the resize is infeasible", () => {
    const spec = { containers: [asking({ cpu: 4, memory: 1 })] };
    const containerStatuses = [{ name: "main", resources: { requests: { cpu: 1, memory: 2 } } }];
    const conditions = [{ type: "PodResizePending", status: "True" as const, reason: "Infeasible" }];
    expect(podRequests({ spec, status: { containerStatuses } })).toMatchObject({ cpu: 4000, memory: 2 });
    expect(podRequests({ spec, status: { containerStatuses, conditions } })).toMatchObject({ cpu: 1000 });
  });

  it("counts a resize of the whole pod in the same way, for the resources that the pod itself requests", () => {
    const spec = { containers: [asking({ memory: 1 })], resources: { requests: { cpu: 2 } } };
    const held = (cpu: number) => ({ resources: { requests: { cpu, memory: 9 } } });
    const conditions = [{ type: "PodResizePending", status: "True" as const, reason: "Infeasible" }];
    expect(podRequests({ spec, status: held(4) })).toEqual({ cpu: 4000, memory: 1, pods: 1 });
    expect(podRequests({ spec, status: held(1) }).cpu).toBe(2000);
    expect(podRequests({ spec, status: { ...held(1), conditions } }).cpu).toBe(1000);
  });
});
