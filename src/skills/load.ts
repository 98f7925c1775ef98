import { GateError } from "../model/errors.js";
import { didYouMean } from "../model/suggest.js";
import { type PluginHost, rankOf } from "../plugins/host.js";
import type { Policy } from "../policy/types.js";
import { skillsIn } from "./folder.js";
import { GATE_SKILL } from "./gate-skill.js";
import { type Skill, skillName } from "./skill.js";

export type { Skill };

/** Hidden ones too. Of two with one name, the higher rank wins, and then a folder's over a plugin's. Throws GateError. */
export async function loadSkills(
  policy: Pick<Policy, "skillDirs">,
  plugins: Pick<PluginHost, "skills">,
): Promise<Skill[]> {
  const folders = policy.skillDirs.map(async (folder) => ({ rank: rankOf(folder), skills: await skillsIn(folder) }));
  const contributed = plugins.skills.map(({ skill, plugin, ...rank }) => ({
    rank: rankOf(rank),
    skills: [{ ...skill, origin: `plugin ${plugin}` }],
  }));
  const groups = [...(await Promise.all(folders)), ...contributed].sort((first, second) => second.rank - first.rank);
  const byName = new Map<string, Skill>();
  for (const skill of [...groups.flatMap(({ skills }) => skills), GATE_SKILL]) {
    if (!byName.has(skill.name)) byName.set(skill.name, skill);
  }
  return [...byName.values()];
}

export function findSkill(name: string, skills: readonly Skill[]): Skill | undefined {
  return skills.find((skill) => skill.name === skillName(name));
}

/** Throws GateError, whose message starts with `place`. */
export function skillNamed(name: string, skills: readonly Skill[], place = ""): Skill {
  const skill = findSkill(name, skills);
  if (skill) return skill;
  const hint = didYouMean(
    name,
    skills.map((known) => known.name),
  );
  const fix = "Use a name that `steergate skills` lists, or add .steergate/skills/NAME/SKILL.md on the base branch.";
  throw new GateError("unknown-skill", `${place}There is no skill ${JSON.stringify(name)}.${hint}`, fix);
}

export function listedSkills(skills: readonly Skill[]): Skill[] {
  return skills.filter(({ hidden }) => !hidden);
}

/** What goes with a validator's steers: the skill that its entry names, then those that name it. */
export function skillTextFor(
  id: string,
  policy: Pick<Policy, "entries">,
  skills: readonly Skill[],
): string | undefined {
  const named = findSkill(policy.entries.get(id)?.skill ?? "", skills);
  const attached = new Set([named, ...skills.filter(({ validators }) => validators?.includes(id))]);
  return [...attached].flatMap((skill) => skill?.body ?? []).join("\n\n") || undefined;
}
