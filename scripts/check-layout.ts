// Holds the direction of imports, and that each built-in validator has its test and its page.
import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { parse } from "@babel/parser";
import fastGlob from "fast-glob";
import { builtinPaths } from "./generate/validators.js";

/** From the innermost. A part may import its own layer and those before it. */
const LAYERS = [
  ["model", "installation"],
  ["process", "syntax", "readers", "render", "sdk", "evasion"],
  ["git"],
  ["policy", "task", "steer", "github"],
  ["plugins", "skills"],
  ["run", "testing"],
  ["validators"],
  ["gate", "local", "replay"],
  ["loop"],
  ["action", "cli", "hook", "mcp", "demo", "adopt", "entries", "launch"],
];
/** These decide and describe. They touch no file, process or network. */
const PURE = ["steer", "render", "evasion"];
const EDGE = /^node:(fs|child_process|net|https?|worker_threads)\b|^@actions\//;
const HEADINGS = ["## What it finds", "## What it cannot see", "## Options", "## How to clear it"];

const partOf = (path: string): string => /^(?:src\/)?([a-z]+)/.exec(path)?.[1] ?? "";
const layerOf = (path: string): number => LAYERS.findIndex((parts) => parts.includes(partOf(path)));

function importsOf(path: string): { specifier: string; typeOnly: boolean }[] {
  const text = readFileSync(path, "utf8");
  const { program } = parse(text, { sourceType: "module", plugins: ["typescript"] });
  const declared = program.body.flatMap((node) => {
    if (!("source" in node) || !node.source) return [];
    const { importKind, exportKind } = node as { importKind?: string; exportKind?: string };
    return { specifier: node.source.value, typeOnly: (importKind ?? exportKind) === "type" };
  });
  const dynamic = [...text.matchAll(/\bimport\((?:\s*\/\*.*?\*\/)?\s*"([^"]+)"/g)].map(([, specifier = ""]) => ({
    specifier,
    typeOnly: false,
  }));
  return [...declared, ...dynamic];
}

function importFault(
  path: string,
  { specifier, typeOnly }: { specifier: string; typeOnly: boolean },
): string | undefined {
  const part = partOf(path);
  if (!specifier.startsWith(".")) {
    if (typeOnly) return undefined;
    if (PURE.includes(part) && EDGE.test(specifier)) return `${part}/ is pure`;
    return /^@(actions\/github|octokit\/)/.test(specifier) && part !== "github" && part !== "action"
      ? "only github/ calls GitHub"
      : undefined;
  }
  const target = posix.join(posix.dirname(path), specifier);
  if (part === "validators") {
    const allowed =
      target === "src/sdk/builtin.js" || target.startsWith("validators/shared/") || path === "validators/index.ts";
    return allowed ? undefined : "validators import only src/sdk/builtin.ts and validators/shared/";
  }
  if (typeOnly && (partOf(target) === "sdk" || target === "src/gate-request.js")) return undefined;
  return layerOf(target) > layerOf(path) ? `${part} lies below ${partOf(target)}` : undefined;
}

function validatorFaults(path: string): string[] {
  const [test, page] = [`test/validators/${path}.test.ts`, `docs/validators/${path}.md`];
  const missing = [test, page].filter((file) => !existsSync(file)).map((file) => `${file} is missing`);
  const lines = existsSync(page) ? readFileSync(page, "utf8").split("\n") : HEADINGS;
  return [
    ...missing,
    ...HEADINGS.filter((heading) => !lines.includes(heading)).map((heading) => `${page} has no "${heading}"`),
  ];
}

const faults = [
  ...fastGlob.sync(["src/**/*.ts", "validators/**/*.ts"]).flatMap((path) => {
    if (layerOf(path) === -1) return `${path} is in no layer: add its folder to scripts/check-layout.ts`;
    return importsOf(path).flatMap((found) => {
      const fault = importFault(path, found);
      return fault === undefined ? [] : `${path} imports ${found.specifier}, but ${fault}`;
    });
  }),
  ...builtinPaths().flatMap(validatorFaults),
];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length === 0 ? 0 : 1;
