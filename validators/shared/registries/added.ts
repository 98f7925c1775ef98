import { posix } from "node:path";
import type { Change, ChangedFile } from "../../../src/sdk/builtin.js";
import { isFromRegistry, pythonName, REQUIREMENTS } from "../dependencies/declared.js";
import { manifestChanges, manifestOf } from "../dependencies/manifests.js";
import { lineOfWords } from "../documents/lines.js";
import { isSample } from "../documents/samples.js";
import { textOf, valueAt } from "../documents/values.js";

export type Ecosystem = "npm" | "pypi";

export interface AddedPackage {
  ecosystem: Ecosystem;
  name: string;
  path: string;
  line?: number;
}

export function ecosystemOf(path: string): Ecosystem | undefined {
  const name = posix.basename(path);
  if (name === "package.json") return "npm";
  return name === "pyproject.toml" || name === "Pipfile" || REQUIREMENTS.test(path) ? "pypi" : undefined;
}

/** The packages that the change asks of a registry, and that the repository neither used before nor holds itself. */
export async function addedPackages(change: Change, files: readonly ChangedFile[]): Promise<AddedPackage[]> {
  const added = new Map<string, AddedPackage>();
  for (const { path, base, head } of await manifestChanges(files)) {
    const ecosystem = ecosystemOf(path) ?? "npm";
    const old = new Set(namesAsked(base?.declared));
    for (const name of namesAsked(head.declared).filter((one) => !old.has(one))) {
      added.set(`${ecosystem} ${name}`, { ecosystem, name, path, line: lineOfWords(head.text, [name]) });
    }
  }
  if (added.size === 0) return [];

  for (const side of ["base", "head"] as const) {
    const paths = (await change.list(side)).filter((path) => ecosystemOf(path) && !isSample(path));
    const forget = async (path: string): Promise<void> => {
      const manifest = await manifestOf(path, await change.read(side, path));
      const root = manifest?.value;
      const own =
        textOf(valueAt(root, "name")) ||
        pythonName(textOf(valueAt(root, "project", "name") ?? valueAt(root, "tool", "poetry", "name")));
      for (const name of side === "base" ? namesAsked(manifest?.declared) : [own])
        added.delete(`${ecosystemOf(path)} ${name}`);
    };
    await Promise.all(paths.map(forget));
  }
  return [...added.values()];
}

/** An alias, `"a": "npm:b@1"`, installs `b`. */
function namesAsked(declared: readonly { name: string; spec: string }[] = []): string[] {
  return declared.filter(isFromRegistry).map(({ name, spec }) => /^npm:(@?[^@]+)/.exec(spec)?.[1] ?? name);
}
