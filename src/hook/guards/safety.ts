import { dirname, isAbsolute, resolve } from "node:path";
import { isWithin, physicalPath, readText, statOf } from "../disk.js";
import type { Refusal } from "../event.js";
import type { Moment } from "../moment.js";
import { type ShellCommand, texts } from "../shell/command.js";
import { readOptions } from "../shell/options.js";
import type { Argument } from "../shell/words.js";
import { type Action, homeOf } from "../targets.js";
import { gitDanger } from "./git-safety.js";

const DISK = /^\/dev\/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper\/)/;
const SLASH_COMMAND = /(^|\n|\\n|body\\?["']?\s*[:=]\s*\\?["']?)[ \t]*\/steergate\b/i;
const POSTS_COMMENTS = /^(gh|hub|tea|glab|curl|wget|https?|xh)$/;
const MAX_BODY_BYTES = 1024 * 1024;
const FOR_PEOPLE = "`/steergate` commands are for maintainers. Fix the finding, or say why it should be waived.";

export function safetyGuard(moment: Moment, { tool, commands, writes }: Action): Refusal | undefined {
  const posts = tool.kind === "other" && /comment|review|reply/i.test(tool.name);
  const bodies = posts ? Object.values(tool.input).filter((value) => typeof value === "string") : [];
  const disk = writes.find(({ absolute }) => DISK.test(absolute));
  const reason =
    (bodies.some((text) => SLASH_COMMAND.test(text)) ? FOR_PEOPLE : undefined) ??
    (disk && `This would overwrite the disk ${disk.absolute}. Leave that to the user.`) ??
    commands.map((command) => destruction(command, moment) ?? selfService(command, moment)).find(Boolean) ??
    gitDanger(commands, moment.worktree);
  return reason === undefined ? undefined : { guard: "safety", reason };
}

function destruction({ name, args, cwd }: ShellCommand, moment: Moment): string | undefined {
  if (/^(mkfs(\..+)?|wipefs|blkdiscard)$/.test(name) && texts(args).some((text) => text.startsWith("/dev/"))) {
    return `\`${name}\` erases a disk. Leave that to the user.`;
  }
  if (name === "gh" && texts(args).slice(0, 2).join(" ") === "repo delete")
    return "Leave deleting a repository to the user.";
  const { has, operands } = readOptions(args);
  const isSweeping = /^(rm|chmod|chown|chgrp)$/.test(name) && has("-r", "-R", "--recursive");
  const findsAll = name === "find" && args.length === 2 && args[1]?.text === "-delete";
  if (!isSweeping && !findsAll) return undefined;
  // Changing the modes of a whole checkout is routine, and loses nothing.
  const keepsFiles = name.startsWith("ch");
  const vital = operands.find((operand) => isVital(operand, cwd, moment, keepsFiles));
  return (
    vital &&
    `\`${name}\` on ${vital.text} would wreck the repository, the home folder or the system. Name just what you mean.`
  );
}

function isVital(
  { text, unknown, glob }: Argument,
  cwd: string | undefined,
  moment: Moment,
  keepsFiles: boolean,
): boolean {
  if (unknown) return /^(~|\$HOME|\$\{HOME\})\/?\*?$/.test(text);
  if (text === "" || (cwd === undefined && !isAbsolute(text))) return false;
  const folder = glob ? text.replace(/(^|\/)\.?\*+\/?$/, "$1") : text;
  const path = physicalPath(resolve(cwd ?? "", folder), { followLast: /(^|\/)$/.test(folder) });
  const { root, gitDir, commonDir } = moment.worktree;
  if (keepsFiles && isWithin(root, path)) return false;
  const isSystem =
    dirname(path) === path ||
    /^\/(bin|boot|dev|etc|home|lib\w*|opt|root|sbin|usr(\/\w+)?|var|Users|System)$/.test(path);
  const home = homeOf(moment.env);
  return (
    isSystem || [root, gitDir, commonDir, ...(home ? [physicalPath(home)] : [])].some((kept) => isWithin(path, kept))
  );
}

/** The agent deciding, in a person's place, what the gate asks of it. */
function selfService(command: ShellCommand, { task }: Moment): string | undefined {
  if (POSTS_COMMENTS.test(command.name) && postedTexts(command).some((text) => SLASH_COMMAND.test(text)))
    return FOR_PEOPLE;
  const [verb, ...rest] = steergateArguments(command) ?? [];
  if (rest.includes("--help")) return undefined;
  if (verb === "hook" && rest.length > 0 && rest[0] !== "install")
    return "The gate's hooks are for the host to call and the user to remove.";
  const hasTask = task.scope.length > 0 || task.validators.length > 0;
  return verb === "task" && rest.length > 0 && hasTask ? "The task is set. Leave changing it to the user." : undefined;
}

/** What follows `steergate`, when the command runs it directly or through a package manager. */
export function steergateArguments({ name, args }: ShellCommand): string[] | undefined {
  const words = texts(args);
  if (/^steergate(@|$)/.test(name)) return words;
  if (!/^(node|npm|pnpm|yarn|bunx?)$/.test(name)) return undefined;
  const at = words.findIndex((word) => /(^|\/)steergate(@[\w.]+|\/dist\/cli\.js)?$/.test(word));
  return at < 0 ? undefined : words.slice(at + 1);
}

function postedTexts({ name, args, cwd, inputs, stdin = "" }: ShellCommand): string[] {
  const words = texts(args);
  if (name === "gh" && !words.some((word) => /^(comment|review|api|close|reopen)$/.test(word))) return [];
  const named = words.filter(
    (word, index) => /^(--body-file|-F|--input)$/.test(words[index - 1] ?? "") || /(^|=)@|^--body-file=/.test(word),
  );
  const files = [...named.map((word) => word.replace(/^.*[=@]/, "")), ...texts(inputs)].map((path) =>
    resolve(cwd ?? "", path),
  );
  const bodies = files
    .filter((file) => (statOf(file)?.size ?? 0) <= MAX_BODY_BYTES)
    .flatMap((file) => readText(file) ?? []);
  return [...words.map((word) => word.replace(/^(-b|--comment=)/, "")), stdin, ...bodies];
}
