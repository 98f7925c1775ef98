import { posix } from "node:path";
import * as z from "zod/mini";
import {
  AGENT_PATHS,
  count,
  defineValidator,
  described,
  type Finding,
  pathMatcher,
  resultOf,
  type ValidatorContext,
} from "../../src/sdk/builtin.js";
import { parseDocument } from "../shared/documents/document.js";
import { lineOfWords } from "../shared/documents/lines.js";
import { text } from "../shared/documents/options.js";
import { type Quote, quoter } from "../shared/documents/quote.js";
import { entriesOf, textsOf, valueAt, without } from "../shared/documents/values.js";
import { mentionsIn } from "../shared/references/mentions.js";
import { PathIndex, untrackedMatcher } from "../shared/references/tree.js";

const options = z.strictObject({
  files: described(z._default(z.array(text), []), "More Markdown files to read, as globs."),
  ignore: described(z._default(z.array(text), []), "Named paths that need not exist, such as build output."),
});

type Context = ValidatorContext<z.infer<typeof options>>;
type Trees = { base: PathIndex; head: PathIndex };

const INSTRUCTIONS = /\.mdc?$|rules$/;
const POLICY = /(^|\/)\.steergate\/policy\.(ya?ml|jsonc?)$/;

export default defineValidator({
  id: "contract:references",
  description: "The paths named in the policy and in agents' instructions exist",
  options,
  async run(context) {
    const { change } = context;
    const [base, head] = await Promise.all([change.list("base"), change.list("head")]);
    const trees = { base: new PathIndex(base), head: new PathIndex(head) };
    const quote = quoter(context.redact);
    const findings = [...(await inInstructions(context, trees, quote)), ...(await inPolicy(context, trees, quote))];
    return resultOf(findings, {
      clean: "The named paths exist.",
      found: `${count(findings.length, "named path does", "named paths do")} not exist.`,
    });
  },
});

async function inInstructions({ change, options }: Context, { base, head }: Trees, quote: Quote): Promise<Finding[]> {
  const [instructs, listed, ignored] = [
    pathMatcher(AGENT_PATHS),
    pathMatcher(options.files),
    pathMatcher(options.ignore),
  ];
  const untracked = untrackedMatcher((await change.read("head", ".gitignore")) ?? "");
  const oldPaths = new Map(change.files.map((file) => [file.path, file.oldPath]));
  const newPaths = new Map(change.files.map((file) => [file.oldPath, file.path]));
  const read = async (path: string): Promise<Finding[]> => {
    const oldPath = oldPaths.get(path) ?? path;
    const [before = "", after = ""] = await Promise.all([change.read("base", oldPath), change.read("head", path)]);
    const [oldFolder, folder] = [posix.dirname(oldPath), posix.dirname(path)];
    const known = new Set(mentionsIn(before).map(({ target }) => target));
    return mentionsIn(after).flatMap((mention) => {
      const { target, line, certain } = mention;
      if (head.resolves(mention, folder) || ignored(posix.normalize(target))) return [];
      const invented =
        !known.has(target) &&
        (certain || head.startsInside(target, folder)) &&
        ![posix.join(folder, target), posix.normalize(target)].some(untracked);
      if (!invented && !base.resolves(mention, oldFolder)) return [];
      const moved = newPaths.get(posix.join(folder, target)) ?? newPaths.get(posix.normalize(target));
      const advice =
        moved === undefined ? "Correct or remove the reference." : `It is now ${quote(moved)}: update the reference.`;
      return { path, line, rule: "missing-path", message: `${quote(target)} does not exist. ${advice}` };
    });
  };
  const paths = head.files.filter((path) => listed(path) || (INSTRUCTIONS.test(path) && instructs(path)));
  return (await Promise.all(paths.map(read))).flat();
}

async function inPolicy({ change, options, policy }: Context, { base, head }: Trees, quote: Quote): Promise<Finding[]> {
  const ignored = pathMatcher(options.ignore);
  const isMissing = (pattern: string): boolean =>
    !pattern.startsWith("!") && !ignored(pattern) && !head.has(posix.join(".", pattern));
  const findings: Finding[] = [];
  for (const { pattern, path } of policy.namedPaths) {
    if (!isMissing(pattern) || !base.has(posix.join(".", pattern))) continue;
    // The change may update the policy along with the paths.
    const line = lineOfWords((await change.read("head", path)) ?? "", [pattern]);
    const message = `The policy names ${quote(pattern)}, which matches nothing after this change. Restore the files, or update the policy for a maintainer to accept.`;
    if (line !== undefined) findings.push({ path, line, rule: "policy-path", message });
  }

  for (const file of change.files.filter(({ path }) => POLICY.test(path))) {
    const [before = "", after = ""] = await Promise.all([file.read("base"), file.read("head")]);
    for (const pattern of without(await globsIn(file.path, after), await globsIn(file.path, before)).filter(
      isMissing,
    )) {
      const message = `The policy now names ${quote(pattern)}, which matches nothing. Correct it, unless the files are still to come.`;
      findings.push({
        path: file.path,
        line: lineOfWords(after, [pattern]),
        rule: "policy-path",
        level: "warn",
        message,
      });
    }
  }
  return findings;
}

/** The change's own policy is not loaded, so its scopes and `paths` are read here. */
async function globsIn(path: string, content: string): Promise<string[]> {
  const { value } = await parseDocument(path, content);
  return [
    ...entriesOf(valueAt(value, "scopes")).flatMap(([, scope]) => textsOf(scope)),
    ...entriesOf(valueAt(value, "validators")).flatMap(([, entry]) => textsOf(valueAt(entry, "paths"))),
  ];
}
