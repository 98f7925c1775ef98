import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { GitHubClient } from "../../src/github/client.js";
import { scenario } from "./scenarios.js";

/** 127.0.0.1 as IPv6 writes it. Under its usual names, loopback is never sent to a proxy. */
const HOST = "[::ffff:7f00:1]";

async function serve(listener?: Parameters<typeof createServer>[1]) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

describe("behind a proxy", () => {
  async function runWith(variables: (proxy: string) => object, scheme = "http") {
    const job = await scenario();
    const { port } = new URL(job.hub.url);
    const tunnels: string[] = [];
    const { server, url } = await serve();
    server.on("connect", (request, socket) => {
      tunnels.push(request.url);
      const upstream = connect(Number(port), "127.0.0.1");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.on("error", () => upstream.destroy()).pipe(upstream);
      upstream.on("error", () => socket.destroy()).pipe(socket);
    });
    const moved = (from: string) => from.replace("http://127.0.0.1", `${scheme}://${HOST}`);
    const api = { GITHUB_API_URL: moved(job.hub.apiUrl), GITHUB_GRAPHQL_URL: moved(job.hub.graphqlUrl) };
    return { ...(await job.run({ env: { ...api, ...variables(url) } })), tunnels, target: `${HOST}:${port}` };
  }

  test("the Action's requests go through HTTP_PROXY", async () => {
    const { outputs, tunnels, target } = await runWith((proxy) => ({ HTTP_PROXY: proxy }));
    expect(outputs.verdict).toBe("fail");
    expect(new Set(tunnels)).toEqual(new Set([target]));
  });

  test("and through HTTPS_PROXY, up to the stand-in, which speaks no TLS", async () => {
    const { outputs, tunnels, target } = await runWith((proxy) => ({ HTTPS_PROXY: proxy }), "https");
    expect(outputs.verdict).toBe("error");
    expect(new Set(tunnels)).toEqual(new Set([target]));
  });

  test("but not to a host in NO_PROXY", async () => {
    const { outputs, tunnels } = await runWith((proxy) => ({ HTTP_PROXY: proxy, NO_PROXY: HOST }));
    expect([outputs.verdict, tunnels]).toEqual(["fail", []]);
  });
});

describe("with no proxy", () => {
  const JSON_TYPE = { "content-type": "application/json" };
  async function clientOf(listener: Parameters<typeof serve>[0], timeoutMs?: number) {
    const { url } = await serve(listener);
    const options = { token: "t0ken", repository: "acme/shop", apiUrl: url, serverUrl: url };
    return new GitHubClient({ ...options, timeoutMs, sleep: async () => {} });
  }

  test.each(["POST", "DELETE"] as const)("the body of a %s and a compressed reply arrive whole", async (method) => {
    const client = await clientOf(async (request, response) => {
      const echo = gzipSync(Buffer.concat(await request.toArray()));
      response.writeHead(200, { ...JSON_TYPE, "content-encoding": "gzip" }).end(echo);
    });
    const body = { text: "é✓".repeat(50_000) };
    expect(await client.send(method, "echo", body)).toEqual(body);
  });

  test("a reply that is cut short is asked for again", async () => {
    let tries = 0;
    const client = await clientOf((_request, response) => {
      response.writeHead(200, JSON_TYPE);
      if (++tries > 1) response.end("[1]");
      else response.write("[", () => response.destroy());
    });
    expect([await client.get("list"), tries]).toEqual([[1], 2]);
  });

  test.each([false, true])("a server that stalls times out (it has begun to reply: %s)", async (begun) => {
    const client = await clientOf((_request, response) => void (begun && response.write("[")), 100);
    await expect(client.send("POST", "slow")).rejects.toThrow(/did not answer POST.*timeout/);
  });

  test("a redirect to another server is followed without the token", async () => {
    const store = await serve(({ headers }, response) => response.end(`token: ${headers.authorization}`));
    const client = await clientOf((_request, response) => response.writeHead(302, { location: store.url }).end());
    expect(await client.get("logs")).toBe("token: undefined");
  });
});
