import { readFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { buildSchema, graphql } from "graphql";
import { expect, test } from "vitest";
import { check } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";
import { TestRepo } from "../support/repo.js";
import { load, PULL_REQUEST, serve } from "./support.js";

const example = (name: string) => readFileSync(join(import.meta.dirname, "../../examples/plugins", name));

/** The part of Linear's schema that the example uses. */
const schema = buildSchema(`
  type Query { issue(id: String!): Issue! }
  type Issue { identifier: String! title: String! url: String! labels(first: Int, after: String): IssueLabelConnection! }
  type IssueLabelConnection { nodes: [IssueLabel!]! pageInfo: PageInfo! }
  type IssueLabel { name: String! parent: IssueLabel }
  type PageInfo { hasNextPage: Boolean! endCursor: String }
`);
const LABELS = [
  { name: "Validator: custom:unit" },
  ...Array.from({ length: 120 }, (_, index) => ({ name: `topic ${index}` })),
  { name: "apps/web/**", parent: { name: "Scope" } },
];

function issue({ id }: { id: string }) {
  if (id !== "ENG-12") throw new Error("Entity not found: Issue");
  const labels = ({ first = 50, after = "0" }) => {
    const end = Number(after) + first;
    return {
      nodes: LABELS.slice(Number(after), end),
      pageInfo: { hasNextPage: end < LABELS.length, endCursor: `${end}` },
    };
  };
  return { identifier: id, title: "Cart", url: "https://linear.example/ENG-12", labels };
}

async function linearSource(key: string) {
  const url = await serve(async (request, response) => {
    const { query, variables } = (await json(request)) as { query: string; variables: Record<string, string> };
    const known = request.headers.authorization === "lin_api_test";
    const reply = known
      ? await graphql({ schema, source: query, variableValues: variables, rootValue: { issue } })
      : { errors: [{ message: "Authentication required, not authenticated" }] };
    response.writeHead(known ? 200 : 401).end(JSON.stringify(reply));
  });
  const { host } = await load(
    { "plugins/linear.ts": example("linear.ts") },
    { env: { LINEAR_API_KEY: key, LINEAR_API_URL: url } },
  );
  return (facts: object) => host.taskSources[0]?.read({ ...PULL_REQUEST, ...facts });
}

test("the Linear source reads every page of the labels of the issue that a branch or title names", async () => {
  const read = await linearSource("lin_api_test");
  const task = { validators: ["custom:unit"], scope: ["apps/web/**"], config: { linear: { identifier: "ENG-12" } } };
  expect(await read({ headRef: "octocat/eng-12-cart" })).toMatchObject(task);
  expect(await read({ title: "Read UTF-8 [ENG-12]" })).toMatchObject(task);
  expect(await read({ title: "Read UTF-8" })).toEqual({});
});

test("the Linear source does not take a refused key for an empty task", async () => {
  const read = await linearSource("revoked");
  await expect(read({ headRef: "eng-12" })).rejects.toThrow("Linear answered 401 for ENG-12: Authentication required");
});

test("the audit sink records a run, and a collector that is down leaves the verdict alone", async () => {
  const received: unknown[] = [];
  const AUDIT_URL = await serve(async (request, response) => {
    received.push(request.headers.authorization, await json(request));
    response.writeHead(503).end();
  });
  const AUDIT_FILE = join(tempFolder(), "audit.jsonl");
  const repo = TestRepo.create({ ".steergate/plugins/audit.mjs": example("audit-sink.mjs") }, { "a.txt": "a\n" });
  const { code, report } = await check(repo, ["--only", "boundary:conflict-markers"], {
    AUDIT_FILE,
    AUDIT_URL,
    AUDIT_TOKEN: "collector-token",
  });
  const record = JSON.parse(readFileSync(AUDIT_FILE, "utf8"));
  expect(record).toMatchObject({
    verdict: "pass",
    head: report.head,
    results: [{ id: "boundary:conflict-markers", status: "pass" }],
  });
  expect(received).toEqual(["Bearer collector-token", record]);
  expect(code).toBe(0);
  expect(report.pluginEvents?.map(({ type }) => type)).toEqual(["plugin.loaded", "plugin.error", "plugin.disposed"]);
});
