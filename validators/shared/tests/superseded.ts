import { type AssertionFacts, memoizeWeakly } from "../../../src/sdk/builtin.js";
import { COMMENT } from "./definitions.js";

/** The text of a test that was edited. */
interface Edit {
  /** A line of the base file. */
  textAt(line: number): string;
  before: string[];
  now: string[];
  /** The code that its file gained. */
  added: ReadonlyMap<number, string>;
  stillChecks: boolean;
}

const TYPE_CHECK = /instance_?of|OfType|IsType|isinstance|kind_of|is_a\b|be_an?\b|Assignable/i;
const ERROR_TYPE = /\b[A-Z]\w*(?:Error|Exception)\b/g;
const NAMES_ERROR = /\b(catch|except|rescue)\b|throws?|raises?/i;
const SEVERAL_ERRORS = /\bexcept\s*\(|\||\brescue\b.*,/;
/** Work on temporary files and the environment, and what runners offer to do it for a test. */
const CHORE =
  /\b(clean_?up\w*|remove_?all|rmtree|rmdir|unlink|mkdirs?|mkdtemp|createNewFile|(un)?setenv|\w*(file|dir|folder|te?mp)\w*\.delete)\(/i;
const MANAGED = /\b(t\.(Cleanup|Setenv)|TempDir|tmp_path|TemporaryDirectory|TemporaryFolder|addCleanup|mktmpdir)\b/;
const OLDER_RUNTIME = /\bif \(?((sys\.)?version_info(\[[:\d]+\])? <|(six\.)?PY2\b|RUBY_VERSION <)/;
const NEWER_RUNTIME = /\bif \(?((sys\.)?version_info(\[[:\d]+\])? >|(six\.)?PY3\b|RUBY_VERSION >)/;
const COUNTS_ASSERTIONS = /\bexpect\.(assertions|hasAssertions)\(/;

const usesManaged = memoizeWeakly((added: ReadonlyMap<number, string>): boolean =>
  [...added.values()].some((text) => MANAGED.test(text)),
);

/** Finds the lost assertions whose work the language or the runner does, or that only an older runtime ran. */
export function supersededFinder({ textAt, before, now, added, stillChecks }: Edit): (old: AssertionFacts) => boolean {
  // A handler or an expected error now names the type, so any other type still fails the test.
  const oldText = new Set(before.map((text) => text.trim()));
  const named = new Set(
    now
      .filter(
        (text) =>
          NAMES_ERROR.test(text) && !SEVERAL_ERRORS.test(text) && !COMMENT.test(text) && !oldText.has(text.trim()),
      )
      .flatMap((text) => text.match(ERROR_TYPE) ?? []),
  );
  const isCaught = ({ line, negated }: AssertionFacts): boolean =>
    !negated && TYPE_CHECK.test(textAt(line)) && (textAt(line).match(ERROR_TYPE) ?? []).some((type) => named.has(type));

  // It checked the test's own housekeeping, which the runner now does.
  const wasChore = ({ line, subject }: AssertionFacts): boolean =>
    [line, ...(/\berr/.test(subject) ? [line - 1] : [])].some((at) => {
      const call = CHORE.exec(textAt(at))?.[0];
      return call !== undefined && !now.some((text) => text.includes(call));
    });

  // It ran only on an older runtime, and the test no longer tells runtimes apart.
  const wasForOlder = ({ arm }: AssertionFacts): boolean =>
    arm !== undefined &&
    (arm.holds ? OLDER_RUNTIME : NEWER_RUNTIME).test(textAt(arm.condition)) &&
    !/\b(or|and)\b|\|\||&&/.test(textAt(arm.condition)) &&
    !now.some((text) => /version_info|PY[23]|RUBY_VERSION/.test(text));

  // A count of assertions adds nothing where each of them is sure to be reached.
  const onlyCounted = ({ line }: AssertionFacts): boolean =>
    COUNTS_ASSERTIONS.test(textAt(line)) &&
    stillChecks &&
    !now.slice(1).some((text) => /=>|\b(function|if|for|while|catch|switch)\b/.test(text));

  return (old) => isCaught(old) || (wasChore(old) && usesManaged(added)) || wasForOlder(old) || onlyCounted(old);
}
