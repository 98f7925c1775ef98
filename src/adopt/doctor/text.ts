import { count } from "../../model/text.js";
import { plain } from "../../render/safe-text.js";
import type { Paint } from "../../render/text.js";
import type { Diagnosis } from "./diagnosis.js";
import type { Examination } from "./examine.js";

type Style = Parameters<Paint>[0];

const LOOKS: Record<Diagnosis["status"], [mark: string, style: Style]> = {
  ok: ["✓", "green"],
  warning: ["▲", "yellow"],
  problem: ["✗", "red"],
  unknown: ["?", "magenta"],
};
const VERDICTS: Record<Examination["gate"], [meaning: string, style: Style]> = {
  binding: ["Only those who may bypass the branch's rules can merge past the gate.", "green"],
  advisory: ["A pull request can merge without passing the gate.", "red"],
  unknown: ["Whether the gate binds could not be told.", "magenta"],
};

export function examinationText({ gate, checks }: Examination, paint: Paint): string {
  const indented = (text: string): string => plain(text).replaceAll("\n", `\n${" ".repeat(15)}`);
  const lines = checks.flatMap(({ status, message, fix }, index) => {
    const [mark, style] = LOOKS[status];
    const line = `${paint(style, `${mark} ${status.padEnd(7)}`)} ${indented(message)}`;
    // Neighbours often share one cause.
    const shown = fix !== undefined && fix !== checks[index + 1]?.fix;
    return shown ? [line, `${" ".repeat(10)}${paint("bold", "fix:")} ${indented(fix)}`] : [line];
  });
  const amount = (wanted: Diagnosis["status"]): number => checks.filter(({ status }) => status === wanted).length;
  const tally = `(${count(amount("problem"), "problem")}, ${count(amount("warning"), "warning")}, ${amount("unknown")} unknown)`;
  const [meaning, style] = VERDICTS[gate];
  return `${lines.join("\n")}\n\n${paint("bold", paint(style, gate.toUpperCase()))}  ${meaning} ${paint("dim", tally)}\n`;
}
