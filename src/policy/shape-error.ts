import * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import type { GateError } from "../model/errors.js";
import { didYouMean } from "../model/suggest.js";
import { clip } from "../model/text.js";
import type { KeyPath, PolicyDocument } from "./document.js";
import { placeText, policyError } from "./errors.js";

type Issue = z.core.$ZodIssue;
interface Fault {
  path: KeyPath;
  message: string;
}

const MAX_SHOWN = 5;
const KINDS: Record<string, string> = {
  object: "a map",
  record: "a map",
  array: "a list",
  string: "text",
  boolean: "true or false",
  number: "a number",
  int: "a whole number",
};

/** Says where and why a document does not fit its schema. */
export function shapeError(schema: z.core.$ZodType, document: PolicyDocument): GateError {
  const { localeError } = en();
  const error: z.core.$ZodErrorMap = (issue) => {
    if (issue.code !== "unrecognized_keys") return localeError(issue);
    // The message carries the known keys out to `faultsOf`, as an issue does not keep its schema.
    return Object.keys((issue.inst?._zod.def as z.core.$ZodObjectDef | undefined)?.shape ?? {}).join(" ");
  };
  const issues = z.safeParse(schema, document.data, { error, reportInput: true }).error?.issues ?? [];
  const distinct = new Map(issues.flatMap((issue) => faultsOf(issue, [])).map((fault) => [fault.message, fault]));
  const faults = [...distinct.values()]
    .map(({ path, message }) => ({ place: document.placeOf(path), message }))
    .sort((first, second) => (first.place.line ?? 0) - (second.place.line ?? 0));
  const [first = { place: document.placeOf([]), message: "It is not valid." }, ...rest] = faults.slice(0, MAX_SHOWN);
  const lines = [first.message, ...rest.map(({ place, message }) => `${placeText(place)}: ${message}`)];
  if (faults.length > MAX_SHOWN) lines.push(`And ${faults.length - MAX_SHOWN} more.`);
  return policyError(
    first.place,
    lines.join("\n"),
    "Correct it. Steergate's docs/policy.md lists every key and value.",
  );
}

function faultsOf(issue: Issue, parent: KeyPath): Fault[] {
  const path = [...parent, ...issue.path];
  const name = path.length === 0 ? "The policy" : clip(path.join("."), 200);
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => {
      const known = issue.message.split(" ");
      const others = known.includes("options")
        ? " A validator's own settings go under `options`."
        : ` The keys here are ${known.join(", ")}.`;
      const hint = didYouMean(clip(key, 100), known) || others;
      return { path: [...path, key], message: `Unknown key ${shown(key)}${path.length ? ` in ${name}` : ""}.${hint}` };
    });
  }
  const branches = issue.code === "invalid_union" ? issue.errors : [[issue]];
  const near = branches.filter((branch) => !branch.some((inner) => expectations(inner, branch[0] === issue).length));
  const [nearest] = near.sort((first, second) => first.length - second.length);
  if (nearest && issue.code === "invalid_union") return nearest.flatMap((inner) => faultsOf(inner, path));
  if (nearest) {
    const message = issue.code === "invalid_key" ? issue.issues[0]?.message : issue.message;
    return [{ path, message: `${name}: ${message?.replace(/\.$/, "")}.` }];
  }
  if (issue.input === undefined) return [{ path, message: `${name} is missing.` }];
  const expected = [...new Set(branches.flat().flatMap((inner) => expectations(inner, inner === issue)))];
  const hint = typeof issue.input === "string" ? didYouMean(clip(issue.input, 100), expected) : "";
  const choices = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    expected.filter((kind) => kind !== "null"),
  );
  return [{ path, message: `${name} must be ${choices}, not ${shown(issue.input)}.${hint}` }];
}

/** What the value itself should have been, when it is of the wrong kind altogether. */
function expectations(issue: Issue, isWhole: boolean): string[] {
  if (!isWhole && issue.path.length > 0) return [];
  if (issue.code === "invalid_value") return issue.values.map(String);
  return issue.code === "invalid_type" ? [KINDS[issue.expected] ?? issue.expected] : [];
}

function shown(value: unknown): string {
  if (value === null) return "empty";
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a map";
  return clip(JSON.stringify(value), 80);
}
