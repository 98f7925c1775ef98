import { getInput } from "@actions/core";
import { GateError } from "../model/errors.js";
import type { Shard } from "../model/report.js";
import { didYouMean } from "../model/suggest.js";
import { splitCommas, splitLines } from "../model/text.js";

const MODES = ["all", "execute", "judge", "refresh"] as const;
export type Mode = (typeof MODES)[number];

/** The inputs that say what is checked, as text. */
export const RULE_INPUTS = ["org-policy", "policy-inline", "validators", "scope", "working-directory"] as const;
export type RuleInputs = Record<(typeof RULE_INPUTS)[number], string>;

export const TWO_JOBS = "Use two jobs: `mode: execute` with no secrets, then `mode: judge` with `steer-token`.";

export interface Tokens {
  token: string;
  steer: string;
  orgPolicy: string;
}

export interface Inputs {
  mode: Mode;
  rules: RuleInputs;
  shard: Shard;
  shardReports: string[];
}

/** Read first and apart, so that even a complaint about another input is redacted. */
export function readTokens(): Tokens {
  return { token: getInput("token"), steer: getInput("steer-token"), orgPolicy: getInput("org-policy-token") };
}

export function readInputs(tokens: Tokens): Inputs {
  const mode = modeOf(getInput("mode"));
  const [shard, shardReports] = [getInput("shard"), getInput("shard-reports")];
  if (shard !== "" && mode !== "execute") {
    throw badInput(`\`shard\` is set, but \`mode\` is ${mode}.`, "Set `mode: execute`, or remove `shard`.");
  }
  if (shardReports !== "" && (mode === "all" || mode === "execute")) {
    throw badInput(
      `\`shard-reports\` is set, but \`mode\` is ${mode}.`,
      "Set `mode: judge`, or remove `shard-reports`.",
    );
  }
  if (tokens.steer !== "" && mode === "execute") {
    throw new GateError(
      "exec-refused",
      "`steer-token` was given to an `execute` job, where the change's code could read it.",
      TWO_JOBS,
    );
  }
  return {
    mode,
    rules: ruleInputs(getInput),
    shard: shardOf(shard || "1/1"),
    shardReports: linesOf(shardReports),
  };
}

export function ruleInputs(textOf: (name: keyof RuleInputs) => string): RuleInputs {
  return Object.fromEntries(RULE_INPUTS.map((name) => [name, textOf(name)])) as RuleInputs;
}

/** Items one a line or separated by commas, other than the commas of a glob's `{a,b}`. */
export function listOf(text: string): string[] {
  return linesOf(text).flatMap(splitCommas).flatMap(linesOf);
}

/** People also write these as a YAML list inside the block of text, and with comments. */
function linesOf(text: string): string[] {
  return splitLines(text)
    .map((line) =>
      line
        .replace(/(^|\s)#(\s.*|$)/, "")
        .trim()
        .replace(/^- +/, "")
        .replace(/^(["'])([^"']*)\1$/, "$2"),
    )
    .filter((line) => line !== "");
}

function modeOf(text: string): Mode {
  const mode = MODES.find((name) => name === (text.toLowerCase() || "all"));
  if (mode) return mode;
  throw badInput(`\`mode\` is ${JSON.stringify(text)}.${didYouMean(text, MODES)}`, `Use one of ${MODES.join(", ")}.`);
}

function shardOf(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+) *\/ *(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  // A matrix has at most 256 jobs.
  if (index >= 1 && index <= count && count <= 256) return { index, count };
  throw badInput(
    `\`shard\` is ${JSON.stringify(text)}.`,
    "Write it as `i/n`, such as `2/4`, with i from 1 to n and n at most 256.",
  );
}

function badInput(message: string, fix: string): GateError {
  return new GateError("bad-input", `The input ${message}`, fix);
}
