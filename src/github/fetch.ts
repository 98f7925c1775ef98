import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { gunzipSync } from "node:zlib";
import { defaults } from "@actions/github/lib/utils";
import { getProxyUrl } from "@actions/http-client/lib/proxy";
import { decode } from "../model/text.js";
import { favourShortRuns } from "../process/v8-flags.js";

interface Request {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** What Octokit reads of a response. */
interface Reply extends Pick<Response, "status" | "statusText" | "url" | "text"> {
  headers: { get(name: string): string | null | undefined } & Iterable<[string, string]>;
  arrayBuffer(): Promise<ArrayBufferLike>;
}

const REDIRECTS = [301, 302, 303, 307, 308];

/** Octokit's `fetch`. A whole one takes longer to load than a small check does to run, so it is kept for the hard cases. */
export async function lightFetch(url: string, request: Request): Promise<Reply> {
  const target = new URL(url);
  if (getProxyUrl(target) === undefined) {
    const reply = await direct(target, request).catch((thrown: unknown) => {
      throw request.signal?.reason ?? thrown;
    });
    // A redirected request has done nothing, so it can be made again.
    if (!REDIRECTS.includes(reply.status)) return reply;
  }
  // Its HTTP parser is WebAssembly.
  favourShortRuns();
  return defaults.request?.fetch(url, request);
}

async function direct(url: URL, { method, headers, body, signal }: Request): Promise<Reply> {
  const send = url.protocol === "https:" ? httpsRequest : httpRequest;
  // Left to itself, Node gives the body of a DELETE no length.
  const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
  const options = { method, signal, headers: { ...headers, ...length, "accept-encoding": "gzip" } };
  const message = await new Promise<IncomingMessage>((resolve, reject) => {
    send(url, options, resolve).on("error", reject).end(body);
  });
  const sent = Buffer.concat(await message.toArray());
  const bytes = message.headers["content-encoding"] === "gzip" && sent.length > 0 ? gunzipSync(sent) : sent;
  return {
    status: message.statusCode ?? 0,
    statusText: message.statusMessage ?? "",
    url: url.href,
    headers: new Map(Object.entries(message.headers).map(([name, value]) => [name, String(value)])),
    text: async () => decode(bytes),
    arrayBuffer: async () => new Uint8Array(bytes).buffer,
  };
}
