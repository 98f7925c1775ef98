import { listOf, tableOf, textsOf, valueAt } from "../../documents/values.js";
import { notGrown, notShrunk, orNothing, selection } from "../lists.js";
import { keptOff, keptOn } from "../scales.js";
import type { Setting, Tool } from "../tool.js";

export const PART_OF_STRICT =
  "noImplicitAny|noImplicitThis|strictNullChecks|strictFunctionTypes|strictBindCallApply|strictPropertyInitialization|strictBuiltinIteratorReturn|useUnknownInCatchVariables";
const FURTHER_CHECKS =
  "noUncheckedIndexedAccess|exactOptionalPropertyTypes|noImplicitReturns|noImplicitOverride|noFallthroughCasesInSwitch|noUnusedLocals|noUnusedParameters|noPropertyAccessFromIndexSignature|noEmitOnError|checkJs";

/** A config for building chooses what is published, and leaves tests out on purpose. */
function unlessBuild(setting: Setting): Setting {
  return (comparison) =>
    /[.-](build|cjs|esm|lib|prod|dist|types)\.json$/.test(comparison.name) ? [] : setting(comparison);
}

export const typescript: Tool = {
  name: "TypeScript",
  job: "types",
  files: { "tsconfig.json": [], "jsconfig.json": [] },
  variants: /^tsconfig[.-].+\.json$/,
  parents: (section) => textsOf(valueAt(section, "extends")),
  normalise(section) {
    const { files, include, references } = tableOf(section);
    const named = include === undefined && files === undefined ? undefined : [...listOf(include), ...listOf(files)];
    return { ...tableOf(section), include: references ? include : orNothing(named) };
  },
  settings: [
    keptOn("compilerOptions strict"),
    keptOn(`compilerOptions ${PART_OF_STRICT}`, (root) => valueAt(root, "compilerOptions", "strict") ?? false),
    keptOn(`compilerOptions ${FURTHER_CHECKS}`),
    keptOff(
      "compilerOptions noCheck|suppressImplicitAnyIndexErrors|suppressExcessPropertyErrors|noStrictGenericChecks",
    ),
    ...[notGrown("exclude"), selection("include", /\.[cm]?tsx?$/)].map(unlessBuild),
    notShrunk("extends", "strictness-off", (after, before) =>
      after.some((name) => /strict|^\./.test(name)) ? [] : before.filter((name) => /^[^.].*strict/.test(name)),
    ),
  ],
};
