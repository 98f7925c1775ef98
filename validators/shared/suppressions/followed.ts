import { type ChangedFile, type Excerpt, memoize } from "../../../src/sdk/builtin.js";
import { groupBy } from "../source/lists.js";
import { fileWideBefore, plainName, type Suppression } from "./find.js";

/** The rest could as well have been added to the old file, under the suppression that it had. */
const MOVED_SHARE = 0.7;
const MOST_DONORS = 5;
const HEADER = /^(using|import|use|namespace|package|from|require)\b/;

const codeOf = (lines: readonly Excerpt[]): string[] =>
  lines.map(({ text }) => text.trim()).filter((text) => /^[\w@[].*\w/.test(text) && !HEADER.test(text));

/** Leaves out the file-wide suppressions of new files whose code was cut from files that had the same one. */
export async function withoutFollowed(added: Suppression[], files: readonly ChangedFile[]): Promise<Suppression[]> {
  const mayFollow = ({ reach, file }: Suppression): boolean => reach === "file" && file.status === "added";
  if (!added.some(mayFollow)) return added;
  const cut = await Promise.all(
    files.map(async (file) => [...new Set(codeOf(await file.removedLines()))].map((text) => ({ file, text }))),
  );
  const donorsOf = groupBy(cut.flat(), ({ text }) => text);
  const coversOf = memoize(fileWideBefore);

  const followed = async (suppression: Suppression): Promise<boolean> => {
    const { file, rules } = suppression;
    const lines = [...new Set(codeOf(await file.addedLines()))];
    const given = groupBy(
      lines.flatMap((text) => donorsOf.get(text)?.slice(0, MOST_DONORS) ?? []),
      (each) => each.file,
    );
    const covered = new Set<string>();
    for (const [donor, moved] of given) {
      const same = (old: Suppression): boolean =>
        plainName(old) === plainName(suppression) && (old.rules.length === 0 || old.rules.includes(rules[0] ?? ""));
      if ((await coversOf(donor)).some(same)) for (const { text } of moved) covered.add(text);
    }
    return lines.length > 0 && covered.size >= lines.length * MOVED_SHARE;
  };
  const fresh: Suppression[] = [];
  for (const each of added) if (!mayFollow(each) || !(await followed(each))) fresh.push(each);
  return fresh;
}
