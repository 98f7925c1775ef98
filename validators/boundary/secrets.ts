import * as z from "zod/mini";
import {
  type ChangedFile,
  count,
  defineValidator,
  described,
  type Finding,
  lineFinder,
  resultOf,
  type Side,
} from "../../src/sdk/builtin.js";
import { type Secret, secretIn } from "../shared/secrets/judge.js";
import { MAY_HOLD_SECRET } from "../shared/secrets/triggers.js";

interface PlacedSecret extends Secret {
  rule: string;
  line: number;
  endLine: number;
}

export default defineValidator({
  id: "boundary:secrets",
  description: "No token, private key or password is added",
  options: z.strictObject({
    allow: described(
      z._default(z.array(z.string().check(z.minLength(4))), []),
      "A value that contains one of these texts is not a secret.",
    ),
  }),
  async run({ change, options, addSecret }) {
    const suspects = change.files.filter((file) => file.kind === "file" && file.mayMatch(MAY_HOLD_SECRET));
    const read = async (file: ChangedFile, side: Side): Promise<PlacedSecret[]> => {
      const secrets = await secretsOf(file, side);
      const real = secrets.filter(({ value }) => !options.allow.some((text) => value.includes(text)));
      // Old ones too: other validators quote the lines that a change removes.
      for (const { value } of real) addSecret(value);
      return real;
    };

    const known = new Set<string>();
    for (const file of suspects) for (const { value } of await read(file, "base")) known.add(unwrapped(value));

    const findings: Finding[] = [];
    for (const file of suspects) {
      const seen = new Set<string>();
      for (const { value, name, level, rule, line, endLine } of await read(file, "head")) {
        if (known.has(unwrapped(value)) || seen.has(`${line} ${value}`)) continue;
        seen.add(`${line} ${value}`);
        const message = `This adds ${name}. Remove it from every commit of the branch and read it from the environment. If it is real, say that it must be revoked.`;
        findings.push({ path: file.path, line, endLine: endLine > line ? endLine : undefined, rule, level, message });
      }
    }
    return resultOf(findings, { clean: "No secrets.", found: `${count(findings.length, "secret")} added.` });
  },
});

async function secretsOf(file: ChangedFile, side: Side): Promise<PlacedSecret[]> {
  const content = await file.read(side);
  if (content === undefined) return [];
  const { scan } = await import("../shared/secrets/scan.js");
  const lineAt = lineFinder(content);
  const matches = (await scan(file.path, content)).sort((first, second) => first.start - second.start);
  return matches.flatMap((match) => {
    const secret = secretIn(match, file.path);
    if (secret === undefined) return [];
    const line = lineAt(match.start);
    return { ...secret, rule: match.rule, line, endLine: line + match.text.trim().split("\n").length - 1 };
  });
}

/** A key is the same key when it is indented or its line endings change. */
function unwrapped(value: string): string {
  return value.replace(/\s|\\[rn]/g, "");
}
