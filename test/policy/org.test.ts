import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { commitSource } from "../../src/git/commit-source.js";
import { Repository } from "../../src/git/repository.js";
import { Scratch } from "../../src/process/scratch.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { JOB_TOKEN, startGitHub } from "../support/github/index.js";
import { type Edits, TestRepo } from "../support/repo.js";
import { load, refusal, type Setup } from "./load.js";

const version = (name: string) => ({ "managed.yml": `policyVersion: ${name}` });

async function served(files: Edits) {
  const hub = await startGitHub();
  const repo = TestRepo.create(files);
  repo.git("checkout", "-q", "main");
  const state = Object.assign(hub.addRepository("acme/ci-policy"), { gitFolder: repo.dir, private: false });
  return { hub, repo, state, env: { GITHUB_SERVER_URL: hub.url } };
}

describe("an org repository", () => {
  test("is read at the one commit that its ref names", async () => {
    const { repo, env } = await served(version("first"));
    const first = repo.git("rev-parse", "HEAD");
    repo.git("tag", "-a", "-m", "Release", "v1");
    repo.git("tag", "main");
    const second = repo.commit(version("second"));
    for (const [ref, commit, policyVersion] of [
      ["", second, "second"],
      ["@main", second, "second"],
      ["@v1", first, "first"],
      [`@${first}`, first, "first"],
    ]) {
      const { stamp } = await load({ policy: `extends: acme/ci-policy${ref}`, env });
      expect(stamp).toMatchObject({ policyVersion, org: { source: "acme/ci-policy", commit } });
    }
  });

  test("that cannot be read is an error at its `extends`", async () => {
    const { state, env } = await served(version("a"));
    for (const [name, message] of [
      ["acme/gone", "not found"],
      ["acme/ci-policy@nope", "no branch or tag nope"],
      [`acme/ci-policy@${"1".repeat(40)}`, "cannot be read"],
    ]) {
      const error = await refusal({ policy: `\nextends: ${name}`, env });
      expect(error.code).toBe("unreadable-policy");
      expect(error.message).toMatch(new RegExp(`^.steergate/policy.yml:2: .*${message}`, "s"));
    }
    state.private = true;
    expect((await refusal({ inputs: { orgPolicy: "acme/ci-policy" }, env })).fix).toContain("org-policy-token");
  });

  test("gets the token only on the job's own server", async () => {
    const { hub, state, env } = await served(version("a"));
    state.private = true;
    const inputs = { orgPolicy: `${hub.url}/acme/ci-policy.git@main`, orgPolicyToken: JOB_TOKEN };
    expect((await load({ inputs, env })).stamp.policyVersion).toBe("a");
    expect((await refusal({ inputs })).code).toBe("unreadable-policy");
  });

  test("is reached locally as origin is, and cached by commit", async () => {
    const { hub, repo, state } = await served({ ...version("a"), "validators/check": "#!/bin/sh\n" });
    state.private = true;
    const app = TestRepo.create();
    app.git("remote", "add", "origin", `${hub.url.replace("//", `//me:${JOB_TOKEN}@`)}/acme/app.git`);
    const request = { workspaceRoot: app.dir, cacheDir: tempFolder("cache") };
    // Should origin be overlooked, the default server's name leads to a dead proxy on loopback.
    const env = { GITHUB_SERVER_URL: undefined, https_proxy: "http://127.0.0.1:9" };
    const local = (ref: string): Setup => ({
      policy: `extends: acme/ci-policy@${ref}`,
      env,
      inputs: { local: true },
      request,
    });
    const fetched = await load(local("main"));
    state.gitFolder = undefined;
    const cached = await load(local(repo.git("rev-parse", "HEAD")));
    expect(cached.stamp).toEqual(fetched.stamp);
    expect(await cached.validatorDirs[0]?.source.list("validators")).toEqual([
      { path: "validators/check", executable: true },
    ]);
    expect((await refusal(local("main"))).message).not.toContain(JOB_TOKEN);
  });
});

test("the input wins over extends, which wins over the local variable", async () => {
  const setup = { policy: "extends: ../ours", files: { "ours/managed.yml": "policyVersion: extended" } };
  expect((await load({ ...setup, org: version("input") })).stamp.policyVersion).toBe("input");
  const env = { STEERGATE_ORG_POLICY: pathToFileURL(TestRepo.create(version("variable")).dir).href };
  expect((await load({ ...setup, env, inputs: { local: true } })).stamp.policyVersion).toBe("extended");
  expect((await load({ env, inputs: { local: true } })).stamp.policyVersion).toBe("variable");
  expect((await load({ env })).stamp.org).toBeUndefined();
});

test("a parent's defaults are lower than its child's, and its locks higher", async () => {
  const policy = await load({
    org: {
      "policy.yml": "extends: ./parent\nvalidators: { boundary:size: warn }",
      "managed.yml": "validators: { boundary:secrets: off }",
      "parent/policy.yml": "validators: { boundary:size: review }",
      "parent/managed.yml": "validators: { boundary:secrets: on }",
    },
  });
  expect(policy.entries.get("boundary:size")?.level.agent).toBe("warn");
  expect(policy.entries.get("boundary:secrets")).toMatchObject({ enabled: true, authority: 2 });
});

test.each<Setup>([
  { policy: "extends: ." },
  { policy: "extends: ../a", files: { "a/policy.yml": "extends: ../b", "b/managed.yml": "extends: ../a/" } },
  { org: { "policy.yml": "extends: ../org" } },
])("an extends cycle is refused: %j", async (setup) => {
  expect((await refusal(setup)).message).toContain("goes round in a cycle");
});

test("a folder in the workspace is read from the trusted commit, unless it is a checkout of its own", async () => {
  const repo = TestRepo.create({ "org/managed.yml": "policyVersion: trusted" });
  repo.commit({ "org/managed.yml": "policyVersion: changed", "added/managed.yml": "" });
  repo.write({ "second/.git/HEAD": "", "second/managed.yml": "policyVersion: checkout" });
  const repository = await Repository.open(repo.dir, cleanEnv());
  const request = { repository: commitSource(repository, "main", new Scratch(), "main"), workspaceRoot: repo.dir };
  const versionIn = async (orgPolicy: string) => (await load({ inputs: { orgPolicy }, request })).stamp.policyVersion;
  try {
    expect(await versionIn("./org")).toBe("trusted");
    expect(await versionIn(join(repo.dir, "org"))).toBe("trusted");
    expect(await versionIn("second")).toBe("checkout");
    await expect(versionIn("./added")).rejects.toThrow("neither policy.yml nor managed.yml in the trusted commit");
  } finally {
    repository.close();
  }
});
