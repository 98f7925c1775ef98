import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandSettingsProblem } from "../../src/policy/sections/command.js";
import { placesOf, project, statusTable } from "./project.js";

test("the exit code or the expectation decides", async () => {
  const rows: [object, string][] = [
    [{ command: "true" }, "pass"],
    [{ command: "exit 3" }, "fail"],
    [{ command: "no-such-program" }, "error"],
    [{ command: "kill -9 $$" }, "error"],
    [{ command: "true", cwd: "missing" }, "error"],
    [{ command: 'test "$N" = 1 && test -f a.txt', cwd: "./sub/", env: { N: 1 } }, "pass"],
    [{ command: "echo; echo noise >&2", expect: "empty_output" }, "pass"],
    [{ command: "echo x", expect: "empty_output" }, "fail"],
    [{ command: "grep absent sub/a.txt", expect: "empty_output" }, "pass"],
    [{ command: "grep x missing.txt", expect: "empty_output" }, "error"],
    [{ command: "echo oops >&2; exit 1", expect: "empty_output" }, "error"],
    [{ command: "echo x; exit 2", expect: "empty_output" }, "fail"],
    [{ command: "echo x", expect: "not_empty" }, "pass"],
    [{ command: "echo x >&2", expect: "not_empty" }, "fail"],
    [{ command: String.raw`printf 'All \033[1mOK\033[0m: yes'`, expect: "contains:all ok: YES" }, "pass"],
    [{ command: "echo no", expect: "contains:yes" }, "fail"],
    [{ command: String.raw`printf ' 0\r\n'`, expect: "equals:0" }, "pass"],
    [{ command: "echo 10", expect: "equals:0" }, "fail"],
    [{ command: "echo v1.2", expect: String.raw`regex:^v\d\.\d$` }, "pass"],
    [{ command: "echo V1.2", expect: "regex:^v" }, "fail"],
    [{ command: "true", expect: "empty_ouput" }, "error"],
  ];
  expect(await statusTable(rows, { "sub/a.txt": "a\n" })).toEqual(rows);
});

test("a plugin's form judges the output", async () => {
  const plugin =
    'export default { name: "acme", expect: { below: ({ stdout }, most) => Number(stdout) < Number(most) } };';
  const rows: [object, string][] = [
    [{ command: "echo 3", expect: "below:5" }, "pass"],
    [{ command: "echo 7", expect: "acme/below:5" }, "fail"],
  ];
  expect(await statusTable(rows, { ".steergate/plugins/acme.mjs": plugin })).toEqual(rows);
});

test("a failure with no format shows the lines around it, plain, short and redacted", async () => {
  const command = String.raw`seq 3000; printf '\033[31mError: %s was refused\033[0m\n' "$API_KEY"; seq 3000; exit 1`;
  const { build } = await project({ build: { command } }).run({ API_KEY: "dummy-key-for-tests" });
  expect(build?.details).toContain("3000\nError: *** was refused\n1\n");
  expect(build?.details).toMatch(/lines left out/);
  expect(build?.details?.length).toBeLessThanOrEqual(4000);
});

test("{files} gives each changed file as one argument, from cwd, and {base} the commit", async () => {
  const names = ["web/-rf.js", "web/$(touch made).js", "web/it's a `b`;é.js"];
  const list = (log: string, files: string) => `for name in ${files}; do echo "$name" >> "$OUTSIDE/${log}"; done`;
  const entries = {
    bare: { command: list("bare", "{files}"), cwd: "web" },
    quoted: { command: list("quoted", '"{files}"'), paths: ["*.md"] },
    deleted: { command: "exit 1 {files}", paths: ["web/gone.js"] },
    base: { command: 'base=own; echo {base} ${base} > "$OUTSIDE/base"' },
  };
  const change = { ...Object.fromEntries(names.map((name) => [name, name])), "web/gone.js": null, "top.md": "new" };
  const { run, logged, repo } = project(entries, { "web/gone.js": "gone", "web/same.js": "same" }, change);
  expect((await run()).deleted?.status).toBe("pass");
  expect(logged("bare")).toEqual(["$(touch made).js", "./-rf.js", "it's a `b`;é.js"]);
  expect(logged("quoted")).toEqual(["top.md"]);
  expect(logged("base")).toEqual([`${repo.git("rev-parse", "main")} own`]);
  expect(existsSync(join(repo.dir, "web/made"))).toBe(false);
});

test.each([
  [{ command: 'sh -c "lint {files}"' }, /quoted string/],
  [{ command: "sh -c 'lint {files}'" }, /quoted string/],
  [{ command: 'test -z "$(gofmt -l {files})"' }, undefined],
  [{ command: "# don't stop\ngrep 'a\\' \"it's\" {files}" }, undefined],
  [{ command: "t > {report}" }, /Set a `format`/],
  [{ command: "t", expect: "not_empty", format: "tap" }, /Keep one/],
  [{ command: "t", expect: "regex:(" }, /cannot be compiled/],
  [{ command: "t", expect: "contains:" }, /any output/],
  [{ command: "t", cwd: "../up" }, /leads out/],
  [{ command: "t", format: "lcov", findings: "added-lines" }, /diff-coverage/],
  [{ command: "t", baseFailures: "warn" }, /about tests/],
  [{ reportFile: "r.xml", format: "junit", retries: 1 }, /needs a command/],
] as const)("the settings %j", (settings, problem) => {
  expect(commandSettingsProblem(settings)).toEqual(problem && expect.stringMatching(problem));
});

const GREEN = '<testsuite><testcase name="a"/></testsuite>';

test("only a whole, fresh report passes", async () => {
  const junit = (command: string | undefined, reportFile?: string) => ({
    command,
    format: "junit",
    reportFile,
    baseFailures: command && "fail",
  });
  const rows: [object, string][] = [
    [junit("cat green.xml"), "pass"],
    [junit("cp green.xml {report}"), "pass"],
    [junit("mkdir {report}; cp green.xml {report}/a.xml; cp red.xml {report}/b.xml"), "fail"],
    [junit("true {report}"), "error"],
    [junit("cp green.xml again.xml", "again.xml"), "pass"],
    [junit("cp green.xml out/new.xml", "out/*.xml"), "pass"],
    [junit("true", "green.xml"), "error"],
    [junit("true", "none.xml"), "error"],
    [junit("true"), "error"],
    [junit("head -c 30 green.xml"), "error"],
    [junit("echo '<testsuites/>'"), "error"],
    [junit(`echo '<testsuite><testcase name="a"><skipped/></testcase></testsuite>'`), "error"],
    [junit("cat green.xml; exit 1"), "fail"],
    [junit("cat red.xml"), "fail"],
    [junit(undefined, "green.xml"), "pass"],
    [junit(undefined, "red.xml"), "fail"],
    [junit(undefined, "none.xml"), "error"],
    [junit("truncate -s 200M {report}"), "error"],
    [{ command: "echo '[]'; exit 2", format: "eslint" }, "fail"],
    [{ command: "true", format: "text" }, "pass"],
    [{ command: "echo 'SF:/elsewhere.c\nDA:1,1\nend_of_record'", format: "lcov" }, "error"],
  ];
  const red = '<testsuite><testcase name="a"><failure/></testcase></testsuite>';
  expect(
    await statusTable(rows, { "green.xml": GREEN, "again.xml": GREEN, "red.xml": red, "out/stale.xml": red }),
  ).toEqual(rows);
});

test("a finding that maps to no file is kept without a location", async () => {
  const { lint } = await project({
    lint: { command: "echo '/opt/sdk/x.h:3: error: Bad'", format: "text", findings: "added-lines" },
  }).run();
  expect(lint && placesOf(lint)).toEqual(["nowhere"]);
  expect(lint).toMatchObject({ status: "fail", findings: [{ message: "/opt/sdk/x.h: Bad" }] });
});

test("a command that fails and then passes is a warning", async () => {
  const { run, logged } = project({
    flaky: { command: 'echo >> "$OUTSIDE/flaky" x; test $(wc -l < "$OUTSIDE/flaky") = 2', retries: 3 },
    broken: { command: 'echo >> "$OUTSIDE/broken" x; exit 1', retries: 2 },
  });
  expect(await run()).toMatchObject({
    flaky: { status: "warn", findings: [{ rule: "flaky" }] },
    broken: { status: "fail" },
  });
  expect([logged("flaky").length, logged("broken").length]).toEqual([2, 3]);
});
