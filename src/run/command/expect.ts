import { stripVTControlCharacters } from "node:util";
import { withinTime } from "../../model/bounded.js";
import { GateError } from "../../model/errors.js";
import { didYouMean } from "../../model/suggest.js";
import type { PluginHost } from "../../plugins/host.js";
import { splitExpect } from "../../policy/sections/command.js";
import type { Entry } from "../../policy/types.js";
import type { ProcessOutput } from "../../process/run.js";
import type { Outcome } from "./outcome.js";

export const PATTERN_TIME_MS = 5000;

interface Form {
  holds(stdout: string, argument: string): boolean;
  /** What the output should be, after the words "the output". */
  wants(argument: string): string;
}

const FORMS = new Map<string, Form>([
  ["empty_output", { holds: (stdout) => stdout.trim() === "", wants: () => "to be empty" }],
  ["not_empty", { holds: (stdout) => stdout.trim() !== "", wants: () => "not to be empty" }],
  [
    "contains",
    {
      holds: (stdout, text) => stdout.toLowerCase().includes(text.trim().toLowerCase()),
      wants: (text) => `to contain "${text.trim()}"`,
    },
  ],
  ["equals", { holds: (stdout, text) => stdout.trim() === text.trim(), wants: (text) => `to be "${text.trim()}"` }],
  [
    "regex",
    {
      holds(stdout, source) {
        // A pattern may or may not spell the line break that ends the output.
        const matches = (): boolean => [stdout.trim(), stdout].some((text) => new RegExp(source).test(text));
        return withinTime(PATTERN_TIME_MS, matches, () => `Matching /${source}/ against the output`);
      },
      wants: (source) => `to match /${source}/`,
    },
  ],
]);

export type Judge = (output: ProcessOutput) => Promise<Pick<Outcome, "expectation" | "broken">>;

export function usesPluginForm({ expect }: Entry): boolean {
  return expect !== undefined && !FORMS.has(splitExpect(expect).form);
}

/** Throws for an unknown form, before anything has run. */
export function judgeOf(entry: Entry, expect: string, plugins: PluginHost): Judge {
  const { form: name, argument } = splitExpect(expect);
  const form = FORMS.get(name);
  if (form) return (output) => Promise.resolve(judged(form, argument, output));
  const fromPlugin = plugins.expectForm(name, entry);
  if (fromPlugin === undefined) {
    throw new GateError(
      "unknown-expect",
      `${entry.place ? `${entry.place}: ` : ""}\`expect\` has no form ${JSON.stringify(name)}.${didYouMean(name, [...FORMS.keys()])}`,
      "Use empty_output, not_empty, contains:TEXT, equals:TEXT or regex:PATTERN, or load the plugin that defines it.",
    );
  }
  return async (output) => {
    const { passed, summary = `The output ${passed ? "meets" : "does not meet"} ${expect}.` } = await fromPlugin(
      output,
      argument,
    );
    return { expectation: { passed, summary } };
  };
}

function judged(form: Form, argument: string, { stdout, stderr, exitCode }: ProcessOutput): Awaited<ReturnType<Judge>> {
  const passed = form.holds(stripVTControlCharacters(stdout).replaceAll("\r\n", "\n"), argument);
  // grep exits with 1, silently, when it finds nothing. Anything else may be a command that never did its work.
  if (passed && (exitCode > 1 || (exitCode === 1 && stderr.trim() !== ""))) {
    return { broken: `It exited with ${exitCode}, so its output proves nothing.` };
  }
  const summary = passed ? "The output is as expected." : `Expected the output ${form.wants(argument)}.`;
  return { expectation: { passed, summary } };
}
