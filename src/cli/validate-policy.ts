import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { BUILTINS } from "../../validators/index.js";
import { faultsOf } from "../gate-policy-faults.js";
import { GateError, type Problem, problemOf } from "../model/errors.js";
import { createRedactor, secretsIn } from "../model/redact.js";
import type { Notice } from "../model/report.js";
import { didYouMean } from "../model/suggest.js";
import { NO_PLUGINS, type PluginHost } from "../plugins/host.js";
import { loadPlugins } from "../plugins/load.js";
import { POLICY_VARIABLES } from "../policy/environment.js";
import { folderSource } from "../policy/folder-source.js";
import { fileNames, OWN_FOLDER } from "../policy/home.js";
import type { PolicyRequest } from "../policy/inputs.js";
import { type Layer, noticeAt } from "../policy/layer.js";
import { type Layers, readLayers } from "../policy/layers.js";
import { resolvePolicy } from "../policy/load.js";
import { hasExpired, withRule } from "../policy/rollout.js";
import { normalId } from "../policy/schema.js";
import type { Policy } from "../policy/types.js";
import { childEnvironment } from "../process/environment.js";
import { Scratch } from "../process/scratch.js";
import { Registry } from "../run/registry.js";
import { findSkill, loadSkills } from "../skills/load.js";
import { terminalLog } from "./terminal.js";

interface Trial {
  problems: Problem[];
  notices: Notice[];
  ids: string[];
  listed: string[];
}

/** Loads a folder's policy and plugins as a run would, bare and then with each rollout rule. Throws GateError. */
export async function validatePolicyFolder(
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<{ problems: Problem[]; notices: Notice[]; validators: number; rules: number }> {
  const named = resolve(folder);
  // The policy.yml in there is a repository's, whose paths start from the root.
  const root = basename(named) === OWN_FOLDER ? dirname(named) : named;
  const scratch = new Scratch();
  try {
    const request = requestFor(root, env, scratch);
    const read = await readLayers(request, async (layers) => layers);
    const rules = read.layers.flatMap((layer) => (layer.written.rollout ?? []).map((_, index) => ({ layer, index })));
    const under = (chosen: typeof rules): Promise<Trial> => {
      const ruled = (base: Layer): Layer =>
        chosen.filter(({ layer }) => layer === base).reduce((layer, { index }) => withRule(layer, index), base);
      return tryOut({ ...read, layers: read.layers.map(ruled) }, request, root);
    };
    const trials = [await under([])];
    for (const [position, rule] of rules.entries()) {
      const alone = await under([rule]);
      // A rule may refine what an earlier one defines.
      const stacked = alone.problems.length > 0 && position > 0 ? await under(rules.slice(0, position + 1)) : alone;
      const isNew = ({ message }: Problem): boolean => stacked.problems.some((problem) => problem.message === message);
      trials.push({ ...alone, problems: alone.problems.filter(isNew) });
    }
    trials.push(checkExceptions(read.layers, new Set(trials.flatMap(({ ids }) => ids))));
    return {
      problems: distinct(trials.flatMap(({ problems }) => problems)),
      notices: distinct(trials.flatMap(({ notices }) => notices)),
      validators: new Set(trials.flatMap(({ listed }) => listed)).size,
      rules: rules.length,
    };
  } finally {
    scratch.remove();
  }
}

/** Nothing of this machine's own policy takes part. */
function requestFor(folder: string, given: NodeJS.ProcessEnv, scratch: Scratch): PolicyRequest {
  const has = (...names: string[]): boolean => names.some((name) => existsSync(join(folder, name)));
  const empty = scratch.folder("empty");
  const env = Object.fromEntries(Object.entries(given).filter(([name]) => !(name in POLICY_VARIABLES)));
  const request = { repository: folderSource(empty, scratch), inputs: {}, env, scratch, machineFolder: empty };
  if (has(...fileNames("policy"), ...fileNames("managed"))) return { ...request, inputs: { orgPolicy: folder } };
  if (has(...fileNames("managed-config"))) return { ...request, machineFolder: folder };
  if (has(OWN_FOLDER)) return { ...request, repository: folderSource(folder, scratch), workspaceRoot: folder };
  const fix = `Name the folder that holds policy.yml, managed.yml, managed-config.yml or ${OWN_FOLDER}.`;
  throw new GateError("unreadable-policy", `There is no policy in ${folder}.`, fix);
}

async function tryOut(read: Layers, { env, scratch }: PolicyRequest, workspaceRoot: string): Promise<Trial> {
  let plugins = NO_PLUGINS;
  try {
    const policy = await resolvePolicy(read);
    const redact = createRedactor(secretsIn(env));
    const refs = policy.plugins;
    plugins = await loadPlugins({
      refs,
      env: childEnvironment(env),
      scratch,
      workspaceRoot,
      log: terminalLog(),
      redact,
    });
    const registry = new Registry(policy, plugins, BUILTINS);
    const ids = (await registry.catalog()).map(({ id }) => id);
    const problems = [
      ...plugins.failures,
      ...plugins.unstarted,
      ...(await faultsOf(policy, registry)),
      ...(await skillProblems(policy, plugins)),
    ];
    return { problems, notices: policy.notices, ids, listed: [...policy.entries.keys()] };
  } catch (thrown) {
    return { problems: [problemOf(thrown)], notices: [], ids: [], listed: [] };
  } finally {
    await plugins.dispose();
  }
}

async function skillProblems(policy: Policy, plugins: PluginHost): Promise<Problem[]> {
  const skills = await loadSkills(policy, plugins);
  return [...policy.entries.values()].flatMap(({ id, skill, place }) => {
    if (skill === undefined || findSkill(skill, skills)) return [];
    const message = `${place}: ${id} names the skill ${skill}, and there is none of that name.`;
    return { code: "unknown-skill", message, fix: `Correct the name, or add skills/${skill}/SKILL.md.` };
  });
}

function checkExceptions(layers: readonly Layer[], ids: ReadonlySet<string>): Trial {
  const trial: Trial = { problems: [], notices: [], ids: [], listed: [] };
  for (const { written, document } of layers) {
    for (const [index, { validators, expires }] of (written.exceptions ?? []).entries()) {
      const place = document.placeOf(["exceptions", index]);
      // It may be for a validator that only the repository defines.
      for (const id of validators.map(normalId).filter((id) => !ids.has(id))) {
        trial.notices.push(noticeAt(place, "unknown-id", `This policy defines no ${id}.${didYouMean(id, [...ids])}`));
      }
      if (hasExpired(expires))
        trial.notices.push(noticeAt(place, "exception-expired", `This exception ended on ${expires}.`));
    }
  }
  return trial;
}

function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
