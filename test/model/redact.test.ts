import { expect, test } from "vitest";
import { createRedactor, secretsIn } from "../../src/model/redact.js";

test("takes secrets from names and from URLs, and leaves harmless variables alone", () => {
  const env = {
    NPM_TOKEN: "token-value",
    DB_PASSWORD: "password-value",
    DATABASE_URL: "postgres://app:url-password@db/app",
    SSH_AUTH_SOCK: "/tmp/agent.sock",
    TOKEN_FILE: "/run/token",
    PATH: "/usr/bin",
    PWD: "/home/project",
  };
  expect(secretsIn(env)).toEqual(["token-value", "password-value", "url-password"]);
});

test("redacts a secret however a tool prints it, and leaves short values be", () => {
  const secret = 'first "line" & more\nsecond line here';
  const redact = createRedactor([secret, "true"]);
  const forms = [
    secret,
    JSON.stringify(secret),
    "second line here",
    new URLSearchParams({ q: secret }).toString(),
    Buffer.from(secret).toString("base64"),
  ];
  for (const form of forms) expect(redact(form)).toMatch(/^("|q=)?\*\*\*("|=*)$/);
  expect(redact("true")).toBe("true");
  expect(
    createRedactor(secretsIn({ JWT: "hunter2", privateKey: "pem-body", A_KEY: "shorter" }))("hunter2 pem-body shorter"),
  ).toBe("*** *** shorter");
  expect(redact(`ghp_${"a".repeat(36)}`)).toBe("***");
});

test("redacts a secret that is partly coloured, and keeps the colours of other text", () => {
  const redact = createRedactor(["deploy-secret-value"]);
  const coloured = "deploy-\u001B[01;31m\u001B[Ksecret\u001B[m-value";
  expect([redact(coloured), redact(JSON.stringify(coloured))]).toEqual(["***", '"***"']);
  expect(redact("\u001B[31mred\u001B[0m")).toBe("\u001B[31mred\u001B[0m");
});
