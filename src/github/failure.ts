import { ForgeError } from "../model/forge.js";
import { clip } from "../model/text.js";

/** What Octokit throws. There is no response when the connection failed or timed out. */
export interface Failure extends Error {
  status?: number;
  response?: { headers: Record<string, string | number | undefined> };
}

const MAX_TRIES = 4;
/** A longer limit is reported, not waited for: runner minutes cost more than a re-run. */
const LONGEST_WAIT_MS = 120_000;

function rateLimitWait({ status = 0, response, message }: Failure): number | undefined {
  if (!response || ![200, 403, 429].includes(status)) return undefined;
  const { "retry-after": after, "x-ratelimit-remaining": remaining, "x-ratelimit-reset": reset } = response.headers;
  if (after !== undefined) return Number(after) * 1000;
  if (remaining === "0") return Math.max(0, Number(reset) * 1000 - Date.now()) + 1000;
  return status === 429 || /rate limit/i.test(message) ? 60_000 : undefined;
}

function isOutage({ status = 0, response }: Failure): boolean {
  return !response || status >= 500;
}

/** How long to wait before the next try, if there should be one. */
export function retryDelay(failure: Failure, tries: number, repeatable: boolean): number | undefined {
  if (tries >= MAX_TRIES) return undefined;
  const limited = rateLimitWait(failure);
  if (limited !== undefined) return limited <= LONGEST_WAIT_MS ? limited : undefined;
  return repeatable && isOutage(failure) ? 250 * 3 ** (tries - 1) : undefined;
}

/** Every rate limit gets status 429, so that callers cannot take one for a missing permission. */
export function explain(failure: Failure, call: string, tokenName: string): ForgeError {
  const said = clip(failure.message.replace(/ - https?:\S+$/, ""), 300);
  const limited = rateLimitWait(failure);
  if (limited !== undefined) {
    const fix = `Re-run the job in ${Math.ceil(limited / 60_000) || 1} min, or give \`${tokenName}\` a higher limit.`;
    return new ForgeError(`GitHub's rate limit stopped ${call}: ${said}`, fix, 429, false);
  }
  const status = failure.response && failure.status;
  const message = status ? `GitHub answered ${call} with ${status}: ${said}` : `GitHub did not answer ${call}: ${said}`;
  if (isOutage(failure)) return new ForgeError(message, "Re-run the job.", status, true);
  const needed = failure.response?.headers["x-accepted-github-permissions"];
  const fix =
    status === 401
      ? `Replace \`${tokenName}\`: it is wrong or has expired.`
      : needed
        ? `Give \`${tokenName}\` this permission: ${String(needed).replaceAll("=", ": ").replaceAll(";", " or")}.`
        : `Check that it exists, and that \`${tokenName}\` has the permission for it.`;
  return new ForgeError(message, fix, status, false);
}
