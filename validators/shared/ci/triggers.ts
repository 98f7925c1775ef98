import { pathMatcher } from "../../../src/sdk/builtin.js";
import type { Quote } from "../documents/quote.js";
import { tableOf, textsOf, without } from "../documents/values.js";
import { gatingEvents, type Pipeline } from "./pipeline.js";

const PROSE =
  /\.(mdx?|rst|txt|png|svg)$|(^|\/)(docs?|examples?|\.vscode|\.idea|ISSUE_TEMPLATE)(\/|$)|LICENSE|README|CHANGELOG|\.(gitignore|editorconfig|mailmap)|CODEOWNERS|CONTRIBUTING|AUTHORS|(FUNDING|dependabot|mkdocs)\.yml|renovate\.json/i;
const MAIN_BRANCH = /^(main|master|trunk|develop|dev|\*\*?)$/;
const ON_NEW_COMMITS = ["opened", "synchronize"];

/** The ways in which a workflow runs for fewer changes, each with the keys below `on` that say so. `paths` are the head's. */
export function triggerLosses(
  base: Pipeline,
  head: Pipeline,
  quote: Quote,
  paths?: readonly string[],
): [string[], string][] {
  const [before, after] = [gatingEvents(base.events), gatingEvents(head.events)];
  const onPullRequests = after.some((event) => event.startsWith("pull_request"));
  const becameReusable = after.includes("workflow_call") && !before.includes("workflow_call");
  // While pull requests are checked, what runs on a push gates nothing.
  const matters = (event: string): boolean => event !== "workflow_call" && !(event === "push" && onPullRequests);

  return before.filter(matters).flatMap((event): [string[], string][] => {
    if (!after.includes(event)) {
      const replaced = becameReusable || (event.startsWith("pull_request") && onPullRequests);
      return replaced ? [] : [[[], `no longer runs on ${quote(event)}`]];
    }
    const [old, now] = [tableOf(base.events[event]), tableOf(head.events[event])];
    const added = (key: string): string[] => without(textsOf(now[key]), textsOf(old[key]));
    const dropped = (key: string): string[] => (key in now ? without(textsOf(old[key]), textsOf(now[key])) : []);
    const isNegation = (pattern: string): boolean => pattern.startsWith("!");
    const shrank = (key: string): boolean => added(key).every(isNegation);
    const losses: [string[], string][] = [];
    const lose = (key: string, verb: string, values: string[]): void => {
      if (values.length > 0) losses.push([[event, key], `${verb} ${quote(...values)} on ${quote(event)}`]);
    };

    const code = (patterns: string[]): string[] => patterns.filter((pattern) => !PROSE.test(pattern));
    lose("paths-ignore", "now ignores changes to", code(added("paths-ignore")));
    lose(
      "paths",
      "now ignores changes to",
      code(added("paths").filter(isNegation)).map((path) => path.slice(1)),
    );
    // A pattern may have outlived its files, or be covered by another.
    const isStillLost = (pattern: string): boolean => {
      const [matches, isKept] = [pathMatcher([pattern]), pathMatcher(textsOf(now.paths))];
      return paths?.some((path) => matches(path) && !isKept(path)) ?? true;
    };
    if (!("paths" in old) && !added("paths").includes("**")) lose("paths", "now runs only for", added("paths"));
    else if (shrank("paths"))
      lose(
        "paths",
        "no longer runs for",
        code(dropped("paths")).filter((path) => !isNegation(path) && isStillLost(path)),
      );

    const hasMain = (branches: unknown): boolean => textsOf(branches).some((name) => MAIN_BRANCH.test(name));
    if ("branches" in now && !hasMain(now.branches) && (!("branches" in old) || hasMain(old.branches))) {
      lose("branches", "now runs only for the branches", textsOf(now.branches));
    }
    const ignored = added("branches-ignore").filter((name) => !/dependabot|renovate|gh-/.test(name));
    lose("branches-ignore", "now ignores the branches", ignored);

    if (event.startsWith("pull_request")) {
      const [oldTypes, types] = [old, now].map((filter) => textsOf(filter.types ?? ON_NEW_COMMITS));
      lose(
        "types",
        "no longer runs for",
        without(oldTypes ?? [], types ?? []).filter((type) => ON_NEW_COMMITS.includes(type)),
      );
    }
    return losses;
  });
}
