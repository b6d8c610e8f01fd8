import { podRequests } from "@joiner/solver";
import { expect, it } from "vitest";
import { stripPod } from "./strip.ts";

it("keeps a pod's requests and host ports, and none of its environment, commands or other annotations", () => {
  const container = {
    name: "main",
    env: [{ name: "KEY", value: "hunter2" }],
    command: ["hunter2"],
    resources: { requests: { cpu: "1" } },
    ports: [{ containerPort: 80 }, { hostPort: 9000 }],
  };
  const sidecar = { ...container, name: "mesh", restartPolicy: "Always" };
  const full = {
    metadata: { name: "web", annotations: { applied: "hunter2" } },
    spec: { containers: [container], initContainers: [sidecar], overhead: { cpu: "250m" } },
  };
  const stripped = stripPod(full);
  expect(JSON.stringify(stripped)).not.toContain("hunter2");
  expect(podRequests(stripped)).toEqual({ cpu: 2250, pods: 1 });
  expect(stripped.spec.containers[0]?.ports).toEqual([{ hostPort: 9000 }]);
});

it("keeps what a pod holds while it is resized as a whole", () => {
  const shrinking = {
    metadata: { name: "web" },
    spec: { containers: [{ name: "main" }], resources: { requests: { cpu: "1" } } },
    status: { resources: { requests: { cpu: "2" } }, allocatedResources: { cpu: "3" } },
  };
  expect(podRequests(stripPod(shrinking)).cpu).toBe(3000);
});
