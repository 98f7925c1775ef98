import { posix } from "node:path";
import * as z from "zod/mini";
import { GateError } from "../model/errors.js";
import { parseId } from "../model/ids.js";
import type { FileSource, SourceFile } from "../model/source.js";
import { decode } from "../model/text.js";
import { splitFrontmatter } from "../policy/frontmatter.js";
import type { SourceFolder } from "../policy/types.js";
import { checkShape } from "../sdk/checked.js";
import { expandReferences } from "./references.js";
import { type Skill, type SkillFile, skillName } from "./skill.js";

const MAX_TEXT_BYTES = 256 * 1024;
const MAX_FOLDER_BYTES = 8 * 1024 * 1024;
const SKILL_FILE = /^[^/]+\/SKILL\.md$/i;
const SHAPE_FIX = "Start the file with frontmatter between `---` lines that gives its `name` and `description`.";

const frontmatterSchema = z.looseObject({
  name: z.nullish(z.string()),
  description: z.string().check(z.trim(), z.minLength(1)),
  hidden: z.nullish(z.union([z.boolean(), z.stringbool()], "Expected true or false")),
  validators: z.nullish(z.union([z.array(z.string()), z.string()], "Expected a list of validator ids")),
});

/** Each `<name>/SKILL.md` of a folder. Throws GateError on a broken one. */
export async function skillsIn({ source, path }: SourceFolder): Promise<Skill[]> {
  const files = await source.list(path);
  const found = files.filter((file) => SKILL_FILE.test(posix.relative(`/${path}`, `/${file.path}`)));
  const skills = await Promise.all(found.map((file) => readSkill(source, file.path, files)));
  for (const skill of skills) {
    const first = skills.find(({ name }) => name === skill.name);
    if (first !== skill) throw refuse(skill.origin, `${first?.origin} is named ${skill.name} too.`, "Rename one.");
  }
  return skills;
}

async function readSkill(source: FileSource, file: string, all: readonly SourceFile[]): Promise<Skill> {
  const folder = posix.dirname(file);
  const text = decode((await source.read(file)) ?? Buffer.alloc(0));
  if (text.includes("\0")) throw refuse(file, "It holds NUL bytes, as UTF-16 text does.", "Save it as UTF-8.");
  const { data, body } = await splitFrontmatter(bounded(text, file), file);
  const { name, description, hidden, validators, ...frontmatter } = checkShape(frontmatterSchema, data, (issues) =>
    refuse(file, `Its frontmatter is not valid. ${issues}`, SHAPE_FIX),
  );
  const slug = skillName(name ?? posix.basename(folder));
  if (slug === "") throw refuse(file, "Its name has no letters or digits.", SHAPE_FIX);
  const beside = all.filter(({ path }) => path !== file && path.startsWith(`${folder}/`));
  const ids = typeof validators === "string" ? validators.split(",") : (validators ?? []);
  return {
    name: slug,
    description,
    hidden: hidden ?? false,
    validators: ids.map((id) => parseId(id, file)),
    body: bounded(await expandReferences(body, source, file), file),
    origin: file,
    frontmatter,
    files: await readFiles(source, folder, beside),
  };
}

async function readFiles(source: FileSource, folder: string, files: readonly SourceFile[]): Promise<SkillFile[]> {
  const read: SkillFile[] = [];
  let size = 0;
  for (const { path, executable } of files) {
    const bytes = (await source.read(path)) ?? Buffer.alloc(0);
    size += bytes.length;
    if (size > MAX_FOLDER_BYTES) throw refuse(folder, "It holds more than 8 MiB.", "Move the large files out of it.");
    read.push({ path: path.slice(folder.length + 1), bytes, executable });
  }
  return read;
}

function bounded(text: string, file: string): string {
  if (Buffer.byteLength(text) <= MAX_TEXT_BYTES) return text;
  throw refuse(file, "With the files that it refers to, it is larger than 256 KiB.", "Shorten it.");
}

function refuse(place: string, message: string, fix: string): GateError {
  return new GateError("bad-skill", `${place}: ${message}`, fix);
}
