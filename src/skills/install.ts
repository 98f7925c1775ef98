import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digest } from "../model/digest.js";
import type { HostName } from "../sdk/hook.js";
import type { Skill, SkillFile } from "./skill.js";

export const SKILL_FOLDERS: Record<HostName, string> = {
  claude: ".claude/skills",
  codex: ".agents/skills",
  copilot: ".github/skills",
  cursor: ".cursor/skills",
  gemini: ".gemini/skills",
  opencode: ".opencode/skills",
};

/** Marks a copy as ours, and keeps it out of git: it is no part of the agent's change, and may be private. */
const MARKER_FILE = ".gitignore";
const MARKER = "# Installed by steergate (format 1). Edit the source skill, not this copy.";

/**
 * Makes the host's folder hold these skills, less the hidden ones, and gives their paths from the root.
 * A folder that someone else put there is left alone, and is missing from the result.
 */
export function installSkills(skills: readonly Skill[], host: HostName, root: string): string[] {
  const parent = join(root, SKILL_FOLDERS[host]);
  const wanted = skills.filter(({ hidden }) => !hidden);
  for (const name of installedIn(parent)) {
    if (!wanted.some((skill) => skill.name === name)) rmSync(join(parent, name), { recursive: true, force: true });
  }
  return wanted.flatMap((skill) =>
    write(skill, join(parent, skill.name)) ? `${SKILL_FOLDERS[host]}/${skill.name}` : [],
  );
}

/** Gives the paths that it removed. */
export function uninstallSkills(host: HostName, root: string): string[] {
  const parent = join(root, SKILL_FOLDERS[host]);
  const names = installedIn(parent);
  installSkills([], host, root);
  if (names.length > 0 && lstatSync(parent).isDirectory() && readdirSync(parent).length === 0) rmdirSync(parent);
  return names.map((name) => `${SKILL_FOLDERS[host]}/${name}`);
}

export function hasInstalledSkills(host: HostName, root: string): boolean {
  return installedIn(join(root, SKILL_FOLDERS[host])).length > 0;
}

function installedIn(parent: string): string[] {
  const entries = existsSync(parent) ? readdirSync(parent, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory() && markerIn(join(parent, entry.name))).map(({ name }) => name);
}

function markerIn(folder: string): string | undefined {
  const file = join(folder, MARKER_FILE);
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  return text.startsWith(MARKER) ? text : undefined;
}

function write(skill: Skill, folder: string): boolean {
  const files = filesOf(skill);
  const marker = `${MARKER}\n# ${digest(files.map((file) => ({ ...file, bytes: file.bytes.toString("base64") })))}\n*\n`;
  const present = markerIn(folder);
  if (present === marker && existsSync(join(folder, "SKILL.md"))) return true;
  if (present === undefined && lstatSync(folder, { throwIfNoEntry: false })) return false;
  rmSync(folder, { recursive: true, force: true });
  // The marker comes first and SKILL.md last, so that an interrupted copy is still ours and is made again.
  for (const { path, bytes, executable } of [textFile(MARKER_FILE, marker), ...files]) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes, { mode: executable ? 0o755 : 0o644 });
  }
  return true;
}

function filesOf({ name, description, frontmatter, body, files = [] }: Skill): SkillFile[] {
  const fields = Object.entries({ name, description, ...frontmatter });
  const yaml = fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join("");
  const beside = files.filter(({ path }) => path !== MARKER_FILE && !path.split(/[/\\]/).includes(".."));
  return [...beside, textFile("SKILL.md", `---\n${yaml}---\n\n${body}\n`)];
}

function textFile(path: string, text: string): SkillFile {
  return { path, bytes: Buffer.from(text), executable: false };
}
