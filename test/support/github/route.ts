import type { RepositoryState, Scope, Token } from "./state.js";

/** Thrown by a route to answer with an error. A `violation` is one that a correct client never earns. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly violation = false,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export interface Call {
  repo: RepositoryState;
  token: Token;
  /** Path and query parameters, typed as the schema says. */
  // biome-ignore lint/suspicious/noExplicitAny: checked against GitHub's schema before any route sees it
  params: Record<string, any>;
  body: Call["params"];
  serverUrl: string;
  /** One page of a list, with the `link` header set. */
  page<Item>(items: readonly Item[]): Item[];
}

/** Returns only the fields that mean something: the other required ones are filled in from the schema. */
export interface Route {
  /** Any one of these will do. GET needs read access and the rest need write. None means metadata. */
  scopes?: Scope[];
  serve(call: Call): unknown;
}

export type Routes = Record<string, Route>;

export function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Refusal(404, "Not Found");
  return value;
}

export function limit(holds: boolean, message: string) {
  if (!holds) throw new Refusal(422, message, true);
}
