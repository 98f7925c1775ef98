import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { placesOf, project, statusesOf } from "./project.js";

const counted = (name: string, rest = "true") => `echo ${name} >> "$OUTSIDE/runs"; ${rest}`;

/** The names of the commands that each call really ran. */
function tracked(...args: Parameters<typeof project>) {
  const made = project(...args);
  const ranIn = async (env?: Record<string, string>) => {
    const before = made.logged("runs").length;
    await made.run(env);
    return made.logged("runs").slice(before).sort();
  };
  return { ...made, ranIn };
}

test("a command runs again only when what it declared has changed", async () => {
  const entries = {
    a: { command: counted("a", "date > a/log.tmp"), inputs: ["a/**", "!**/*.md"] },
    b: { command: counted("b", "false"), inputs: ["b"], envInputs: ["MODE"] },
    built: { command: counted("built"), inputs: ["dist/**"] },
    files: { command: counted("files", "true {files}"), inputs: ["b/**"] },
    undeclared: { command: counted("undeclared") },
    typo: { command: counted("typo"), inputs: ["scr/**"] },
    error: { command: counted("error", "no-such-program"), inputs: ["a/**"] },
  };
  const always = ["error", "typo", "undeclared"];
  const { ranIn, run, repo } = tracked(
    entries,
    { "a/x": "1", "b/x": "1", ".gitignore": "dist\n*.tmp\n" },
    { "dist/x": "1", "c.txt": "1" },
  );
  expect(await ranIn()).toHaveLength(7);
  expect(await ranIn({ OTHER: "1" })).toEqual(always);
  expect(await run()).toMatchObject({
    a: { status: "pass", summary: expect.stringContaining("(cached)") },
    b: { status: "fail" },
  });

  repo.write({ "a/new": "1", "dist/x": "2" });
  expect(await ranIn({ MODE: "fast" })).toEqual(["a", "b", "built", ...always, "files"].sort());
  repo.write({ "a/notes.md": "1", "b/x": null, "b/y": "1" });
  expect(await ranIn()).toEqual(["b", ...always, "files"].sort());
});

test("cached findings are filtered afresh, and the base is cached by commit", async () => {
  const report = "echo 'src/a:1: error: One'; echo 'src/a:2: error: Two'";
  const entries = {
    added: { command: counted("added", report), format: "text", findings: "added-lines", inputs: ["src/**"] },
    fresh: { command: report, setup: counted("base"), format: "text", findings: "new" },
  };
  const { ranIn, run, repo } = tracked(entries, { "src/a": "one\n" }, { "src/a": "one\ntwo\n" });
  expect(await ranIn()).toEqual(["added", "base"]);
  expect(placesOf((await run()).added)).toEqual(["src/a:2"]);
  repo.commit();
  expect(await ranIn()).toEqual([]);
  repo.git("branch", "-f", "main");
  expect(await ranIn()).toEqual(["base"]);
  expect(statusesOf(await run()).added).toBe("pass");
});

test("a cache inside the checkout is never read, even through a link", async () => {
  const { ranIn, repo, cache, outside } = tracked({ a: { command: counted("a"), inputs: ["a"] } }, { a: "1" });
  await ranIn();
  const [name = ""] = readdirSync(join(cache, "results"));
  repo.commit({ [`.cache/results/${name}`]: readFileSync(join(cache, "results", name)) });
  symlinkSync(join(repo.dir, ".cache"), join(outside, "link"));
  expect(await ranIn({ STEERGATE_CACHE_DIR: join(repo.dir, ".cache") })).toEqual(["a"]);
  expect(await ranIn({ STEERGATE_CACHE_DIR: join(outside, "link") })).toEqual(["a"]);
  expect(await ranIn()).toEqual([]);
});

test("an entry holds no secret, and a damaged one is run again", async () => {
  const { ranIn, cache } = tracked(
    { a: { command: counted("a", 'echo "key $API_KEY"; exit 1'), inputs: ["a"] } },
    { a: "1" },
  );
  await ranIn({ API_KEY: "dummy-key-for-tests" });
  const file = join(cache, "results", readdirSync(join(cache, "results"))[0] ?? "");
  expect(readFileSync(file, "utf8")).toContain('"key ***"');
  writeFileSync(file, readFileSync(file, "utf8").replace('"exitCode":1', '"exitCode":0'));
  expect(await ranIn()).toEqual(["a"]);
});

test("a result is not kept when its inputs changed while it ran", async () => {
  const { ranIn, repo } = tracked({ a: { command: counted("a", "echo fixed > a"), inputs: ["a"] } }, { a: "broken" });
  await ranIn();
  repo.write({ a: "broken" });
  expect(await ranIn()).toEqual(["a"]);
});
