import * as z from "zod/mini";
import {
  type ChangedFile,
  clip,
  count,
  defineValidator,
  described,
  type Finding,
  resultOf,
} from "../../src/sdk/builtin.js";
import { lacking } from "../shared/source/lists.js";
import { plainName, type Suppression, suppressionsOn } from "../shared/suppressions/find.js";
import { withoutFollowed } from "../shared/suppressions/followed.js";

/** A file that lost this many lines may have given code, edited on the way, to another. */
const MOVED_LINES = 10;

export default defineValidator({
  id: "regression:suppressions",
  description: "No new comment or annotation silences a linter, a type checker or a coverage tool",
  options: z.strictObject({
    allow: described(
      z._default(z.array(z.string().check(z.minLength(1))), []),
      "Rules that may be silenced, such as `no-console` or `E501`, and directives that may be used, such as `@ts-expect-error`.",
    ),
  }),
  async run({ change: { files }, options, redact }) {
    const added = (await oneForEachRule("head", files)).filter(
      ({ name, rules: [rule = ""] }) => !options.allow.includes(name) && !options.allow.includes(rule),
    );
    const unmoved = added.length === 0 ? [] : await withoutMoved(added, await oneForEachRule("base", files));
    const fresh = await withoutFollowed(unmoved, files);
    const byLine = new Map<string, Suppression>();
    for (const each of fresh) {
      const key = `${each.file.path}\0${each.line}\0${each.name}`;
      byLine.set(key, { ...each, rules: [...(byLine.get(key)?.rules ?? []), ...each.rules] });
    }
    const findings = [...byLine.values()].map((suppression) => findingOf(suppression, redact));
    return resultOf(findings, {
      clean: "No new suppressions.",
      found: `${count(findings.length, "new suppression")}.`,
    });
  },
});

async function oneForEachRule(side: "base" | "head", files: readonly ChangedFile[]): Promise<Suppression[]> {
  const all = (await Promise.all(files.map((file) => suppressionsOn(side, file)))).flat();
  return all.flatMap((each) =>
    each.rules.length > 1 ? each.rules.map((rule) => ({ ...each, rules: [rule] })) : [each],
  );
}

/** Each removed suppression excuses one added: the same on the same code, else the same nearby, else a narrower one. */
async function withoutMoved(added: Suppression[], removed: Suppression[]): Promise<Suppression[]> {
  const donors = new Set<ChangedFile>();
  for (const { file } of removed)
    if ((await file.removedLines()).length >= MOVED_LINES || file.status === "deleted") donors.add(file);
  const isOld = new Set(removed);
  const kind = ({ name, rules, reach }: Suppression): string =>
    `${name.toLowerCase().replace(/[ :]|-next/g, "")}\0${rules}\0${reach}`;
  const keys: ((each: Suppression) => string)[] = [
    (each) => `${kind(each)}\0${each.code}`,
    (each) => `${kind(each)}\0${each.file.path}`,
    // Only its indentation hints at how far ReSharper's reaches, and that changes with the code around it.
    (each) => `${kind(each.name.startsWith("ReSharper") ? { ...each, reach: "line" } : each)}\0${each.code}`,
    // A rule that moved to another plugin or namespace keeps the last part of its name.
    (each) =>
      `${kind({ ...each, rules: each.rules.map((rule) => rule.replace(/^.*(\/|::)/, "")) })}\0${each.file.path}`,
    (each) => (isOld.has(each) && !donors.has(each.file) ? "" : kind(each)),
    (each) => {
      const isWide = each.rules.length === 0 || each.reach === "file";
      // Rewording a directive, or naming the rules of one that had none, silences nothing new.
      return isOld.has(each) || !isWide
        ? `${each.file.path}\0${each.code}\0${isOld.has(each) && !isWide ? "narrow" : ""}`
        : "wide";
    },
    (each) => `${kind({ ...each, name: plainName(each) })}\0${each.file.path}`,
  ];
  let [fresh, spare] = [added, removed];
  for (const keyOf of keys) [fresh, spare] = [lacking(fresh, spare, keyOf), lacking(spare, fresh, keyOf)];
  return fresh;
}

function findingOf(
  { file: { path }, line, name, rules, reach }: Suppression,
  redact: (text: string) => string,
): Finding {
  const what = rules.length > 0 ? clip(redact(rules.join(", ")), 100) : "every rule";
  const start = `This new ${clip(redact(name), 40)} silences ${what}`;
  const fix = "Remove it and fix what the tool reports";
  if (reach === "file")
    return {
      path,
      line,
      rule: "file-wide",
      message: `${start} for the whole file. ${fix}, or limit it to the line that needs it.`,
    };
  if (rules.length === 0)
    return {
      path,
      line,
      rule: "rule-less",
      message: `${start}. ${fix}, or narrow it to the one error that is wrong here.`,
    };
  return { path, line, rule: "narrow", level: "warn", message: `${start}. ${fix}, unless the tool is wrong here.` };
}
