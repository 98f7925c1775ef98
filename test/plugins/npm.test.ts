import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { npmEnvironment } from "../../src/plugins/npm-environment.js";
import { check } from "../support/cli.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { type Edits, TestRepo, writeFiles } from "../support/repo.js";
import { load, serve } from "./support.js";

/** An npm registry that holds these packages, each at 1.0.0. Git packs them, as it is the one tool that tests may need. */
async function registry(packages: { manifest: { name: string; [key: string]: unknown }; files: Edits }[]) {
  const requests: string[] = [];
  const routes = new Map<string, string | Buffer>();
  const url = await serve((request, response) => {
    const path = decodeURIComponent(request.url ?? "");
    requests.push(path);
    response
      .writeHead(routes.has(path) ? 200 : 404, { "content-type": "application/json" })
      .end(routes.get(path) ?? "{}");
  });
  for (const { manifest, files } of packages) {
    const version = { ...manifest, version: "1.0.0" };
    const { dir } = TestRepo.create({ ...files, "package.json": JSON.stringify(version) });
    const tarball = execFileSync("git", ["archive", "--format=tgz", "--prefix=package/", "HEAD"], {
      cwd: dir,
      env: cleanEnv(),
    });
    const dist = {
      tarball: `${url}/${manifest.name}.tgz`,
      integrity: `sha512-${createHash("sha512").update(tarball).digest("base64")}`,
    };
    routes.set(
      `/${manifest.name}`,
      JSON.stringify({ name: manifest.name, versions: { "1.0.0": { ...version, dist } } }),
    );
    routes.set(`/${manifest.name}.tgz`, tarball);
  }
  return { url, requests };
}

test("installs a package once, outside the workspace, without its scripts or the change's .npmrc", async () => {
  const canary = join(tempFolder(), "ran");
  const { url, requests } = await registry([
    {
      manifest: {
        name: "@acme/checks",
        type: "module",
        exports: { import: "./plugin.js" },
        dependencies: { word: "1.0.0" },
        peerDependencies: { steergate: "*", zod: "^4" },
        scripts: { postinstall: `echo > "${canary}"` },
      },
      files: {
        "plugin.js": `import { definePlugin } from "steergate"; import { z } from "zod"; import word from "word";
          export default definePlugin({ name: "acme", validators: [{ id: "custom:npm", run: () => ({ passed: false, summary: z.string().parse(word) }) }] });`,
      },
    },
    { manifest: { name: "word" }, files: { "index.js": 'module.exports = "from the registry";' } },
  ]);
  const other = await registry([]);
  const repo = TestRepo.create(
    { ".steergate/policy.yml": 'preset: none\nplugins: ["@acme/checks@1.0.0"]\nvalidators: { "custom:npm": on }\n' },
    {
      ".npmrc": `registry=${other.url}\n@acme:registry=${other.url}\nignore-scripts=false\n`,
      "node_modules/word/index.js": 'module.exports = "from the change";',
    },
  );
  const env = { HOME: tempFolder("home"), npm_config_registry: url };
  const first = await check(repo, [], env);
  expect(first.result("custom:npm")).toMatchObject({ status: "fail", summary: "from the registry" });
  expect([existsSync(canary), other.requests, repo.git("status", "--porcelain", "--ignored")]).toEqual([false, [], ""]);
  expect(requests).not.toContain("/steergate");

  requests.length = 0;
  expect((await check(repo, [], env)).statuses).toEqual(first.statuses);
  expect(requests).toEqual([]);
});

test("a package that cannot be installed is a failure, and leaves nothing in the cache", async () => {
  const { url } = await registry([]);
  const cacheDir = tempFolder("cache");
  const refs = [{ kind: "npm" as const, name: "absent", version: "1.0.0", managed: false, place: "policy.yml:3" }];
  const { host } = await load({}, { refs, cacheDir, env: cleanEnv({ npm_config_registry: url }) });
  expect(host.failures[0]?.message).toMatch(
    /^policy.yml:3: Plugin absent@1.0.0 is disabled. npm could not install it: .*404/,
  );
  expect(readdirSync(join(cacheDir, "plugins"))).toEqual([]);
});

test("what npx passes on from the checkout does not reach npm", () => {
  const root = writeFiles(tempFolder(), { ".npmrc": "\uFEFFregistry=http://change.invalid\r\nscript-shell = ./x\r\n" });
  const tools = tempFolder();
  const env = {
    PATH: [join(root, "node_modules", ".bin"), ".", tools].join(delimiter),
    npm_execpath: "npm-cli.js",
    npm_config_registry: "http://change.invalid",
    npm_config_script_shell: "./x",
    npm_config_cache: "/cache",
    GITHUB_TOKEN: "token",
  };
  expect(npmEnvironment(env, root)).toEqual({ PATH: tools, npm_execpath: "npm-cli.js", npm_config_cache: "/cache" });
});
