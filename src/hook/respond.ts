import { existsSync } from "node:fs";
import { join } from "node:path";
import { problemOf } from "../model/errors.js";
import type { Fields } from "../model/fields.js";
import type { HookEventName, HostName } from "../sdk/hook.js";
import { readText } from "./disk.js";
import type { Incoming, Reply } from "./event.js";
import { handle } from "./handle.js";
import { sessionFields } from "./hosts/adapter.js";
import { HOST_FILES, ownCommand } from "./hosts/files.js";
import { ADAPTERS, readIncoming, senderOf } from "./hosts/index.js";
import { redactorFor, trip } from "./logs.js";
import { problemText } from "./moment.js";
import { parsePayload } from "./payload.js";
import { Session } from "./session.js";
import type { SnapshotRequest } from "./snapshot.js";
import { sessionWorktree, type Worktree } from "./worktree.js";

export interface HookCall {
  host: HostName;
  event: HookEventName;
  /** All of stdin. */
  input: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Response {
  /** The one JSON object for the host. */
  stdout: string;
  /** For the person, where the reply has no place for it. */
  stderr?: string;
}

/** Never throws: a tool that could not be judged is denied, and anything else goes on with a word to the person. */
export async function respond({ host: named, event, input, cwd, env }: HookCall): Promise<Response> {
  let incoming: Incoming = { host: named, event, sessionId: "unknown", cwd };
  const locate = (): SnapshotRequest | undefined => {
    const sessionIn = ({ gitDir }: Worktree): Session => new Session(gitDir, incoming.sessionId);
    const project = env[ADAPTERS[incoming.host].projectVariable ?? ""] || undefined;
    const worktree = sessionWorktree(incoming.cwd, project, (other) => existsSync(sessionIn(other).folder));
    return worktree && { incoming, worktree, session: sessionIn(worktree), env };
  };
  const answer = async (payload: Fields | undefined): Promise<Reply> => {
    if (payload === undefined && event.endsWith("-tool")) return {};
    const sender = senderOf(named, payload ?? {});
    const session = sessionFields(payload ?? {});
    // Copilot speaks Claude Code's protocol to Claude Code's hooks. Cursor keeps to its own.
    incoming = { ...incoming, ...session, cwd: session.cwd ?? cwd, host: sender === "cursor" ? sender : named };
    const request = locate();
    if (request === undefined || (sender !== named && hasOwnHooks(sender, request))) return {};
    incoming = readIncoming(incoming.host, event, payload ?? {}, cwd);
    return handle({ ...request, incoming });
  };

  let reply: Reply;
  try {
    reply = await answer(parsePayload(input));
  } catch (thrown) {
    const problem = problemOf(thrown);
    const reason = redactorFor(env)(problemText(problem));
    const request = locate();
    if (event !== "pre-tool") reply = { message: `Steergate: ${reason}` };
    else reply = { deny: request ? trip(request, { guard: problem.code, reason }) : `Steergate: ${reason}` };
  }
  const adapter = ADAPTERS[incoming.host];
  return {
    stdout: JSON.stringify(adapter.write(reply, incoming)),
    stderr: adapter.showsMessages ? undefined : reply.message,
  };
}

/** Then the same event comes a second time, through the host's own settings. */
function hasOwnHooks(host: HostName, { worktree }: SnapshotRequest): boolean {
  return ownCommand(host).test(readText(join(worktree.root, HOST_FILES[host])) ?? "");
}
