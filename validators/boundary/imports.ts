import * as z from "zod/mini";
import {
  type ChangedFile,
  clip,
  count,
  defineValidator,
  described,
  type Finding,
  GateError,
  grammarOf,
  type ImportFacts,
  memoize,
  pathMatcher,
  resultOf,
  type Side,
} from "../../src/sdk/builtin.js";

const text = z.string().check(z.minLength(1));
const globs = z.union([text, z.array(text)]);
const message = described(z.optional(text), "What to do instead.");

const folderRule = z
  .strictObject({
    from: described(globs, "The files that the rule binds."),
    allow: described(z.optional(globs), "All that they may import from the repository, besides each other."),
    deny: described(z.optional(globs), "What they may not import."),
    allowTypes: described(z.optional(z.boolean()), "Whether imports of types alone are exempt."),
    message,
  })
  .check(
    z.refine(({ allow, deny }) => allow !== undefined || deny !== undefined, "Give the rule an allow or a deny list"),
  );
const ban = z.strictObject({
  package: described(text, "Its name, which covers its submodules. `*` stands for any text."),
  except: described(z.optional(globs), "The files that may still import it."),
  message,
});

interface Breach {
  found: ImportFacts;
  rule: string;
  /** What was imported, however the import spells it. */
  target: string;
  message: string;
}

export default defineValidator({
  id: "boundary:imports",
  description: "New imports keep to the allowed directions between folders, and avoid banned packages",
  options: z
    .strictObject({
      rules: described(
        z._default(z.array(folderRule), []),
        "Which folders may import which: `{ from, allow, deny, allowTypes, message }`.",
      ),
      banned: described(
        z._default(z.array(z.union([text, ban])), []),
        "Packages that no file may import: a name, or `{ package, except, message }`.",
      ),
    })
    .check(z.refine(({ rules, banned }) => rules.length + banned.length > 0, "List something under rules or banned")),
  async run({ change, options, redact }) {
    const matcher = (given: string | string[] = []): ((path: string) => boolean) => pathMatcher([given].flat());
    const rules = options.rules.map((rule) => ({
      ...rule,
      binds: matcher(rule.from),
      allows: matcher(rule.allow),
      denies: matcher(rule.deny),
    }));
    const bans = options.banned
      .map((given): z.infer<typeof ban> => (typeof given === "string" ? { package: given } : given))
      .map((each) => ({ ...each, pattern: packagePattern(each.package), excepts: matcher(each.except) }));
    const resolverOn = memoize(async (side: Side) =>
      (await import("../shared/imports/resolve.js")).resolverFor(change, side),
    );
    const quote = (name: string): string => `"${clip(redact(name), 120)}"`;

    const breachesOn = async (side: Side, file: ChangedFile): Promise<Breach[]> => {
      const path = side === "base" ? (file.oldPath ?? file.path) : file.path;
      const binding = rules.filter(({ binds }) => binds(path));
      const banning = bans.filter(({ excepts }) => !excepts(path));
      const facts = binding.length + banning.length > 0 ? await file.syntax(side) : undefined;
      if (facts?.unparsed && side === "head") {
        throw new GateError(
          "file-too-large",
          `${path} is too large or too deeply nested to read its imports.`,
          "Split it, or leave it out with this validator's `paths`.",
        );
      }
      const breaches: Breach[] = [];
      for (const found of facts?.imports ?? []) {
        const banned = banning.find(({ pattern }) => pattern.test(found.specifier.replace(/^node:/, "")));
        if (banned) {
          const advice = banned.message ?? "Do without it, or use what the project already uses for this.";
          breaches.push({
            found,
            rule: "banned-package",
            target: banned.package,
            message: `The package ${quote(banned.package)} is banned. ${advice}`,
          });
        }
        const target = binding.length > 0 ? await (await resolverOn(side))(path, found.specifier) : undefined;
        if (target === undefined) continue;
        // A folder counts as a file inside it, so that `db/**` covers an import of `db`.
        const within = (matches: (path: string) => boolean): boolean =>
          matches(/\.\w+$/.test(target) ? target : `${target}/index`);
        const broken = binding.find(
          (rule) =>
            !(rule.allowTypes && found.typeOnly) &&
            (within(rule.denies) || (rule.allow !== undefined && !within(rule.allows) && !within(rule.binds))),
        );
        if (broken === undefined) continue;
        const advice = broken.message ?? "Move the code to where it may be imported, or pass in what is needed.";
        breaches.push({
          found,
          rule: "forbidden-import",
          target,
          message: `Files in ${[broken.from].flat().join(", ")} may not import ${quote(target)}. ${advice}`,
        });
      }
      return breaches;
    };

    const findings: Finding[] = [];
    for (const file of change.files) {
      const now = file.status !== "deleted" && grammarOf(file.path) ? await breachesOn("head", file) : [];
      const before = now.length > 0 ? await breachesOn("base", file) : [];
      const known = new Set(before.map(({ target }) => target));
      for (const { found, rule, target, message } of now) {
        if (!known.has(target))
          findings.push({ path: file.path, line: found.line, endLine: found.endLine, rule, message });
        known.add(target);
      }
    }
    return resultOf(findings, {
      clean: "Every new import is allowed.",
      found: `${count(findings.length, "new import is", "new imports are")} not allowed.`,
    });
  },
});

function packagePattern(name: string): RegExp {
  const source = name
    .replace(/^node:/, "")
    .replace(/[.+?^${}()|[\]\\]/g, "\\$&")
    .replaceAll("*", ".*");
  return new RegExp(`^${source}($|[/.]|::)`);
}
