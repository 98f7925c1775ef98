import * as z from "zod/mini";
import { duration } from "../model/duration.js";
import { LEVELS } from "../model/finding.js";
import { ID_PATTERN } from "../model/ids.js";
import { described } from "../sdk/helpers.js";
import { PRESETS } from "./preset.js";
import { commandShape } from "./sections/command.js";
import { loopShape } from "./sections/loop.js";
import { sessionShape } from "./sections/session.js";
import { setting } from "./sections/setting.js";

export const STAGES = ["enforce", "report-only"] as const;

const text = z.string().check(z.regex(/\S/, { error: "It must not be blank" }));
const texts = z.array(text);
const level = z.enum(LEVELS);
const stage = z.enum(STAGES);
/** As people type it. `normalId` gives the real one. */
const id = z.string().check(
  z.refine((typed) => ID_PATTERN.test(normalId(typed)), {
    error: "An id is written category:check-name, such as custom:lint",
  }),
);

export function normalId(typed: string): string {
  return typed
    .toLowerCase()
    .split(":")
    .map((half) => half.trim())
    .join(":");
}

export const entrySchema = z.strictObject({
  enabled: setting(z.boolean(), "Listing an entry turns it on, unless this is false."),
  level: setting(
    z.union([level, z.strictObject({ agent: z.optional(level), human: z.optional(level) })]),
    "What a finding does, for everyone or for `agent` and `human` apart. Default: the preset's, else `fail`.",
  ),
  when: setting(
    z.enum(["always", "requested", "agent-authored"]),
    "`requested` waits for a label or a flag. Default: `always`.",
  ),
  paths: setting(
    texts.check(z.minLength(1, { error: "An empty list matches nothing. Remove it, or turn the validator off" })),
    "Globs from the root; `!` negates. The validator sees only these files, and is skipped when none changed.",
  ),
  needs: setting(z.array(id), "Validators to pull in and run first. One that blocks skips this one."),
  timeout: setting(duration, "How long it may run, such as `90s` or `20m`."),
  options: setting(
    z.record(z.string(), z.unknown()),
    "The validator's own settings. `steergate explain ID` lists them.",
  ),
  use: setting(id, "Makes this entry another instance of that validator."),
  skill: setting(text, "The skill whose text goes with this validator's steers."),
  waivable: setting(z.boolean(), "Whether a maintainer may waive its findings. Default: true."),
  stage: setting(
    stage,
    "`report-only` shows what would have blocked, and blocks nothing. Default: the top-level `stage`.",
  ),
  allowOverride: setting(texts, "Managed files only: the keys that lower layers may set, such as `options.allow`."),
  ...commandShape,
});

const shorthand = z.union([z.boolean(), z.enum(["on", "off", ...LEVELS]), z.null(), entrySchema]);

/** What a rollout rule can set too. */
const settingsShape = {
  preset: setting(z.enum(PRESETS), "The validators that are on without being listed. Default: `recommended`."),
  validators: setting(z.record(id, shorthand), "By id: `on`, `off`, a level, or an entry."),
  stage: setting(stage, "The stage of each validator that sets none. Default: `enforce`."),
  scopes: setting(z.record(text, texts.check(z.minLength(1))), "Named lists of globs, for `scope:<name>` labels."),
  plugins: setting(texts, "Paths from this file, or npm packages at an exact version. These add up across layers."),
  validatorDirs: setting(texts, "The repository's folders of executable validators. Default: `.steergate/validators`."),
  trustedBranches: setting(texts, "Branches whose own policy judges the pull requests that target them."),
  frontmatter: setting(
    texts,
    "Markdown files whose frontmatter is policy. Default: `.steergate/*.md`, `AGENTS.md` and `CLAUDE.md`.",
  ),
  ...loopShape,
  ...sessionShape,
  allowedPlugins: setting(texts, "Only these plugins load: globs of npm names, or of `./paths` from the root."),
  blockedPlugins: setting(texts, "These plugins never load."),
  allowedAgents: setting(texts, "Only these agents may write changes: globs of profile names."),
  blockedAgents: setting(texts, "These agents may not write changes."),
  managedBy: setting(text, "Org and managed files only: who manages the policy. Reports show it."),
  policyVersion: setting(text, "Org and managed files only: the policy's version. Reports show it."),
  policyUrl: setting(text, "Org and managed files only: where to read about the policy."),
  policyMessage: setting(text, "Org and managed files only: shown with each ignored override."),
};

const some = texts.check(z.minLength(1));
const repositories = "Globs of `owner/name`, or of the name alone; `!` negates.";

export const matchSchema = z.strictObject({
  repositories: setting(some, repositories),
  topics: setting(some, "The repository has one of these topics."),
  properties: setting(
    z.record(text, z.union([some, z.boolean()])),
    "Each of these custom properties has one of the values.",
  ),
});

const ruleSchema = z.strictObject({
  match: setting(matchSchema, "All of its conditions must hold. Without it, the rule is for every repository."),
  ...settingsShape,
});

export const exceptionSchema = z.strictObject({
  repositories: described(texts.check(z.minLength(1)), repositories),
  validators: described(z.array(id).check(z.minLength(1)), "These only report, until the exception expires."),
  reason: described(z.string().check(z.minLength(1)), "Why. Reports show it."),
  expires: described(z.iso.date({ error: "Write a date as 2030-12-31" }), "The last day on which it holds, in UTC."),
});

export const policySchema = z.strictObject({
  $schema: setting(text, "For editors. Steergate ignores it."),
  extends: setting(text, "The org policy: `owner/repo[@ref]`, or a folder from this file."),
  ...settingsShape,
  rollout: setting(z.array(ruleSchema), "Org and managed files only: settings for the repositories that `match`."),
  exceptions: setting(z.array(exceptionSchema), "Org and managed files only: temporary relief for some repositories."),
});

export type WrittenPolicy = z.infer<typeof policySchema>;
export type WrittenEntry = z.infer<typeof entrySchema>;
export type Shorthand = z.infer<typeof shorthand>;
export type RepositoryMatch = z.infer<typeof matchSchema>;
