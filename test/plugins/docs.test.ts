import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runPluginTests } from "../../src/plugins/run-tests.js";
import { cleanEnv, tempFolder } from "../support/environment.js";
import { writeFiles } from "../support/repo.js";
import { load } from "./support.js";

/** The code blocks of a page that start with their file's name, as files below `plugins/`. */
function filesIn(page: string) {
  const text = readFileSync(join(import.meta.dirname, "../../docs", page), "utf8");
  const blocks = text.matchAll(/^```[jt]s\n\/\/ \.steergate\/(\S+)\n([\s\S]*?)^```/gm);
  return Object.fromEntries([...blocks].map(([, path, code]) => [path, code]));
}

test("the manual's validator passes the manual's test", async () => {
  const root = writeFiles(tempFolder(), filesIn("writing-validators.md"));
  const { passed, output } = await runPluginTests(root, join(root, "plugins"), cleanEnv());
  expect(output).toContain("finds an added word");
  expect(passed).toBe(true);
});

test("the manual's tool works", async () => {
  const workspaceRoot = writeFiles(tempFolder(), { CODEOWNERS: "/web @acme/web\n/api @acme/api\n" });
  const [tool] = (await load(filesIn("mcp.md"), { workspaceRoot })).host.tools;
  expect(tool?.id).toBe("owners");
  expect(JSON.parse((await tool?.execute({ folder: "web" })) ?? "")).toEqual(["/web @acme/web"]);
});
