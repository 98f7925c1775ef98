import { join } from "node:path";
import { createRedactor, redactAll, secretsIn } from "../model/redact.js";
import type { Refusal } from "./event.js";
import { append, bestEffort } from "./session.js";
import type { SnapshotRequest } from "./snapshot.js";
import { stateFolder } from "./store.js";

const REPEATED_FROM = 3;

/** Secrets that are typed into a command, and so are in no variable. Each pattern's group is what stays. */
const TYPED_SECRETS = [
  /((?:token|secret|passw(?:or)?d|passphrase|credentials?|(?:api|access|private)[_-]?key|_(?:key|pass|pwd|pat|auth)|cookie)\\?["']?(?:=|: ?))(?:"[^"]*"|'[^']*'|[^\s&"']+)/gi,
  /(--(?:[a-z]+-)?(?:token|password|secret|api-key) |\b(?:Bearer|Basic|Authorization: token) )(?:"[^"]*"|'[^']*'|[^\s"']+)/gi,
  /(\b(?:mysql\w*|mariadb)\b[^|;&\n]{0,200}? -p|\b(?:sshpass|login)\b[^|;&\n]{0,200}? -p ?|\bset \S*(?:token|secret|password|_key) )(?:"[^"]*"|'[^']*'|[^\s"']+)/gi,
  /(:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g,
  /(\s(?:-u|--user)[ =]["']?[^\s:]+:)[^\s"']+/g,
  /()\b(?:sk-|[sr]k_live_|xox[a-z]-|glpat-|npm_|hf_|AIza|A[KS]IA|eyJ)[\w.-]{16,}/g,
  /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[\w\s+/=\\]+/g,
];

/** Spares most lines the cost of compiling those patterns. */
const MAY_HOLD_ONE = /[=:]|--| -p| set |[\w.-]{19}|\b[Bb](earer|asic|EARER|ASIC) /;

export function redactorFor(env: NodeJS.ProcessEnv): (text: string) => string {
  return createRedactor(secretsIn(env));
}

/** One redacted line of JSON. All of a worktree's sessions share each log, and each line names its own. */
export function log(request: SnapshotRequest, name: "audit.jsonl" | "hook_trips.log", fields: object): void {
  const { incoming, worktree, env } = request;
  const known = redactorFor(env);
  const redact = (text: string): string =>
    MAY_HOLD_ONE.test(text)
      ? TYPED_SECRETS.reduce((rest, typed) => rest.replace(typed, "$1***"), known(text))
      : known(text);
  const { sessionId: session, host, event, tool } = incoming;
  const line = { version: 1, time: new Date().toISOString(), session, host, event, tool: tool?.name };
  const text = JSON.stringify({ ...line, ...redactAll(fields, redact) });
  bestEffort(() => append(join(stateFolder(worktree.gitDir), name), `${text}\n`));
}

/** Logs a block, and gives what the agent is told. */
export function trip(request: SnapshotRequest, { guard, reason }: Refusal): string {
  const trips = request.session.count(`trips-${guard}`);
  log(request, "hook_trips.log", { guard, trips, reason });
  const text = `Steergate (${guard}): ${reason}`;
  if (trips < REPEATED_FROM) return text;
  return `REPEATED VIOLATION: ${guard} has blocked you ${trips} times in this session. Stop, re-read your instructions and change your approach.\n\n${text}`;
}
