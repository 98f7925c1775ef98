import { expect } from "vitest";
import { Scenario } from "../../support/action.js";
import { steergate } from "../../support/cli.js";
import { tempFolder } from "../../support/environment.js";
import { STEER_TOKEN, startGitHub } from "../../support/github/index.js";
import type { Block } from "../markdown.js";

/** The manual wraps long lines. */
const unwrapped = (text: string) => text.replace(/\s+/g, " ").trim();

export async function demoSteer({ text }: Block) {
  const { stdout } = await steergate(["demo"], { cwd: tempFolder() });
  expect(unwrapped(stdout.replace(/^│/gm, ""))).toContain(unwrapped(`\`\`\`text ${text} \`\`\``));
}

export async function steer({ text }: Block) {
  const suite = (call: string) => ({
    "src/cart.test.js": `${call}("adds up the cart", () => expect(sum()).toBe(3));\n`,
  });
  const base = { ...suite("test"), "deploy/production.yml": "replicas: 1\n" };
  const job = new Scenario(await startGitHub(), { author: "Copilot", base, change: suite("test.skip") });
  const inputs = { scope: "src", "steer-token": STEER_TOKEN };
  await job.run({ inputs });
  job.push({ ...suite("test"), "deploy/production.yml": "replicas: 2\n" });
  await job.run({ inputs });
  const { body } = job.pull.comments.findLast(({ author }) => author === "maintainer");
  expect(unwrapped(body.replace(/^<!--.*/, ""))).toBe(unwrapped(text));
}

export async function marker({ text }: Block) {
  const job = new Scenario(await startGitHub(), { author: "Copilot" });
  await job.run();
  expect(job.pull.comments[0].body).toMatch(new RegExp(`^${text.replace(/[A-Z]{4}/g, "\\S+")}`));
}
