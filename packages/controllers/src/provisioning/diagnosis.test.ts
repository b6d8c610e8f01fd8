import { expect, it } from "vitest";
import { node, pod } from "../objects.fixtures.ts";
import { diagnose, freeOn } from "./diagnosis.ts";

const asking = (memory: string) =>
  pod("web", { containers: [{ name: "main", resources: { requests: { memory } } }] });
const room = { allocatable: { memory: "7000Mi", pods: "30" } };
const empty = freeOn(node({}, room), []);

it("names the taint, the label or the resource that keeps a pod off its node", () => {
  expect(
    diagnose(pod("web"), node({ taints: [{ key: "cni", effect: "NoSchedule" }] }, room), empty),
  ).toContain("taint cni:NoSchedule");
  expect(diagnose(pod("web", { nodeSelector: { disk: "ssd" } }), node({}, room), empty)).toContain(
    "disk In [ssd]",
  );
  expect(diagnose(asking("6900Mi"), node({}, room), freeOn(node({}, room), [asking("200Mi")]))).toBe(
    "the node has 6800Mi of memory free, and the pod needs 6900Mi",
  );
});

it("otherwise quotes the scheduler", () => {
  const pending = {
    ...pod("web"),
    status: { conditions: [{ type: "PodScheduled", status: "False" as const, message: "a plugin said no" }] },
  };
  expect(diagnose(pending, node({}, room), empty)).toBe("the scheduler says: a plugin said no");
});
