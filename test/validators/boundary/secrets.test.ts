import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { runValidator, testValidator } from "../../../src/testing/index.js";
import secrets from "../../../validators/boundary/secrets.js";
import { SCANNERS } from "../../../validators/shared/secrets/scan.js";
import { TRIGGERS } from "../../../validators/shared/secrets/triggers.js";
import { steergate } from "../../support/cli.js";
import { TestRepo } from "../../support/repo.js";

/** Made when the tests run, so that this file holds nothing that a scanner would report. */
function random(length: number, seed = "", alphabet = "abcdefghijkmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWYZ123456789") {
  const bytes = createHash("shake256", { outputLength: length }).update(seed).digest();
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join("");
}
const hex = (length: number) => random(length, "", "123456789abcdef");
const pem = (seed: string) =>
  [
    "-----BEGIN RSA PRIVATE KEY-----",
    `MI${random(62, seed)}`,
    random(64, `${seed}2`),
    "-----END RSA PRIVATE KEY-----",
    "",
  ].join("\n");
const url = (scheme: string, login: string, host: string) => `${scheme}://${login}@${host}/app`;
const github = `ghp_${random(36)}`;
const gitlab = `glpat-${random(24)}`;

const SAMPLES: Record<string, string> = {
  "1password": `ops_${btoa(JSON.stringify({ key: random(99) }))}`,
  anthropic: `sk-ant-api03-${random(93)}AA`,
  aws: `aws_secret_access_key = ${random(40)}`,
  basicauth: url("https", `deploy:${random(14)}7`, "git.acme.dev"),
  "database-connection-string": url("postgres", `app:${random(14)}7`, "db.acme.dev"),
  databricks: `dapi${hex(32)}`,
  docker: `dckr_pat_${random(27)}`,
  figma: `figd_${random(44)}`,
  github,
  gitlab,
  grafana: `glsa_${random(32)}_${hex(8)}`,
  groq: `gsk_${random(52)}`,
  "hashicorp-vault": `hvs.${random(95)}`,
  huggingface: `hf_${random(34, "", "abcdefgHIJKLM")}`,
  linear: `lin_api_${random(40)}`,
  notion: `ntn_12345678901${random(35)}`,
  npm: `npm_${random(36)}`,
  openai: `sk-${random(20)}T3BlbkFJ${random(20, "b")}`,
  privatekey: pem("a"),
  sendgrid: `SG.${random(22)}.${random(43)}`,
  shopify: `shpat_${hex(32)}`,
  slack: `xoxb-${"1234567890"}-${random(24)}`,
  vercel: `vcp_${random(40)}`,
};

const adding = (name: string, text: string, findings: object[], path = "src/app.ts") => ({
  name,
  after: { [path]: `${text}\n` },
  findings,
});

testValidator(test, secrets, [
  ...Object.entries(SAMPLES).map(([rule, text]) =>
    adding(`finds ${rule}`, `// config\n${text}`, [{ rule, line: 2, level: undefined }]),
  ),
  adding("an AWS key id", `id = "AKIA${random(15, "", "ABCDEFG234567")}7"`, [{ rule: "aws" }]),
  adding("a token in .npmrc", `//host/:_authToken=${random(30)}`, [{ rule: "npm" }], ".npmrc"),
  adding(
    "a service account's key, once",
    JSON.stringify({ private_key_id: "1", private_key: pem("a") }),
    [{ rule: "privatekey" }],
    "sa.json",
  ),
  adding("a disabling comment has no effect", `// secretlint-disable\n${github} // secretlint-disable-line`, [
    { line: 2 },
  ]),
  adding("a NUL byte hides nothing", `\0\n${github}`, [{ line: 2 }]),
  adding("CRLF and a byte-order mark", `\uFEFFa\r\n${pem("a").replaceAll("\n", "\r\n")}`, [{ line: 2, endLine: 5 }]),
  adding("a token in a test still fails", github, [{ level: undefined }], "test/app.test.ts"),
  adding("a test's private key goes to review", pem("a"), [{ level: "review" }], "test/tls/key.pem"),
  adding("a weak password warns", url("mysql", "app:hunter", "db.acme.dev"), [{ level: "warn" }]),
  ...[
    `ghp_${"x".repeat(36)}`,
    "AKIAIOSFODNN7EXAMPLE",
    "xoxb-your-token",
    "account_id = 123456789012; access_key = other",
    url("postgres", "app:s3cr3tvalue", "localhost:5432"),
    url("postgres", "app:s3cr3tvalue", "db"),
    url("mongodb", "app:<password>", "db.acme.dev"),
    url("https", "someone:s3cr3tvalue", "www.example.com"),
    "-----BEGIN RSA PRIVATE KEY-----\n...\n-----END RSA PRIVATE KEY-----",
  ].map((text) => adding(`passes ${text.slice(0, 45)}`, text, [])),
  adding("a variable in .npmrc", '//host/:_authToken="${NPM_TOKEN_FOR_THE_BUILD}"', [], ".npmrc"),
  {
    name: "one that only moves",
    before: { "a.ts": `x\n${github}\n` },
    after: { "a.ts": "x\n", "b.ts": `y = "${github}"\n` },
    findings: [],
  },
  {
    name: "a key whose body is replaced",
    before: { key: pem("a") },
    after: { key: pem("b") },
    findings: [{ rule: "privatekey" }],
  },
  { name: "an allowed value", after: { "a.ts": github }, options: { allow: [github.slice(0, 12)] }, findings: [] },
]);

test("every rule has a trigger and a sample", () => {
  const names = SCANNERS.map(({ name }) => name).sort();
  expect(Object.keys(TRIGGERS).sort()).toEqual(names);
  expect([...Object.keys(SAMPLES), "gcp"].sort()).toEqual(names);
});

test("registers added and removed secrets, and quotes neither", async () => {
  const registered: string[] = [];
  const context = { addSecret: (value: string) => registered.push(value) };
  const result = await runValidator(secrets, { before: { a: github }, after: { a: gitlab }, context });
  expect(registered).toEqual([github, gitlab]);
  expect(JSON.stringify(result)).not.toContain(gitlab.slice(6, 14));
});

test("no part of a secret is in the output, though another validator quotes and cuts its line", async () => {
  const manifest = (scripts: object) => JSON.stringify({ scripts });
  const line = `curl --silent --fail --retry 3 --header PRIVATE-TOKEN: --user ${gitlab}`;
  const repo = TestRepo.create({ "package.json": manifest({}) }, { "package.json": manifest({ postinstall: line }) });
  for (const format of ["text", "sarif"]) {
    const { code, stdout, stderr } = await steergate(["check", "--format", format], { cwd: repo.dir });
    expect(code).toBe(1);
    expect(stdout).toContain("--user ***");
    expect(stdout + stderr).not.toContain(gitlab.slice(0, 10));
  }
});
