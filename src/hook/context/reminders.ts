import { join } from "node:path";
import { count } from "../../model/text.js";
import { type Moment, problemText, tellUser } from "../moment.js";
import { bestEffort } from "../session.js";
import { readStored, stateFolder, writeStored } from "../store.js";
import type { Write } from "../targets.js";
import { headStamp } from "../worktree.js";
import { hasWord } from "./words.js";

const DOCUMENT = /\.(mdx?|mdc|markdown|rst|txt|adoc)$|(^|\/)\.\w+rules$/i;

export function countPrompt(moment: Moment): void {
  const prompts = moment.session.count("prompts");
  if (!moment.snapshot.hooks.promptWarnings.includes(prompts)) return;
  const text = `Steergate: this session has reached ${count(prompts, "prompt")}, and early instructions may be fading. Consider committing the work and starting a new session.`;
  moment.messages.push(text);
  moment.context.push(text);
}

export function countEdit({ session, snapshot, worktree, context }: Moment): void {
  const every = snapshot.hooks.uncommittedEdits;
  if (every === 0) return;
  const head = headStamp(worktree);
  if (session.read("edits-head") !== head) {
    session.forget("edits");
    bestEffort(() => session.write("edits-head", head));
  }
  const edits = session.count("edits");
  if (edits === 0 || edits % every !== 0) return;
  context.push(
    `Steergate: you have made ${count(edits, "edit")} since the last commit. If committing is part of your task, commit what works now.`,
  );
}

export function warnOfStrayRules({ snapshot, context }: Moment, writes: readonly Write[]): void {
  const warnings = snapshot.hooks.canonicalRules.flatMap(({ file, keywords }) =>
    writes.flatMap(({ inside = "", edit: { added = "", replaced = "" } }) => {
      if (!DOCUMENT.test(inside) || inside === file.replace(/^\.\//, "")) return [];
      const keyword = keywords.find((word) => hasWord(added, word) && !hasWord(replaced, word));
      if (keyword === undefined) return [];
      return `Steergate: rules about "${keyword}" belong in ${file}. If what you wrote in ${inside} is one, move it there and link to it.`;
    }),
  );
  context.push(...new Set(warnings));
}

/** What could not be loaded, once a session, and an admin's message, once for each change of the managed policy. */
export function giveNews(moment: Moment): void {
  const { snapshot, session, worktree } = moment;
  for (const problem of snapshot.problems) {
    if (!session.once(`problem-${problem.message}`)) continue;
    const effect =
      snapshot.retryAt === undefined
        ? ""
        : " Until then, hooks keep to the last rules that they could read, or to the defaults.";
    tellUser(moment, `Steergate: ${problemText(problem)}${effect}`);
  }
  if (snapshot.managed === undefined) return;
  const { digest, message } = snapshot.managed;
  const file = join(stateFolder(worktree.commonDir), "managed-seen.json");
  if (readStored<{ version: 1; digest: string }>(file)?.digest === digest) return;
  bestEffort(() => writeStored(file, { version: 1, digest }));
  moment.messages.push(`Steergate: ${message}`);
  moment.context.push(`Steergate: ${message}`);
}
