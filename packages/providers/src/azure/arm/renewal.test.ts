import {
  bearerTokenAuthenticationPolicy,
  createHttpHeaders,
  createPipelineRequest,
} from "@azure/core-rest-pipeline";
import { minutes, seconds, systemClock } from "@joiner/apis";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { renewing } from "./renewal.ts";

beforeEach(() => void vi.useFakeTimers({ now: minutes(1) }));
afterEach(() => void vi.useRealTimers());

/** The SDK's policy over an Entra whose tokens last ten minutes. */
function signedIn() {
  const entra = { asked: 0, isDown: false };
  const credential = {
    async getToken() {
      entra.asked++;
      if (entra.isDown) throw new Error("Entra is down");
      return { token: `t${entra.asked}`, expiresOnTimestamp: Date.now() + minutes(10) };
    },
  };
  const policy = bearerTokenAuthenticationPolicy({
    credential: renewing(credential, systemClock),
    scopes: "arm",
  });
  /** Gives the token that Azure accepted. */
  const call = async (revoked?: string) => {
    const { request } = await policy.sendRequest(
      createPipelineRequest({ url: "https://127.0.0.1:9" }),
      async (sent) => {
        const challenge = `Bearer error="insufficient_claims", claims="${btoa("{}")}"`;
        return sent.headers.get("Authorization") === revoked
          ? { request: sent, status: 401, headers: createHttpHeaders({ "WWW-Authenticate": challenge }) }
          : { request: sent, status: 200, headers: createHttpHeaders() };
      },
    );
    return request.headers.get("Authorization");
  };
  return { entra, call };
}

it("uses one token until it is nearly out, and then renews it behind a call", async () => {
  const { entra, call } = signedIn();
  expect(await Promise.all([call(), call()])).toEqual(["Bearer t1", "Bearer t1"]);
  await vi.advanceTimersByTimeAsync(minutes(7));
  expect([await call(), entra.asked]).toEqual(["Bearer t1", 1]);
  await vi.advanceTimersByTimeAsync(minutes(2));
  expect([await call(), await call(), entra.asked]).toEqual(["Bearer t1", "Bearer t2", 2]);
});

it("outlives a renewal that fails while no call waits for it", async () => {
  const { entra, call } = signedIn();
  await call();
  entra.isDown = true;
  await vi.advanceTimersByTimeAsync(minutes(9));
  expect([await call(), await call(), entra.asked]).toEqual(["Bearer t1", "Bearer t1", 2]);
  await vi.advanceTimersByTimeAsync(minutes(1) + seconds(10));
  await expect(call()).rejects.toThrow("Entra is down");
  entra.isDown = false;
  expect(await call()).toBe("Bearer t4");
});

it("gives up a token that Azure has revoked", async () => {
  const { call } = signedIn();
  expect([await call(), await call("Bearer t1"), await call()]).toEqual([
    "Bearer t1",
    "Bearer t2",
    "Bearer t2",
  ]);
});
