import * as z from "zod/mini";
import { described } from "../../sdk/helpers.js";
import { setting } from "./setting.js";

const text = z.string().check(z.minLength(1));
const texts = z.array(text);
const positive = z.int().check(z.positive());
const toggle = z.boolean();

export const toolPermissions = z.strictObject({
  allow: setting(texts, 'Tools exempt from a "*" in `ask` or `deny`.'),
  ask: setting(texts, "Tools that a person must confirm. Denied where the host cannot ask."),
  deny: setting(texts, "Tools that the agent may not call: `WebFetch`, `shell(npm publish *)`, `read(.env*)`."),
});
export type ToolPermissions = z.infer<typeof toolPermissions>;

const guards = z.strictObject({
  scope: setting(toggle, "Denies writes outside the task's scope. Default: true."),
  "test-integrity": setting(toggle, "Denies an edit that `regression:test-integrity` would block. Default: true."),
  import: setting(toggle, "Denies an edit that `boundary:imports` would block. Default: true."),
  safety: setting(toggle, "Denies destructive commands, `--no-verify` and `/steergate` commands. Default: true."),
  "audit-trail": setting(toggle, "Logs each tool call, redacted, under the git directory. Default: true."),
  "post-edit-lint": setting(
    z.union([toggle, texts]),
    "The validators to run on each edited file. Default: true, which means each command that uses `{files}`.",
  ),
});

const stop = z.strictObject({
  enabled: setting(toggle, "Runs the gate when the agent ends its turn. Default: true."),
  maxAttempts: setting(positive, "How many stops in a row may be refused. Default: 8."),
  requireCleanTree: setting(toggle, "Refuses a stop while there are uncommitted changes. Default: false."),
  requireSummary: setting(toggle, "Refuses a stop without a written summary of the work. Default: false."),
  requireFreshRun: setting(toggle, "Requires `steergate check` after policy or hook files change. Default: false."),
});

const canonicalRule = z.strictObject({
  file: described(z.string().check(z.minLength(1)), "The one file where these rules belong."),
  keywords: described(z.array(text), "Whole words or phrases that mark such a rule."),
});

const file = described(z.string().check(z.minLength(1)), "A file, from the repository root or from `~/`.");
const name = setting(text, "What the manifest calls it. Default: the file's path.");
const tier1Item = z.union([
  file,
  z.strictObject({ name, file }),
  z.strictObject({ name, checks: described(z.array(text), "Validators to run and report on.") }),
]);
const tier2Item = z.strictObject({
  name,
  file,
  triggers: described(z.array(text), "Whole words or phrases, in any case."),
});

export const sessionShape = {
  hooks: setting(
    z.strictObject({
      guards: setting(guards, "The checks on each tool call. The gate's own files are protected whatever these say."),
      stop: setting(stop, "The Stop gate."),
      promptWarnings: setting(z.array(positive), "Prompt counts at which to warn. Default: 40, 60 and 80."),
      uncommittedEdits: setting(z.int().check(z.nonnegative()), "Edits between reminders to commit. Default: 25."),
      canonicalRules: setting(z.array(canonicalRule), "Warns when these rules are written in another document."),
      drift: setting(toggle, "Runs `regression:drift` once a session. Default: true."),
    }),
    "What the hooks do inside an agent's session.",
  ),
  tiers: setting(
    z.strictObject({
      tier1: setting(z.array(tier1Item), "Given to the agent when its session starts."),
      tier2: setting(z.array(tier2Item), "Each is given once, when one of its triggers turns up."),
      triggerWindow: setting(positive, "How many leading characters are searched for triggers. Default: 120."),
    }),
    "Context for the agent.",
  ),
  gates: setting(
    z.strictObject({
      blockUntilTier1: setting(toggle, "Denies other tools until tier 1 files too large to inject are read."),
    }),
    "What must happen before the agent may work.",
  ),
};

type Written = z.infer<z.ZodMiniObject<typeof sessionShape>>;

export type Tier1Item = { name: string; file: string } | { name: string; checks: string[] };

export interface SessionSettings {
  hooks: {
    guards: Required<z.infer<typeof guards>>;
    stop: Required<z.infer<typeof stop>>;
    promptWarnings: number[];
    uncommittedEdits: number;
    canonicalRules: z.infer<typeof canonicalRule>[];
    drift: boolean;
  };
  tiers: {
    tier1: Tier1Item[];
    tier2: { name: string; file: string; triggers: string[] }[];
    triggerWindow: number;
  };
  gates: { blockUntilTier1: boolean };
}

export function resolveSession({ hooks = {}, tiers = {}, gates = {} }: Written): SessionSettings {
  return {
    hooks: {
      guards: {
        scope: true,
        "test-integrity": true,
        import: true,
        safety: true,
        "audit-trail": true,
        "post-edit-lint": true,
        ...hooks.guards,
      },
      stop: {
        enabled: true,
        maxAttempts: 8,
        requireCleanTree: false,
        requireSummary: false,
        requireFreshRun: false,
        ...hooks.stop,
      },
      promptWarnings: hooks.promptWarnings ?? [40, 60, 80],
      uncommittedEdits: hooks.uncommittedEdits ?? 25,
      canonicalRules: hooks.canonicalRules ?? [],
      drift: hooks.drift ?? true,
    },
    tiers: {
      tier1: (tiers.tier1 ?? []).map((item) => {
        if (typeof item === "string") return { name: item, file: item };
        return { ...item, name: item.name ?? ("file" in item ? item.file : "checks") };
      }),
      tier2: (tiers.tier2 ?? []).map((item) => ({ ...item, name: item.name ?? item.file })),
      triggerWindow: tiers.triggerWindow ?? 120,
    },
    gates: { blockUntilTier1: gates.blockUntilTier1 ?? false },
  };
}
