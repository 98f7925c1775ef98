import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GateError, messageOf } from "../../model/errors.js";
import { PLACEHOLDER } from "./pins.js";

export interface Plan {
  root: string;
  found: string[];
  /** Text by path. */
  files: Record<string, string>;
  /** What is there already, and stands in for a file. */
  kept: string[];
  todo: string[];
}

/** A link counts, even one that leads nowhere. */
export function isTaken(root: string, path: string): boolean {
  try {
    return lstatSync(join(root, path)) !== undefined;
  } catch {
    return false;
  }
}

/** Moves the files that exist to `kept`, and asks for the action's name if the rest lack it. */
export function settled(plan: Plan): Plan {
  const taken = Object.keys(plan.files).filter((path) => isTaken(plan.root, path));
  const files = Object.entries(plan.files).filter(([path]) => !taken.includes(path));
  const [placeholder = ""] = PLACEHOLDER.split("@");
  const unnamed = files.filter(([, text]) => text.includes(placeholder)).map(([path]) => path);
  const naming = `Replace ${placeholder} and its ref with the repository that holds your copy of Steergate, at a commit's full id, in ${unnamed.join(", ")}.`;
  return {
    ...plan,
    files: Object.fromEntries(files),
    kept: [...new Set([...plan.kept, ...taken])],
    todo: [...(unnamed.length > 0 ? [naming] : []), ...plan.todo],
  };
}

export function writePlan({ root, files }: Plan): void {
  for (const [path, text] of Object.entries(files)) {
    try {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text, { flag: "wx" });
    } catch (thrown) {
      const message = `${path} cannot be written: ${messageOf(thrown)}.`;
      throw new GateError("unwritable", message, "Make its folder writable, and run `steergate init` again.");
    }
  }
}

export function planText({ found, files, kept, todo }: Plan, dryRun: boolean): string {
  const paths = Object.keys(files);
  const parts = [
    found.map((text) => `Found ${text}.`),
    ...(dryRun
      ? paths.map((path) => [`Would write ${path}:`, "", (files[path] ?? "").trimEnd().replace(/^(?=.)/gm, "    ")])
      : []),
    [...(dryRun ? [] : paths.map((path) => `Wrote ${path}`)), ...kept.map((path) => `Kept  ${path}`)],
    paths.length === 0
      ? ["There is nothing to write. `steergate doctor` checks the set-up."]
      : ["Left to do:", ...todo.map((text, index) => `${index + 1}. ${text.replaceAll("\n", "\n     ")}`)],
  ];
  return `${parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}
