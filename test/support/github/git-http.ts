import { spawn } from "node:child_process";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { cleanEnv } from "../environment.js";

/** Answers a fetch with git's own server program. `path` is what follows the repository's name. */
export async function serveGit(folder: string, path: string, request: Request) {
  const env = cleanEnv({
    GIT_PROJECT_ROOT: join(folder, ".git"),
    GIT_HTTP_EXPORT_ALL: "1",
    PATH_INFO: path,
    QUERY_STRING: new URL(request.url).search.slice(1),
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers.get("content-type") ?? undefined,
    HTTP_CONTENT_ENCODING: request.headers.get("content-encoding") ?? undefined,
    GIT_PROTOCOL: request.headers.get("git-protocol") ?? undefined,
  });
  const input = Buffer.from(await request.arrayBuffer());
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  backend.stdin.on("error", () => {}).end(input);
  const output = await buffer(backend.stdout);
  const split = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, split).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  return new Response(output.subarray(split + 4), { status: Number.parseInt(Status, 10), headers });
}
