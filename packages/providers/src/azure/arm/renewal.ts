import type { AccessToken, GetTokenOptions, TokenCredential } from "@azure/identity";
import { type Clock, minutes, seconds } from "@joiner/apis";

const RENEWED_BEFORE = minutes(2);
const RETRY = seconds(5);
/** A token with less time left might run out on its way. */
const SPENT = seconds(1);

/**
 * Keeps one scope's token, and renews it ahead of time without holding up a call. The SDK's policy would do the same, but
 * leaves a failed renewal unhandled, which ends the process. So it is told that each token has run out, and always asks here.
 */
export function renewing(credential: TokenCredential, clock: Clock): TokenCredential {
  let held: AccessToken | undefined;
  let renewAt = 0;
  const fetch = async (scopes: string | string[], options: GetTokenOptions): Promise<AccessToken> => {
    const token = await credential.getToken(scopes, options);
    if (!token) throw new Error("The credential gave no token");
    held = token;
    renewAt = Math.min(token.expiresOnTimestamp - RENEWED_BEFORE, token.refreshAfterTimestamp ?? Infinity);
    return token;
  };
  return {
    async getToken(scopes, options = {}) {
      const now = clock.now();
      // Azure sends claims with its refusal of a token.
      if (options.claims) held = undefined;
      if (!held || now >= held.expiresOnTimestamp - SPENT)
        return { ...(await fetch(scopes, options)), expiresOnTimestamp: 0 };
      if (now >= renewAt) {
        renewAt = now + RETRY;
        // A lasting failure reaches the first call after the token has run out.
        fetch(scopes, { ...options, abortSignal: undefined }).catch(() => {});
      }
      return { ...held, expiresOnTimestamp: 0 };
    },
  };
}
