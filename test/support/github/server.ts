import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { checkRequest, respond } from "./contract.js";
import { serveGit } from "./git-http.js";
import { found, Refusal } from "./route.js";
import { ROUTES } from "./routes.js";
import { type Permissions, RepositoryState, type Token } from "./state.js";

/** The job's own token, with the permissions that the example workflows grant. */
export const JOB_TOKEN = "job-token-0123456789";
/** What a fork's or Dependabot's run gets. */
export const READ_TOKEN = "read-token-0123456789";
/** A personal token of the account `maintainer`. */
export const STEER_TOKEN = "steer-token-0123456789";

const READ: Permissions = {
  actions: "read",
  checks: "read",
  contents: "read",
  issues: "read",
  "pull-requests": "read",
  statuses: "read",
};

export interface Fault {
  /** Part of the route, such as "POST /repos/{owner}/{repo}/issues", "/graphql" or "git". Default: any API call. */
  route?: string | RegExp;
  /** Default 500. */
  status?: number;
  message?: string;
  headers?: Record<string, string>;
  /** How many requests it spoils. Default 1. */
  times?: number;
  /** How many matching requests to let through first. */
  after?: number;
  /** The write takes effect, and only its answer is lost. */
  lands?: boolean;
  /** Cut the connection instead of answering. */
  drop?: boolean;
}

const MATCHERS = Object.keys(ROUTES)
  // Literal segments win over parameters: /issues/comments is not issue "comments".
  .sort((first, second) => first.split("{").length - second.split("{").length)
  .map((route) => ({ route, pattern: new RegExp(`^${route.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`) }));

const json = (status: number, body: unknown, headers: Record<string, string> = {}) =>
  body === undefined ? new Response(null, { status }) : Response.json(body, { status, headers });

/**
 * GitHub, as far as the gate uses it, holding the repository `acme/shop`. Its paths are those of Enterprise Server, so
 * a client that ignores the runner's URLs fails. Use `listen()`, or hand `fetch` to a client and need no socket.
 */
export class GitHubStandIn extends RepositoryState {
  url = "http://127.0.0.1:9";
  readonly tokens = new Map<string, Token>([
    [JOB_TOKEN, { login: "github-actions[bot]", permissions: { ...READ, checks: "write", "pull-requests": "write" } }],
    [READ_TOKEN, { login: "github-actions[bot]", permissions: { ...READ } }],
    [STEER_TOKEN, { login: "maintainer", permissions: { contents: "read", issues: "read", "pull-requests": "write" } }],
  ]);
  /** API calls only, in order. */
  readonly requests: { route: string; path: string; token?: string; body?: unknown; status?: number }[] = [];
  /** Requests and responses that break GitHub's schemas or limits. */
  readonly violations: string[] = [];
  /** Runs before each API call is served, to change the state in the middle of a run. */
  beforeRequest?: (request: GitHubStandIn["requests"][number]) => unknown;
  readonly #repositories = new Map<string, RepositoryState>();
  #faults: Fault[] = [];
  #server?: Server;

  constructor(fullName = "acme/shop") {
    super(fullName);
    this.#repositories.set(fullName, this);
  }

  get apiUrl() {
    return `${this.url}/api/v3`;
  }

  get graphqlUrl() {
    return `${this.url}/api/graphql`;
  }

  addRepository(fullName: string) {
    const repository = new RepositoryState(fullName);
    this.#repositories.set(fullName, repository);
    return repository;
  }

  /** Changes a token's permissions. `undefined` takes one away. */
  grant(token: string, permissions: Permissions) {
    Object.assign(found(this.tokens.get(token)).permissions, permissions);
  }

  fail(fault: Fault) {
    this.#faults.push({ times: 1, after: 0, ...fault });
  }

  async listen(port = 0) {
    this.#server = createServer(async (incoming, outgoing) => {
      const { method, headersDistinct } = incoming;
      const body = await buffer(incoming);
      const headers = Object.entries(headersDistinct).map(([name, values = []]) => [name, values.join(", ")]);
      const init = { method, headers, body: body.length > 0 ? body : undefined } as RequestInit;
      const response = await this.fetch(`${this.url}${incoming.url}`, init).catch(() => undefined);
      if (!response) return void outgoing.destroy();
      outgoing.writeHead(response.status, Object.fromEntries(response.headers));
      outgoing.end(Buffer.from(await response.arrayBuffer()));
    }).listen(port, "127.0.0.1");
    await once(this.#server, "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close() {
    this.#server?.close().closeAllConnections();
  }

  readonly fetch = async (url: string | URL, init?: RequestInit): Promise<Response> => {
    const request = new Request(url, init);
    const { pathname, search } = new URL(url);
    if (!pathname.startsWith("/api/")) return this.#serveWeb(pathname, request);
    const line = `${request.method} ${pathname.replace(/^\/api(\/v3(?!\/graphql))?/, "")}`;
    const text = await request.text();
    const record = {
      route: MATCHERS.find(({ pattern }) => pattern.test(line))?.route ?? line,
      path: `${line}${search}`,
      token: request.headers.get("authorization")?.replace(/^(token|bearer) /i, ""),
      body: text === "" ? undefined : JSON.parse(text),
      status: 0,
    };
    this.requests.push(record);
    await this.beforeRequest?.(record);
    const fault = this.#faultFor(record.route);
    let response = fault && !fault.lands ? undefined : await this.#serveApi(record, line, request);
    if (fault?.drop) throw new TypeError("fetch failed");
    if (fault || !response)
      response = json(fault?.status ?? 500, { message: fault?.message ?? "Server Error" }, fault?.headers);
    record.status = response.status;
    return response;
  };

  #faultFor(route: string) {
    const fault = this.#faults.find(({ route: wanted }) =>
      wanted instanceof RegExp ? wanted.test(route) : wanted === undefined ? route !== "git" : route.includes(wanted),
    );
    if (!fault || fault.after-- > 0) return undefined;
    if (--fault.times <= 0) this.#faults = this.#faults.filter((other) => other !== fault);
    return fault;
  }

  readonly #find = (fullName: string) => {
    const repository = this.#repositories.get(fullName.toLowerCase());
    return repository?.readable ? repository : undefined;
  };

  async #serveApi({ route, path, token: secret, body }: this["requests"][number], line: string, request: Request) {
    try {
      const token = this.tokens.get(secret ?? "");
      if (!token) throw new Refusal(401, "Bad credentials");
      if (!request.headers.has("user-agent")) throw new Refusal(403, "A User-Agent header is required", true);
      if (route === "POST /graphql") {
        const { result, violations } = await (await import("./graphql.js")).runQuery(this, this.#find, token, body);
        this.violations.push(...violations);
        return json(200, result);
      }
      const groups = MATCHERS.find((matcher) => matcher.route === route)?.pattern.exec(line)?.groups ?? {};
      if (!ROUTES[route]) throw new Refusal(404, "The stand-in has no such route", true);
      const url = new URL(request.url);
      const named = Object.entries(groups).map(([name, value]) => [name, decodeURIComponent(value)]);
      const params = checkRequest(route, Object.fromEntries([...named, ...url.searchParams]), body);
      const repo = params.repo === undefined ? this : found(this.#find(`${params.owner}/${params.repo}`));
      authorize(token, ROUTES[route].scopes, request.method);
      const headers = {};
      const page = (items) => pageOf(items, url, headers);
      const value = ROUTES[route].serve({ repo, token, params, body: body ?? {}, serverUrl: this.url, page });
      if (value instanceof Response) return value;
      const answer = respond(route, value);
      return json(answer.status, answer.body, headers);
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Refusal(500, String(error.stack), true);
      if (refusal.violation) this.violations.push(`${path}: ${refusal.message}`);
      return json(refusal.status, { message: refusal.message }, refusal.headers);
    }
  }

  /** Jobs' logs, to which the API redirects, and git. */
  #serveWeb(pathname: string, request: Request) {
    const log = this.checkRuns.find(({ id }) => pathname === `/_logs/${id}`)?.log;
    if (log !== undefined) return new Response(log, { headers: { "content-type": "text/plain" } });
    const [, name = "", rest = ""] = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/.*)$/.exec(pathname) ?? [];
    const repository = this.#find(name);
    if (!repository?.gitFolder) return new Response("Repository not found.", { status: 404 });
    const fault = this.#faultFor("git");
    if (fault) return new Response(null, { status: fault.status ?? 500 });
    const header = request.headers.get("authorization") ?? "";
    if (header.includes(",")) return new Response("Duplicate header: Authorization", { status: 400 });
    const secret = Buffer.from(header.replace(/^basic /i, ""), "base64")
      .toString()
      .split(":")[1];
    if (repository.private && !this.tokens.get(secret)?.permissions.contents) {
      return new Response(null, { status: 401, headers: { "www-authenticate": 'Basic realm="GitHub"' } });
    }
    return serveGit(repository.gitFolder, rest, request);
  }
}

function authorize({ permissions }: Token, scopes: (keyof Permissions)[] | undefined, method: string) {
  const level = method === "GET" ? "read" : "write";
  if (!scopes || scopes.some((scope) => permissions[scope] === "write" || permissions[scope] === level)) return;
  const accepted = scopes.map((scope) => `${scope.replace("-", "_")}=${level}`).join("; ");
  throw new Refusal(403, "Resource not accessible by integration", false, {
    "x-accepted-github-permissions": accepted,
  });
}

function pageOf(items: unknown[], url: URL, headers: Record<string, string>) {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const page = Number(url.searchParams.get("page") ?? 1);
  const last = Math.ceil(items.length / size);
  const link = (number: number, relation: string) => {
    url.searchParams.set("page", String(number));
    return `<${url}>; rel="${relation}"`;
  };
  if (page < last) headers.link = `${link(page + 1, "next")}, ${link(last, "last")}`;
  return items.slice((page - 1) * size, page * size);
}
