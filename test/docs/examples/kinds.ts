import { test } from "vitest";
import { type Block, blocks } from "../markdown.js";
import * as agent from "./agent.js";
import * as ci from "./ci.js";
import * as plugins from "./plugins.js";
import * as policies from "./policies.js";
import { shell } from "./shell.js";
import * as shown from "./shown.js";

/**
 * How each fenced block is tried. The pattern sees its language, a space and its text, and the first match wins. A
 * block that matches none fails `npm test`. The shell lines that are left out are listed in shell.ts.
 */
const KINDS: [RegExp, ((block: Block) => unknown) | "a diagram"][] = [
  [/^yaml # \.steergate\/policy\.yml/, policies.policy],
  [/^yaml # managed\.yml/, policies.locks],
  [/^yaml # yaml-language-server/, policies.schemaAddress],
  [/^markdown ---\nsteergate:/, policies.frontmatter],
  [/^markdown ---\nagent:/, agent.profile],
  [/^markdown ---\nname:/, agent.skill],
  [/^json .*mcpServers/, agent.mcpServer],
  [/^ts .*defineTool/s, agent.mcpTool],
  [/^ts .*hooks: \[/s, agent.pluginHooks],
  [/^js .*steergate\/hook-protocol/, agent.hookScript],
  [/^ts .*"acme:banned-words"/s, plugins.validator],
  [/^yaml validators:\n +acme:banned-words/, plugins.validatorEntry],
  [/^js .*steergate\/testing/s, plugins.validatorTest],
  [/^ts .*middleware: \{/s, plugins.middleware],
  [/^ts commands: \[/, plugins.command],
  [/^ts expect: \{/, plugins.expectForm],
  [/^sh #!/, plugins.binary],
  [/^sh npm install --global/, ci.install],
  [/^sh /, shell],
  [/^yaml name: Steergate/, ci.workflow],
  [/^yaml - uses: actions\/cache/, ci.cacheSteps],
  [/^yaml .*STEERGATE_NEEDS/s, ci.needsJob],
  [/^yaml # \.pre-commit-config/, ci.preCommit],
  [/^text \/\.github\/workflows\/ @/, ci.codeOwners],
  [/^text 1 earlier failure/, shown.demoSteer],
  [/^markdown @copilot/, shown.steer],
  [/^text <!-- steergate:/, shown.marker],
  [/^text entry → /, "a diagram"],
];

/** These cost little, so `npm test` runs them. `npm run test:examples` runs the rest. */
const QUICK: unknown[] = [policies.policy, policies.locks];

export function testBlocks(which: "quick" | "slow") {
  for (const block of blocks) {
    const kind = kindOf(block);
    if (typeof kind !== "function" || QUICK.includes(kind) !== (which === "quick")) continue;
    test(`${block.page}:${block.line} (${kind.name})`, async () => void (await kind(block)));
  }
}

export const kindOf = ({ lang, text }: Block) => KINDS.find(([pattern]) => pattern.test(`${lang} ${text}`))?.[1];
export const unusedKinds = () => KINDS.filter(([, kind]) => !blocks.some((block) => kindOf(block) === kind));
