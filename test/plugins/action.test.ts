import { expect, test } from "vitest";
import { Scenario } from "../support/action.js";
import { STEER_TOKEN, startGitHub } from "../support/github/index.js";

const PLUGIN = `export default {
  name: "acme",
  env: ["VAULT"],
  validators: [{
    id: "custom:ticket",
    requires: ["github"],
    async run({ taskConfig, github }) {
      console.log("::error::printed by a plugin");
      return { passed: false, summary: [taskConfig.ticket, await github.canWrite("maintainer")].join(" ") };
    },
  }],
  taskSources: [{ name: "tracker", read: ({ headRef }) => ({ validators: ["custom:ticket"], config: { ticket: headRef } }) }],
  middleware: {
    "auth.provide": ({ purpose }) => (purpose === "steer" ? process.env.VAULT : undefined),
    "steer.transform": async (context, next) => (await next(context)) + "\\n\\nSee the handbook, " + context.agent + ".",
    "permission.ask": ({ allowed, reason }) => allowed && reason.includes("TICKET-"),
  },
  skills: [{ name: "tickets", description: "Tickets", validators: ["custom:ticket"], body: "Close the ticket first." }],
};`;

test("a plugin takes part in the whole loop: the task, the token, the steer and the waiver", async () => {
  const base = { ".steergate/policy.yml": "preset: none\n", ".steergate/plugins/acme.mjs": PLUGIN };
  const job = new Scenario(await startGitHub(), { base, author: "Copilot", headRef: "copilot/eng-12" });
  const run = () => job.run({ env: { VAULT: STEER_TOKEN } });

  const failed = await run();
  expect(failed.report.results).toMatchObject([
    { id: "custom:ticket", status: "fail", summary: "copilot/eng-12 true" },
  ]);
  expect(failed.annotations.map(({ message }) => message)).not.toContain("printed by a plugin");
  const steer = job.pull.comments.find(({ author }) => author === "maintainer");
  expect.soft(steer?.body).toMatch(/@copilot[\s\S]*Close the ticket first\.[\s\S]*See the handbook, copilot\./);

  job.hub.comment(job.pull.number, "maintainer", "/steergate waive custom:ticket because I say so");
  expect((await run()).outputs.verdict).toBe("fail");
  job.hub.comment(job.pull.number, "maintainer", "/steergate waive custom:ticket agreed in TICKET-4");
  expect((await run()).outputs.verdict).toBe("pass");
});

test("a task source that throws is an error, unless the change only repairs its plugin", async () => {
  const plugin = ".steergate/plugins/acme.mjs";
  const broken =
    'export default { name: "acme", taskSources: [{ name: "tracker", read() { throw new Error("Down"); } }] };';
  const base = { ".steergate/policy.yml": "preset: none\n", [plugin]: broken };
  const verdictOf = async (change) => (await new Scenario(await startGitHub(), { base, change }).run()).outputs.verdict;
  const repair = { [plugin]: 'export default { name: "acme" };' };
  const verdicts = await Promise.all([repair, { ...repair, "a.txt": "a" }, { "a.txt": "a" }].map(verdictOf));
  expect(verdicts).toEqual(["review", "error", "error"]);
});
