import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { steergate } from "../support/cli.js";
import { tempFolder } from "../support/environment.js";

test("the demo fails, steers, catches an evasion and passes, and leaves nothing behind", async () => {
  const [cwd, temp] = [tempFolder(), tempFolder()];
  const { code, stdout, stderr } = await steergate(["demo"], {
    cwd,
    env: { TMPDIR: temp, STEERGATE_SCOPE: "nowhere" },
  });
  expect([code, stderr]).toEqual([0, ""]);
  const [, first, second, third] = stdout.split("━━ Push ");
  expect(first).toMatch(/✗ fail +boundary:scope[\s\S]*✗ fail +custom:unit[\s\S]*@copilot .*attempt 1 of 30/);
  expect(second).toMatch(/✓ pass +custom:unit[\s\S]*✗ fail +regression:evasion[\s\S]*@copilot .*attempt 2 of 30/);
  expect(third).toMatch(/\nPASS [\s\S]*Steergate: passed/);
  expect([readdirSync(cwd), readdirSync(temp)]).toEqual([[], []]);
});
