import { posix } from "node:path";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

export interface Match {
  /** The name of secretlint's rule, less its prefix. */
  rule: string;
  /** The rule's name for this kind of secret. */
  kind: string;
  text: string;
  start: number;
}

/** The rule that obeys `secretlint-disable` comments is left out: a change may not excuse itself. */
export const SCANNERS = rules
  .map((rule) => ({ name: rule.meta.id.replace("@secretlint/secretlint-rule-", ""), rule }))
  .filter(({ name }) => name !== "filter-comments");

/** Calls the rules directly, because secretlint's engine keeps a profile whose cost is quadratic in files. */
export async function scan(path: string, content: string): Promise<Match[]> {
  const matches: Match[] = [];
  // Told of a .p12 file, a rule would read it from the disk.
  const ext = posix.extname(path).replace(".p12", "");
  const source = { content, filePath: path, ext, contentType: "text" } as SecretLintSourceCode;
  for (const { name, rule } of SCANNERS) {
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      createTranslator: () => (messageId, data) => ({ message: "", messageId: String(messageId), data }),
      ignore: () => {},
      report: ({ message, range: [start, end] }) => {
        // Some rules give a range that starts at the secret's label, but all name the secret in their data.
        const named = Object.entries(message.data ?? {}).find(([key]) => /^(KEY|TOKEN|ID|UR[IL])$/.test(key));
        const text = named === undefined ? content.slice(start, end) : String(named[1]);
        matches.push({ rule: name, kind: message.messageId, text, start: content.indexOf(text, start) });
      },
    };
    await rule.create(context, { enableIDScanRule: true }).file?.(source);
  }
  return matches;
}
