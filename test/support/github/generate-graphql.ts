// Writes graphql.generated.json: the part of GitHub's GraphQL schema (@octokit/graphql-schema, MIT) that lies among
// these types.
//   npx jiti test/support/github/generate-graphql.ts
import { writeFileSync } from "node:fs";
import { schema } from "@octokit/graphql-schema";
import { buildSchema, Kind, parse, print, visit } from "graphql";

const LISTED = [
  "Issue",
  "IssueComment",
  "Label",
  "PullRequest",
  "PullRequestReview",
  "PullRequestReviewComment",
  "PullRequestReviewThread",
  "MergeQueueEntry",
];
const TYPES = new Set([
  ...LISTED.flatMap((name) => [name, `${name}Connection`]),
  ...["Query", "Repository", "PageInfo", "Actor", "Bot", "User", "Commit", "MergeQueue", "IssueOrPullRequest"],
  ...["IssueTimelineItems", "PullRequestTimelineItems"].flatMap((name) => [name, `${name}Connection`]),
  ...["LabeledEvent", "UnlabeledEvent", "Node"],
]);

const { definitions } = parse(schema.idl);
const byName = new Map(definitions.map((definition) => [definition.name.value, definition]));
const nameOf = (type) => (type.kind === Kind.NAMED_TYPE ? type.name.value : nameOf(type.type));
const isPlain = (name: string) => !/^(Object|Interface|Union)/.test(byName.get(name)?.kind ?? "");
const isKept = (type) => TYPES.has(nameOf(type)) || isPlain(nameOf(type));

const kept = new Map();
function keep(name: string) {
  const definition = byName.get(name);
  if (!definition || kept.has(name)) return;
  const cut = {
    ...definition,
    fields: definition.fields?.filter(({ type }) => isKept(type)),
    interfaces: definition.interfaces?.filter(isKept),
    types: definition.types?.filter(isKept),
  };
  kept.set(name, visit(cut, { leave: (node) => ({ ...node, description: undefined, directives: undefined }) }));
  visit(kept.get(name), { NamedType: (node) => keep(node.name.value) });
}
for (const name of TYPES) keep(name);

const sdl = print({ kind: Kind.DOCUMENT, definitions: [...kept.values()] }).replace(/\s+/g, " ");
buildSchema(sdl);
const credit = "Cut from @octokit/graphql-schema (MIT) by generate-graphql.ts";
writeFileSync(new URL("graphql.generated.json", import.meta.url), `${JSON.stringify({ credit, sdl })}\n`);
