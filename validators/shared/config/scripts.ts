import type { Quote } from "../documents/quote.js";
import { entriesOf, textOf, valueAt } from "../documents/values.js";
import { type Check, checksOf, familyOfName, isChore, optionalScriptOf, scriptsRunBy } from "../shell/checks.js";
import { type Command, commandsOf, doesWork } from "../shell/commands.js";
import { flagChanges } from "../shell/flags.js";
import { PLAIN_SHELL } from "../shell/shells.js";
import { pairUp } from "../shell/succession.js";
import type { Loosening } from "./tool.js";

/** A package's scripts or a makefile's targets, each with its commands. */
export interface Scripts {
  noun: string;
  at(name: string): string[];
  commands: ReadonlyMap<string, Command[]>;
}

interface Step extends Command {
  text: string;
  check?: Check;
  /** The script that holds it. */
  owner: string;
}

const MAIN_SCRIPT = /^(test|lint|type-?check|check)$/;

export function packageScripts(manifest: unknown): Scripts {
  const scripts = entriesOf(valueAt(manifest, "scripts"));
  const commands = new Map(scripts.map(([name, line]) => [name, commandsOf(textOf(line), PLAIN_SHELL)]));
  return { noun: "script", at: (name) => ["scripts", `"${name}"`], commands };
}

/** What a script really runs, through the other scripts that it calls. */
function stepsOf(scripts: Scripts, owner: string, masked = false, seen = new Set([owner])): Step[] {
  return (scripts.commands.get(owner) ?? []).filter(doesWork).flatMap((command) => {
    const step = { ...command, owner, masked: masked || command.masked, text: command.words.join(" ") };
    const { names, args } = scriptsRunBy(command);
    const elsewhere = /^(turbo|nx|lerna)$|^(-[rCFw]|--(filter|recursive|workspaces?|ws|prefix|dir)|-ws)\b/;
    const isOwn =
      names.length > 0 &&
      names.every((name) => scripts.commands.has(name) || name === optionalScriptOf(command)) &&
      !command.words.some((word) => elsewhere.test(word));
    if (isOwn) {
      const called = names
        .filter((name) => !seen.has(name) && seen.add(name))
        .flatMap((name) => stepsOf(scripts, name, step.masked, seen));
      return called.map((inner) =>
        inner.check && args.length > 0
          ? { ...inner, check: { ...inner.check, args: [...inner.check.args, ...args] } }
          : inner,
      );
    }
    const checks = checksOf(command);
    return checks.length === 0 ? [step] : checks.map((check) => ({ ...step, check }));
  });
}

/** `newInCi` lists the actions that the change adds to workflows, to which a check may have moved. */
export function scriptLoosenings(
  base: Scripts,
  head: Scripts,
  newInCi: string,
  files: readonly string[],
  quote: Quote,
): Loosening[] {
  const isNew = (name: string): boolean => !base.commands.has(name);
  const inNewScripts = [...head.commands.keys()].filter(isNew).flatMap((name) => stepsOf(head, name));
  const found = [...base.commands.keys()].filter(familyOfName).flatMap((name): Loosening[] => {
    const [before, after] = [stepsOf(base, name), stepsOf(head, name)];
    const subject = (owner: string): string => `The ${head.noun} ${quote(owner)}`;
    const loosening = (owner: string, rule: string, what: string): Loosening => ({
      rule,
      at: head.at(owner),
      what: `${subject(owner)} ${what}`,
    });
    if (before.length === 0) return [];
    if (!head.commands.has(name)) {
      const renamed = inNewScripts.some(
        (step) => step.check?.family === familyOfName(name) || step.text === before[0]?.text,
      );
      return MAIN_SCRIPT.test(name) && !renamed
        ? [{ ...loosening(name, "script-gutted", "is removed"), side: "base" }]
        : [];
    }
    if (after.length === 0) return [loosening(name, "script-gutted", "no longer runs anything")];

    const { pairs, gone, added } = pairUp(before, after, [
      (step) => step.text,
      (step) => step.check?.tool ?? "",
      (step) => step.check?.family ?? "",
    ]);
    // An unknown new command may be the successor of a check, and a rewritten one may have taken in another.
    const succeeded = (family: string): boolean =>
      added.some(({ check, text }) =>
        check ? [check.family, family].includes("any") || check.family === family : !isChore(text),
      );
    const rewritten = new Set(
      pairs.filter(([old, step]) => old.text !== step.text).map(([, step]) => step.check?.tool),
    );
    const lost = gone
      .filter(
        ({ check, text }) =>
          check &&
          !succeeded(check.family) &&
          !rewritten.has(check.tool) &&
          !after.some((other) => other.text === text),
      )
      .filter(({ check }) => check?.family === "test" || !newInCi.includes(`${check?.tool}-action@`));
    const changes = pairs.flatMap(([old, step]) => {
      const flags = old.check && step.check ? flagChanges(old.check, step.check, quote, files) : [];
      const split = added.some((other) => other.check?.family === step.check?.family);
      const masked = step.masked && !old.masked && (step.check !== undefined || before.length === 1);
      return [
        ...(masked ? [loosening(step.owner, "failure-ignored", `succeeds even when ${quote(step.text)} fails`)] : []),
        ...flags
          .filter(({ rule }) => !(split && rule === "selection-narrowed"))
          .map(({ rule, what }) => loosening(step.owner, rule, what)),
      ];
    });
    return lost.length === 0
      ? changes
      : [loosening(name, "script-gutted", `no longer runs ${quote(...lost.map((step) => step.text))}`), ...changes];
  });
  return [...new Map(found.map((one) => [one.what, one])).values()];
}
