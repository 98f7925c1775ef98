import { isTestFile, type Level } from "../../../src/sdk/builtin.js";
import type { Match } from "./scan.js";

export interface Secret {
  /** The part that must not be shown. */
  value: string;
  /** What to call it in a message. */
  name: string;
  level?: Level;
}

const PLACEHOLDER = /x{8}|0{12}|\*{3}|\.{3}|example|placeholder|redacted|changeme|your[_-]|^[<%{]|\$[{(]|^\$/i;
const CREDENTIALS = /:\/\/(?<user>[^\s/:@]*):(?<password>[^\s/@]+)@(?<host>[\w.-]*)/;
/** Loopback and private addresses, containers' names, and the domains kept for examples. */
const NOT_PUBLIC =
  /^([^.]*|(127|10|0|192\.168)\.[\d.]+)$|(^|\.)(example(\.\w+)?|localhost|local|test|invalid|docker\.internal)$/i;
const STAND_IN_PASSWORD = /^(my|the|some|test|db)?[_-]?(p[a@]ss(w[o0]r?d)?|pwd?|secret|token|test|foo|bar)[\d!]{0,4}$/i;
const SAMPLE_FILE = /(^|\/)(fixtures?|__fixtures__|examples?|docs?)\/|\.(mdx?|rst|example|sample)$/;

/** The secret in a match, or nothing when it is plainly a stand-in. */
export function secretIn(match: Match, path: string): Secret | undefined {
  const { rule, kind, text } = match;
  const isSample = isTestFile(path) || SAMPLE_FILE.test(path);
  if (rule === "basicauth" || rule === "database-connection-string") return passwordIn(text, isSample);
  // The private key rule reports the key inside a service account's file.
  if (rule === "gcp" || kind === "AWSAccountID") return undefined;
  if (rule === "privatekey") {
    const value = text.replace(/-----[A-Z ]+-----/g, "").trim();
    // Tests of TLS and signing need keys that guard nothing. Only a person can tell.
    return { value, name: "a private key", level: isSample ? "review" : undefined };
  }
  const value = text.trim().replace(/^["']|["']$/g, "");
  if (PLACEHOLDER.test(value) || value.length < 16) return undefined;
  if (kind === "AWSAccessKeyID" && !/^A[KS]IA.*\d/.test(value)) return undefined;
  if (kind === "SLACK_TOKEN" && !/-\d{6}/.test(value)) return undefined;
  return { value, name: `a credential (${kind})` };
}

function passwordIn(url: string, isSample: boolean): Secret | undefined {
  const { user, password, host = "" } = CREDENTIALS.exec(url)?.groups ?? {};
  if (password === undefined || password === user || NOT_PUBLIC.test(host)) return undefined;
  if (PLACEHOLDER.test(password) || STAND_IN_PASSWORD.test(password)) return undefined;
  const looksChosen = password.length >= 8 && /\d/.test(password) && /[a-z]/i.test(password);
  // Alone, a short password is not masked, and a plain word would be masked wherever it stood.
  const value = looksChosen ? password : `${user}:${password}@`;
  return { value, name: "a password in a URL", level: looksChosen && !isSample ? undefined : "warn" };
}
