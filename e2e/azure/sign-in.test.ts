import { setTimeout } from "node:timers/promises";
import { seconds } from "@joiner/apis";
import { expect, it, onTestFinished, vi } from "vitest";
import { NEVER, startSubscription } from "./subscription.ts";

const LIFETIME = seconds(4);

it("leaves no rejection unhandled when a token runs out while Entra fails, and says why calls fail", async () => {
  await using azure = await startSubscription();
  await azure.control.setTimings({ tokenLifetime: LIFETIME });
  const { machines } = await azure.provider();
  const unhandled = vi.fn();
  process.on("unhandledRejection", unhandled);
  onTestFinished(() => void process.off("unhandledRejection", unhandled));

  await machines.get("a", NEVER);
  const message = "The secret has expired.";
  await azure.control.addFault({
    path: "/token$",
    effect: { kind: "error", status: 401, code: "invalid_client", message },
  });
  // This call starts a renewal, and then no other waits for it.
  await machines.get("a", NEVER).catch(() => {});
  await setTimeout(2 * LIFETIME);

  expect(unhandled).not.toHaveBeenCalled();
  await expect(machines.get("a", NEVER)).rejects.toThrow(/invalid_client.*The secret has expired/);
});
