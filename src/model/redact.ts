import { stripVTControlCharacters } from "node:util";

export interface Redactor {
  (text: string): string;
  add(secret: string): void;
}

const MASK = "***";
/** Short values, such as "true" or "test", would blank ordinary words, unless they mix letters and digits. */
const DISTINCTIVE = /^(.{8}|(?=.*\d)(?=.*[a-z])\S{6,7}$)/is;

const SECRET_NAME =
  /TOKEN$|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE|SIGNING)KEY|(^|[_-])(TOKENS?|JWT|KEY|PAT|PASS|AUTH|AUTHORIZATION|COOKIE|DSN|WEBHOOK)([_-]|$)|_PWD$/i;
const HARMLESS_NAME =
  /_(FILE|PATH|DIR|SOCK|SOURCE|USER|USERNAME|NAME|TYPE|MODE)$|^GIT_CONFIG_KEY_|(CACHE|PUBLIC|PROJECT)_KEY$/i;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/;
const COLOUR_IN_JSON = /\\{1,2}u001b\[[\d;]*[mK]/g;
const GITHUB_TOKEN = /(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,})/g;

/** The values of secret-looking variables, and the passwords inside any that hold a URL. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    if (SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)) return value;
    return URL_PASSWORD.exec(value)?.[1] ?? [];
  });
}

/** The ways in which a secret turns up in output: whole, a line at a time, escaped, or as git's header. */
function formsOf(secret: string): string[] {
  const base64 = (text: string): string => Buffer.from(text).toString("base64").replace(/=+$/, "");
  return [
    secret,
    ...secret.split(/\r?\n/).map((line) => line.trim()),
    JSON.stringify(secret).slice(1, -1),
    new URLSearchParams({ "": secret }).toString().slice(1),
    base64(secret),
    base64(`x-access-token:${secret}`),
  ].filter((form) => DISTINCTIVE.test(form));
}

export function createRedactor(secrets: readonly string[]): Redactor {
  const forms = new Set<string>();
  let known: RegExp | undefined;
  const add = (secret: string): void => {
    if (!DISTINCTIVE.test(secret.trim())) return;
    for (const form of formsOf(secret.trim())) forms.add(form);
    known = undefined;
  };
  const mask = (text: string): string => {
    known ??= anyOf(forms);
    return text.replace(known, MASK).replace(GITHUB_TOKEN, MASK);
  };
  const redact = (text: string): string => {
    const masked = mask(text);
    if (!["\u001B", "\u009B", "\\u001b["].some((start) => masked.includes(start))) return masked;
    // A tool may colour a part of a secret, which would be whole again once the colours are dropped.
    const bare = stripVTControlCharacters(masked).replace(COLOUR_IN_JSON, "");
    const maskedBare = mask(bare);
    return maskedBare === bare ? masked : maskedBare;
  };
  for (const secret of secrets) add(secret);
  return Object.assign(redact, { add });
}

function anyOf(forms: ReadonlySet<string>): RegExp {
  const longestFirst = [...forms].sort((first, second) => second.length - first.length);
  const escaped = longestFirst.map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(escaped.join("|") || "^(?!)", "g");
}

/** A copy of plain data with every string redacted. */
export function redactAll<Value>(value: Value, redact: (text: string) => string): Value {
  if (typeof value === "string") return redact(value) as Value;
  if (Array.isArray(value)) return value.map((item) => redactAll(item, redact)) as Value;
  if (value === null || typeof value !== "object") return value;
  const copy: Record<string, unknown> = {};
  for (const [key, item] of Object.entries(value)) copy[key] = redactAll(item, redact);
  return copy as Value;
}
