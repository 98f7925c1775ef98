/** What built-in validators import. It leaves out the full zod, which would slow every start. */

export { withinTime } from "../model/bounded.js";
export { type Change, type ChangedFile, pathsOf } from "../model/change.js";
export { MAY_BE_CONFIG } from "../model/config-files.js";
export { duration, durationMs } from "../model/duration.js";
export { brokenBase, GateError, messageOf } from "../model/errors.js";
export { isFields } from "../model/fields.js";
export type { Finding, Level, Side } from "../model/finding.js";
export { type PathMatcher, pathMatcher } from "../model/globs.js";
export { type Hunk, type Line, lineInHead } from "../model/hunks.js";
export { LOCKFILE_MANIFESTS } from "../model/manifests.js";
export { lazy, memoize, memoizeWeakly } from "../model/memoize.js";
export { AGENT_PATHS, GATE_PATHS, OWNER_PATHS, withLocalUses } from "../model/protected.js";
export type { ValidatorResult } from "../model/report.js";
export { scopeMatcher } from "../model/scope.js";
export { didYouMean } from "../model/suggest.js";
export type * from "../model/syntax.js";
export { hasTestName, isSnapshot, isTestFile } from "../model/test-files.js";
export { clip, count, lineFinder, splitLines } from "../model/text.js";
export { readCompilerText } from "../readers/text.js";
export { MAX_ALIASES, walkYaml, YAML_OPTIONS } from "../readers/yaml-walk.js";
export { failureExcerpt } from "../render/excerpt.js";
export { grammarOf } from "../syntax/grammars.js";
export type * from "./github.js";
export { described, resultOf } from "./helpers.js";
export type * from "./suites.js";
export { testsByKey, withoutFailedParents } from "./suites.js";
export { defineValidator, type Validator, type ValidatorContext } from "./validator.js";
