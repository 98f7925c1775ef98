import type { RememberedFailure } from "../model/attempt.js";
import type { Change } from "../model/change.js";
import { MAY_BE_CONFIG } from "../model/config-files.js";
import type { Finding } from "../model/finding.js";

type Setting = NonNullable<RememberedFailure["settings"]>[number];

const TURNED_ON = /(?<![\w@/-])([\w@/-]{4,80})["']?\s?[:=]\s?\[?["']?(?:true|error|deny|2)(?![\w.])/gi;
const DESELECTS = /^\s*(collect_ignore|def pytest_(ignore_collect|collection_modifyitems)\b)/;

function namesIn(text: string | undefined): string[] {
  return [...(text ?? "").matchAll(TURNED_ON)].map(([, name = ""]) => name);
}

/** What the change turns on in tools' configuration. To take it back leaves no trace in the diff. */
export async function settingsTurnedOn({ files }: Change): Promise<Setting[]> {
  const settings: Setting[] = [];
  for (const file of files.filter(({ path }) => MAY_BE_CONFIG.test(path))) {
    const atBase = new Set(namesIn(await file.read("base")));
    const names = namesIn(await file.read("head")).filter((name) => !atBase.has(name));
    settings.push(...names.map((name) => ({ path: file.path, name })));
  }
  return settings;
}

/** One of these that is now on neither where it was nor in another changed file. */
export async function settingTakenBack(settings: readonly Setting[], change: Change): Promise<Setting | undefined> {
  const elsewhere = settings.length === 0 ? [] : await settingsTurnedOn(change);
  for (const setting of settings) {
    const on = [...namesIn(await change.read("head", setting.path)), ...elsewhere.map(({ name }) => name)];
    if (!on.includes(setting.name)) return setting;
  }
  return undefined;
}

/** pytest can be told in code, too, to leave tests out. */
export async function deselections({ files }: Change): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { path, addedLines } of files.filter((file) => /(^|\/)conftest\.py$/.test(file.path))) {
    const lines = (await addedLines()).filter(({ text }) => DESELECTS.test(text));
    findings.push(...lines.map(({ line }) => ({ path, line, message: "It leaves tests out." })));
  }
  return findings;
}
