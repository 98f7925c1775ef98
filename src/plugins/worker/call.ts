/** One request of the gate's, while it is being answered. */
export interface Call {
  signal: AbortSignal;
  /** Calls a function that the gate offered with the request. */
  ask(offer: string, ...args: unknown[]): Promise<unknown>;
  /** The same, blocking the worker, for the parts of a context that are synchronous. */
  askNow(offer: string, ...args: unknown[]): unknown;
}
