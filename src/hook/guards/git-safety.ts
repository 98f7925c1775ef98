import { type GitCall, gitCall, type ShellCommand, texts } from "../shell/command.js";
import { readOptions } from "../shell/options.js";
import { currentBranch, defaultBranches, type Worktree, worktreeAt } from "../worktree.js";

const VALUED: Record<string, string> = {
  commit: "-m -F -C -c -t --message --file --author --date --trailer --template --fixup --squash --reuse-message",
  merge: "-m -F -s -X --message --file",
  push: "-o --push-option --repo --receive-pack --exec",
  clean: "-e --exclude",
  restore: "-s --source",
  checkout: "-b -B --orphan",
  switch: "-c -C --create --orphan",
};
const RUNS_HOOKS = /^(commit|push|merge|pull|rebase|am|cherry-pick|revert)$/;
const SKIPS_HOOKS = "skips the repository's git hooks. Run it without that, and fix what they report.";
const DISCARDS = "discards uncommitted work for good, the user's too. Name the files, or use `git stash`.";

/** Why one of a line's git commands may not run. */
export function gitDanger(commands: readonly ShellCommand[], worktree: Worktree): string | undefined {
  let switchedTo: string | undefined;
  const exported: string[] = [];
  for (const command of commands) {
    if (command.name === "export") exported.push(...texts(command.args));
    if (command.name !== "git") continue;
    const call = gitCall(command);
    const { verb, args } = call;
    const { has, values, operands } = readOptions(args, {
      valued: VALUED[verb],
      attached: verb === "commit" ? "-u -S" : "",
    });
    const words = texts(operands);
    const isEverything = words.some((word) => /^(\.\/?|:\/|\*)$/.test(word));
    const danger = hookDanger(call, [...exported, ...command.assignments], has);
    if (danger) return danger;
    if (verb === "config" && /(^| )core\.hookspath (\/dev\/null)?$/i.test(words.join(" ")))
      return `Emptying \`core.hooksPath\` ${SKIPS_HOOKS}`;
    if (verb === "reset" && has("--hard")) return `\`git reset --hard\` ${DISCARDS}`;
    if (
      verb === "clean" &&
      has("-f", "--force") &&
      !has("-n", "--dry-run", "-X") &&
      (isEverything || words.length === 0)
    ) {
      return "`git clean` with no path deletes every untracked file for good, the user's too. Name the files.";
    }
    if (verb === "stash" && words[0] === "clear")
      return "`git stash clear` drops the user's stashes. Drop only your own.";
    if (verb === "restore" && isEverything && (!has("-S", "--staged") || has("-W", "--worktree"))) {
      return `\`git restore\` of everything ${DISCARDS}`;
    }
    if (verb === "checkout" || verb === "switch") {
      if (has("-f", "--force", "--discard-changes") || (isEverything && !has("--ours", "--theirs"))) {
        return `This \`git ${verb}\` ${DISCARDS}`;
      }
      const [created] = texts(values("-b", "-B", "-c", "-C", "--create", "--orphan"));
      if (!texts(args).includes("--")) switchedTo = created ?? words[0] ?? switchedTo;
    }
    if (verb !== "push" || has("-n", "--dry-run")) continue;
    const repository = (call.cwd === undefined ? undefined : worktreeAt(call.cwd)) ?? worktree;
    const branch = overwrittenBranch(words.slice(1), has, repository, switchedTo ?? currentBranch(repository));
    if (branch)
      return `This would force-push to ${branch}, the default branch, or delete it. Push to a branch of your own.`;
  }
  return undefined;
}

type Has = (...names: string[]) => boolean;

function hookDanger({ verb, settings }: GitCall, assignments: readonly string[], has: Has): string | undefined {
  if (!RUNS_HOOKS.test(verb)) return undefined;
  if (has("--no-verify", "--no-verif", "--no-veri") || (verb === "commit" && has("-n")))
    return `\`--no-verify\` ${SKIPS_HOOKS}`;
  const turnedOff = [...settings, ...assignments].find((text) =>
    /^core\.hookspath=|^(HUSKY|LEFTHOOK)=(0|false)$/i.test(text),
  );
  return turnedOff && `\`${turnedOff}\` ${SKIPS_HOOKS}`;
}

function overwrittenBranch(refspecs: string[], has: Has, repository: Worktree, current = "HEAD"): string | undefined {
  const defaults = defaultBranches(repository);
  const forced = has("-f", "--force", "--force-with-lease", "-d", "--delete");
  if (has("--mirror") || (forced && has("--all", "--branches"))) return defaults[0];
  const destinations = (refspecs.length > 0 || has("--tags") ? refspecs : ["HEAD"])
    .filter((refspec) => forced || /^(\+|:.)/.test(refspec))
    .map((refspec) => refspec.replace(/^.*:|^\+/, "").replace(/^(refs\/)?heads\//, ""))
    .map((name) =>
      /^(HEAD|@)$|^\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD)\)$/.test(name) ? current : name,
    );
  return defaults.find((name) => destinations.includes(name) || destinations.includes("*"));
}
