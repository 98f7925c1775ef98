import { unescape as percentDecoded } from "node:querystring";
import { setTimeout as sleep } from "node:timers/promises";
import { GateError, messageOf } from "../../../src/sdk/builtin.js";
import { listOf, textOf, valueAt } from "../documents/values.js";
import type { AddedPackage } from "./added.js";

/** `created` is absent when the registry gives no dates. */
export type Listing = { exists: false } | { exists: true; created?: number };

const VALID_NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;
const ACCEPT = { npm: "application/json", pypi: "application/vnd.pypi.simple.v1+json, text/html;q=0.1" };
const RETRY_DELAYS_MS = [250, 1000];
const TIMEOUT_MS = 30_000;

export async function lookUp(
  { ecosystem, name }: AddedPackage,
  registry: string,
  signal: AbortSignal,
): Promise<Listing> {
  // Any other name could lead to another path of the registry.
  if (!VALID_NAME.test(name)) return { exists: false };
  const url = new URL(ecosystem === "npm" ? name.replace("/", "%2f") : `${name}/`, registry.replace(/\/?$/, "/"));
  const headers: Record<string, string> = { accept: ACCEPT[ecosystem] };
  if (url.username || url.password) {
    headers.authorization = `Basic ${Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString("base64")}`;
    url.username = url.password = "";
  }

  let cause = "";
  for (const delay of [0, ...RETRY_DELAYS_MS]) {
    await sleep(delay, undefined, { signal });
    try {
      const response = await fetch(url, {
        headers,
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
      });
      const body = await response.text();
      if (response.status === 404 || response.status === 410) return { exists: false };
      if (response.ok) return ecosystem === "npm" ? npmListing(JSON.parse(body)) : pypiListing(body);
      cause = `it answered ${response.status}`;
      if (response.status < 500 && response.status !== 429) break;
    } catch (thrown) {
      cause = thrown instanceof SyntaxError ? "its answer is not JSON" : messageOf((thrown as Error).cause ?? thrown);
    }
  }
  throw new GateError(
    "registry-unreachable",
    `The registry at ${url.origin} could not be asked about ${name}: ${cause}.`,
    "Run it again, or correct the registry's address. List private packages under the option `ignore`.",
  );
}

function npmListing(document: unknown): Listing {
  if (valueAt(document, "time", "unpublished")) return { exists: false };
  return dated([valueAt(document, "time", "created")]);
}

function pypiListing(body: string): Listing {
  if (body.trimStart().startsWith("<")) return { exists: /<a\s/i.test(body) };
  const files = listOf(valueAt(JSON.parse(body), "files"));
  return files.length === 0 ? { exists: false } : dated(files.map((file) => valueAt(file, "upload-time")));
}

function dated(dates: readonly unknown[]): Listing {
  const [created] = dates
    .map((date) => Date.parse(textOf(date)))
    .filter(Number.isFinite)
    .sort((first, second) => first - second);
  return { exists: true, created };
}
