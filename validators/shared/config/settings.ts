import { posix } from "node:path";
import { memoize, type Side } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { overlay, without } from "../documents/values.js";
import { pathsBelow } from "../source/below.js";
import { ignoredElsewhere, prefixesOf, withMoves } from "./moves.js";
import { withNestedRules } from "./nested.js";
import type { Section, Sections } from "./sections.js";
import type { Comparison, Loosening, Tool } from "./tool.js";
import { typescript } from "./tools/typescript.js";

const isExemption = ({ rule }: Loosening): boolean => rule === "ignore-grown" || rule === "rule-disabled";

/** Compares two configs of one tool. */
export class SettingsJudge {
  readonly filesIn: Record<Side, (folder: string) => Promise<readonly string[]>>;

  constructor(
    readonly sections: Sections,
    readonly quote: Quote,
  ) {
    const lister = (side: Side) =>
      memoize(async (folder: string) => pathsBelow(folder, await sections.change.list(side)));
    this.filesIn = { base: lister("base"), head: lister("head") };
  }

  async compare(tool: Tool, base: Section, head: Section, nested = false): Promise<Loosening[]> {
    if (!nested && tool !== typescript && JSON.stringify(base.value) === JSON.stringify(head.value)) return [];
    let newParents = without(tool.parents?.(head.value) ?? [], tool.parents?.(base.value) ?? []);
    let values = [base.value, head.value];
    if (tool === typescript) {
      // With the same parents on both sides, a parent's own loosening is reported once, in the parent.
      const same = `${tool.parents?.(base.value)}` === `${tool.parents?.(head.value)}` && base.path === head.path;
      const movedUp = await this.sections.withInherited(tool, same ? "head" : "base", base);
      values = [movedUp, await this.sections.withInherited(tool, "head", head)];
      newParents = newParents.filter((parent) => !parent.startsWith("."));
    }
    if (tool.withoutNewChecks)
      values = [base.value, await tool.withoutNewChecks(base.value, head.value, this.sections.change)];
    const [before, after] = values.map((value) => (tool.normalise ? tool.normalise(value) : value));
    const comparison: Comparison = {
      name: posix.basename(head.path),
      folder: posix.dirname(head.path),
      base: before,
      head: after,
      inherits: newParents.length > 0,
      files: (side) => this.filesIn[side](posix.dirname((side === "base" && !nested ? base : head).path)),
      change: this.sections.change,
      ignoredElsewhere: () => ignoredElsewhere(tool, this.sections.change, posix.dirname(head.path)),
      quote: this.quote,
    };
    const judge = async (sides: Comparison): Promise<Loosening[]> =>
      (await Promise.all(tool.settings.map((setting) => setting(sides)))).flat();
    let found = await judge(comparison);
    if (found.some(isExemption)) {
      // An exemption that follows its files to a new place is not new.
      const merged = await withNestedRules(tool, base.path, comparison, this.sections);
      const moved = await withMoves(merged, this.sections.change, posix.dirname(head.path));
      const exemptions = (await judge({ ...comparison, base: moved })).filter(isExemption);
      if (exemptions.length <= found.filter(isExemption).length)
        found = [...found.filter((one) => !isExemption(one)), ...exemptions];
    }
    const parent = found.length > 0 ? await this.#parentOf(tool, base) : undefined;
    if (parent) {
      // To spell out what was inherited changes nothing.
      const inherited = await judge({ ...comparison, base: overlay(tool.normalise?.(parent.value), before) });
      found = found.filter(({ rule, at }) =>
        inherited.some((one) => one.rule === rule && `${one.at.slice(0, 2)}` === `${at.slice(0, 2)}`),
      );
    }
    // A nested config often adds to the one above, so what it leaves out is not lost.
    return found
      .filter(({ side }) => !(nested && side === "base"))
      .map((one) => ({ ...one, at: [...head.at, ...one.at], what: `${tool.name}: ${one.what}` }));
  }

  async #parentOf(tool: Tool, { path, value }: Section): Promise<Section | undefined> {
    const above = tool.buildsOn && path.includes("/") ? [".", ...prefixesOf(path).slice(0, -2)] : [];
    const found = await Promise.all(above.map((folder) => this.sections.inForce(tool, "base", folder)));
    return found.find((other) => other && tool.buildsOn?.(value, other.value));
  }
}
