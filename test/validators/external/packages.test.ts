import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import packages from "../../../validators/external/packages.js";
import { check } from "../../support/cli.js";
import { tempFolder } from "../../support/environment.js";
import { TestRepo, writeFiles } from "../../support/repo.js";

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const PAGES: Record<string, unknown> = {
  "/npm/old": { time: { created: daysAgo(900) } },
  "/npm/@acme%2fold": { time: { created: daysAgo(900) } },
  "/npm/young": { time: { created: daysAgo(2) } },
  "/npm/withdrawn": { time: { created: daysAgo(900), unpublished: {} } },
  "/npm/locked": 401,
  "/npm/down": 503,
  "/simple/old-lib/": { files: [{ "upload-time": daysAgo(1) }, { "upload-time": daysAgo(900) }] },
  "/simple/young/": { files: [{ "upload-time": daysAgo(1) }] },
  "/simple/plain/": '<html><a href="plain-1.whl">plain</a></html>',
};

const requests: { url?: string; authorization?: string }[] = [];
const server = createServer(({ url = "", headers }, response) => {
  requests.push({ url, authorization: headers.authorization });
  const page = PAGES[url] ?? 404;
  if (typeof page === "number") response.writeHead(page).end();
  else response.end(typeof page === "string" ? page : JSON.stringify(page));
}).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => void server.close().closeAllConnections());
beforeEach(() => void requests.splice(0));

const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const options = { npmRegistry: `${origin}/npm`, pypiIndex: `${origin}/simple/` };
const manifest = (dependencies: object) => ({ "package.json": JSON.stringify({ dependencies }) });

testValidator(test, packages, [
  {
    name: "established packages",
    options,
    after: { ...manifest({ old: "1", "@acme/old": "1" }), "requirements.txt": "Old_Lib[x]>=1 # why\n-e .\n" },
    findings: [],
  },
  {
    name: "a made-up name",
    options,
    after: manifest({ nope: "1" }),
    findings: [{ rule: "package-missing", path: "package.json", line: 1 }],
  },
  { name: "an unpublished one", options, after: manifest({ withdrawn: "1" }), findings: [{ rule: "package-missing" }] },
  { name: "an alias", options, after: manifest({ old: "npm:nope@1" }), findings: [{ message: /`nope`/ }] },
  { name: "days old", options, after: manifest({ young: "1" }), findings: [{ rule: "package-new", level: "review" }] },
  {
    name: "old enough for the option",
    options: { ...options, minAgeDays: 1 },
    after: manifest({ young: "1" }),
    findings: [],
  },
  {
    name: "Python",
    options,
    after: { "pyproject.toml": '[project]\ndependencies = ["young", "nope"]' },
    findings: [{ rule: "package-new" }, { rule: "package-missing" }],
  },
  {
    name: "an index without dates",
    options,
    after: { "requirements.txt": "plain" },
    findings: [{ rule: "age-unknown", level: "warn" }],
  },
]);

test("asks nothing about bumps, the repository's own packages, other sources, ignored names or paths", async () => {
  const before = {
    ...manifest({ bumped: "1" }),
    "lib/package.json": '{ "name": "own", "dependencies": { "used": "1" } }',
  };
  const added = {
    bumped: "2",
    own: "1",
    used: "1",
    linked: "workspace:*",
    forked: "a/b",
    "@corp/x": "1",
    "../admin": "1",
  };
  const result = await runValidator(packages, {
    options: { ...options, ignore: ["@corp/*"] },
    before,
    after: { ...before, ...manifest(added) },
  });
  expect(result.findings).toMatchObject([{ message: expect.stringContaining("../admin") }]);
  expect(requests).toEqual([]);
});

test.each([
  ["locked", 401, 1],
  ["down", 503, 3],
])("a registry that will not say (%s) is an error that shows no password", async (name, status, tries) => {
  const npmRegistry = options.npmRegistry.replace("//", "//ci:p%40ss@");
  const run = runValidator(packages, { options: { npmRegistry }, after: manifest({ [name]: "1" }) });
  await expect(run).rejects.toThrow(
    `The registry at ${origin} could not be asked about ${name}: it answered ${status}.`,
  );
  expect(requests.map(({ authorization }) => authorization)).toEqual(Array(tries).fill(`Basic ${btoa("ci:p@ss")}`));
});

test("with no registry known, it is an error", async () => {
  await expect(runValidator(packages, { after: manifest({ old: "1" }) })).rejects.toThrow(/No registry is known/);
});

test("a registry that a package manager exported from the change's own settings is not used", async () => {
  const after = { ...manifest({ old: "1" }), ".npmrc": `registry=${options.npmRegistry}` };
  const context = { env: { npm_config_registry: options.npmRegistry } };
  await expect(runValidator(packages, { after, context })).rejects.toThrow(/No registry is known/);
  expect(requests).toEqual([]);
});

test("the CLI asks the runner's registries, never the change's", async () => {
  const home = writeFiles(tempFolder("home"), { ".npmrc": `registry=${options.npmRegistry}\n` });
  const repo = TestRepo.create(undefined, {
    ...manifest({ young: "1" }),
    ".npmrc": `registry=${origin}/theirs\n`,
    "requirements.txt": `--index-url ${origin}/theirs\nold-lib\n`,
  });
  const { result } = await check(repo, ["--only", "external:packages"], {
    PATH: `${dirname(process.execPath)}${process.platform === "win32" ? ";" : ":"}${process.env.PATH}`,
    NPM_CONFIG_USERCONFIG: `${home}/.npmrc`,
    NPM_CONFIG_REGISTRY: undefined,
    npm_config_registry: undefined,
    PIP_INDEX_URL: options.pypiIndex,
  });
  expect(result("external:packages").findings).toMatchObject([{ rule: "package-new" }]);
  expect(requests.map(({ url }) => url).sort()).toEqual(["/npm/young", "/simple/old-lib/"]);
});
