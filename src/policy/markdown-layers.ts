import { posix } from "node:path";
import picomatch from "picomatch";
import { isFields } from "../model/fields.js";
import { pathMatcher } from "../model/globs.js";
import type { Notice } from "../model/report.js";
import { decode } from "../model/text.js";
import { type PolicyDocument, partOf } from "./document.js";
import { placeText, policyError, RepositoryPolicyError } from "./errors.js";
import { type Fenced, findFrontmatter, parseFrontmatter } from "./frontmatter.js";
import { fromRoot, type Home, OWN_FOLDER, placeIn } from "./home.js";
import { type Layer, noticeAt, readLayer } from "./layer.js";
import type { LayerName } from "./tree.js";

export const DEFAULT_FRONTMATTER = [`${OWN_FOLDER}/*.md`, "AGENTS.md", "CLAUDE.md"];
const OUR_KEY = "steergate";
const HAS_OUR_KEY = /^[ \t{]*["']?steergate["']?[ \t]*:/im;

/** One layer for each file that has settings: in the patterns' order, and alphabetically within a pattern. */
export async function markdownLayers(
  name: LayerName,
  home: Home,
  patterns: readonly string[],
): Promise<{ layers: Layer[]; notices: Notice[] }> {
  const paths = await matchingFiles(home, patterns);
  const contents = await Promise.all(paths.map((path) => home.source.read(path)));
  const layers: Layer[] = [];
  const notices: Notice[] = [];
  for (const [index, path] of paths.entries()) {
    const bytes = contents[index];
    // CLAUDE.md is often a link to AGENTS.md.
    if (bytes === undefined || contents[index - 1]?.equals(bytes)) continue;
    const place = placeIn(home, path);
    const isOurs = !home.inRepository || path.startsWith(`${OWN_FOLDER}/`);
    if (bytes.includes(0) && (isOurs || HAS_OUR_KEY.test(decode(bytes).replace(/[\0\uFFFD]/g, "")))) {
      throw policyError(place, "It holds NUL bytes, as UTF-16 text does.", "Save it as UTF-8.");
    }
    const fenced = findFrontmatter(decode(bytes));
    if (fenced === undefined) continue;
    try {
      const settings = settingsIn(await parseFrontmatter(fenced, place), isOurs);
      // What a file names, such as a plugin, starts from its own folder.
      const here = { ...home, folder: fromRoot(posix.dirname(path)) };
      if (settings) layers.push(await readLayer(name, here, asPolicy(settings, fenced)));
    } catch (thrown) {
      if (isOurs || HAS_OUR_KEY.test(fenced.yaml) || !(thrown instanceof RepositoryPolicyError)) throw thrown;
      const at = { ...place, line: thrown.line };
      const cause = thrown.message.slice(`${placeText(at)}: `.length);
      notices.push(noticeAt(at, "bad-frontmatter", `${cause} Its frontmatter is not read as policy.`));
    }
  }
  return { layers, notices };
}

async function matchingFiles({ source }: Home, patterns: readonly string[]): Promise<string[]> {
  const negated = patterns.filter((pattern) => pattern.startsWith("!"));
  const found = patterns
    .filter((pattern) => !negated.includes(pattern))
    .map(async (pattern) => {
      const { base, isGlob } = picomatch.scan(fromRoot(pattern));
      if (!isGlob) return [base];
      const paths = (await source.list(base)).map(({ path }) => path).filter(pathMatcher([pattern]));
      return paths.sort((first, second) => (first.toLowerCase() < second.toLowerCase() ? -1 : 1));
    });
  return [...new Set((await Promise.all(found)).flat())].filter(pathMatcher([".", ...negated]));
}

/** Other tools own the rest of a shared file's frontmatter. In our own files the key is optional. */
function settingsIn(document: PolicyDocument, isOurs: boolean): PolicyDocument | undefined {
  const keys = isFields(document.data) ? Object.keys(document.data) : [];
  const key = keys.find((candidate) => candidate.toLowerCase() === OUR_KEY);
  const isNested = isFields(document.data) && key !== undefined && (!isOurs || keys.length === 1);
  if (!isNested && !isOurs) return undefined;
  const settings = isNested ? partOf(document, [key], (document.data as Record<string, unknown>)[key]) : document;
  return settings.data === null ? undefined : settings;
}

/** With `agent: NAME`, the other keys are that agent's profile and the body is its preamble. */
function asPolicy(settings: PolicyDocument, { body }: Fenced): PolicyDocument {
  if (!isFields(settings.data)) return settings;
  if ("frontmatter" in settings.data) {
    const message = "`frontmatter` cannot be set from frontmatter.";
    throw policyError(settings.placeOf(["frontmatter"]), message, "Move it to the policy file.");
  }
  if (!("agent" in settings.data)) return settings;
  const { agent, ...profile } = settings.data;
  if (typeof agent !== "string" || agent.trim() === "" || agent.trim().toLowerCase() === "__proto__") {
    throw policyError(settings.placeOf(["agent"]), "`agent` must be a name.", "Write it as `agent: claude`.");
  }
  const preamble = body.trim();
  return {
    data: { agents: { [agent.trim().toLowerCase()]: preamble ? { preamble, ...profile } : profile } },
    placeOf: (path) => settings.placeOf(path.length > 2 ? path.slice(2) : ["agent"]),
    typed: (path) => settings.typed(path.slice(2)),
  };
}
