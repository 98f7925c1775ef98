import { setTimeout as delay } from "node:timers/promises";
import { getOctokit } from "@actions/github";
import { GateError } from "../model/errors.js";
import { ForgeError } from "../model/forge.js";
import { explain, type Failure, retryDelay } from "./failure.js";
import { lightFetch } from "./fetch.js";

export interface ClientOptions {
  token: string;
  /** `owner/name`. */
  repository: string;
  apiUrl: string;
  /** Empty or absent on hosts with no GraphQL, such as Gitea. */
  graphqlUrl?: string;
  serverUrl: string;
  /** What messages call the token. Default: `token`. */
  tokenName?: string;
  timeoutMs?: number;
  sleep?(ms: number): Promise<void>;
}

export type Query = Record<string, string | number | boolean>;
export type Method = "POST" | "PATCH" | "PUT" | "DELETE";

interface Reply {
  data: unknown;
  headers: Record<string, string | number | undefined>;
}

const MAX_PAGES = 100;

/**
 * Paths that start with `/` are below the API's root; others are below `/repos/{owner}/{repo}/`. Encode their parts.
 * Every call waits out short rate limits and throws ForgeError. Only calls that are safe to repeat are retried after
 * a server error or a time-out.
 */
export class GitHubClient {
  private readonly octokit: ReturnType<typeof getOctokit>;

  constructor(readonly options: ClientOptions) {
    const quiet = (): void => {};
    this.octokit = getOctokit(options.token, {
      baseUrl: options.apiUrl.replace(/\/+$/, ""),
      userAgent: "steergate",
      request: { fetch: lightFetch },
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    });
  }

  async get<Data>(path: string, query?: Query, accept?: string): Promise<Data> {
    return (await this.call("GET", this.urlOf(path, query), { repeatable: true, accept })).data as Data;
  }

  /** Undefined for a resource that is missing, hidden or deleted. */
  find<Data>(path: string, query?: Query, accept?: string): Promise<Data | undefined> {
    return unlessStatus([404, 410], this.get<Data>(path, query, accept));
  }

  /** Every page. `key` names the list in replies that wrap it, such as `check_runs`. */
  async list<Item>(path: string, query?: Query, key?: string): Promise<Item[]> {
    const items: Item[] = [];
    let url = this.urlOf(path, { per_page: 100, ...query });
    for (let page = 0; page < MAX_PAGES; page++) {
      const { data, headers } = await this.call("GET", url, { repeatable: true });
      items.push(...(((key ? (data as Record<string, unknown>)[key] : data) ?? []) as Item[]));
      const next = /<[^>?]*(\?[^>]*)>;\s*rel="next"/.exec(String(headers.link))?.[1];
      if (next === undefined) return items;
      // Only the query is taken, so the token never follows a link to another host.
      url = this.urlOf(path) + next;
    }
    throw new GateError(
      "too-many-pages",
      `GitHub lists more than ${items.length} items at ${path}, and the gate does not judge part of a list.`,
      "Continue the work in a new pull request.",
    );
  }

  /** A POST is sent once unless it is `repeatable`. Say `repeatable: false` of a PATCH that appends. */
  async send<Data>(
    method: Method,
    path: string,
    body?: object,
    { repeatable = method !== "POST" } = {},
  ): Promise<Data> {
    return (await this.call(method, this.urlOf(path), { repeatable, body })).data as Data;
  }

  get hasGraphql(): boolean {
    return Boolean(this.options.graphqlUrl);
  }

  /** For queries. Errors that arrive with HTTP 200 throw too, with status 200. */
  async graphql<Data>(query: string, variables: Record<string, unknown> = {}): Promise<Data> {
    const request = { repeatable: true, body: { query, variables } };
    const reply = await this.call("POST", this.options.graphqlUrl ?? "", request);
    return (reply.data as { data: Data }).data;
  }

  private urlOf(path: string, query: Query = {}): string {
    const search = new URLSearchParams(
      Object.entries(query).map(([name, value]): [string, string] => [name, String(value)]),
    );
    const absolute = path.startsWith("/") ? path : `/repos/${this.options.repository}${path && `/${path}`}`;
    return search.size > 0 ? `${absolute}?${search}` : absolute;
  }

  private async call(
    method: "GET" | Method,
    url: string,
    { repeatable, body, accept }: { repeatable: boolean; body?: object; accept?: string },
  ): Promise<Reply> {
    const { timeoutMs = 30_000, sleep = delay, tokenName = "token", graphqlUrl } = this.options;
    for (let tries = 1; ; tries++) {
      try {
        const whole = url === graphqlUrl ? new URL(url) : undefined;
        const reply: Reply = await this.octokit.request({
          method,
          ...(whole && { baseUrl: whole.origin }),
          // Octokit reads `:name` and `{name}` in a URL as placeholders, even in an IPv6 address.
          url: (whole ? whole.pathname + whole.search : url).replace(/[:{}]/g, encodeURIComponent),
          data: body,
          headers: accept ? { accept } : {},
          request: { signal: AbortSignal.timeout(timeoutMs) },
        });
        if (url === graphqlUrl) throwGraphqlErrors(reply);
        return reply;
      } catch (thrown) {
        const wait = retryDelay(thrown as Failure, tries, repeatable);
        if (wait === undefined) throw explain(thrown as Failure, `${method} ${url.replace(/\?.*/, "")}`, tokenName);
        await sleep(wait);
      }
    }
  }
}

function throwGraphqlErrors(response: Reply): void {
  const { errors = [] } = response.data as { errors?: { message: string }[] };
  if (errors.length === 0) return;
  const message = errors.map((error) => error.message).join("; ");
  // This is how GraphQL reports a server error.
  const status = /something went wrong/i.test(message) ? 502 : 200;
  throw Object.assign(new Error(message), { status, response });
}

/** Undefined when the call fails with one of these statuses. A rate limit is never one of them. */
export async function unlessStatus<Data>(statuses: readonly number[], call: Promise<Data>): Promise<Data | undefined> {
  try {
    return await call;
  } catch (thrown) {
    if (thrown instanceof ForgeError && statuses.includes(thrown.status ?? 0)) return undefined;
    throw thrown;
  }
}
