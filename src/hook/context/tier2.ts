import { count } from "../../model/text.js";
import { type Moment, tellUser } from "../moment.js";
import { textAt } from "../payload.js";
import { type Action, pathsTouched } from "../targets.js";
import { GIVEN, MAX_CONTEXT_BYTES } from "./delivery.js";
import { contextFile } from "./files.js";
import { hasWord } from "./words.js";

/** Paths are taken from the root, so that the name of the checkout's own folder triggers nothing. */
export function triggerTexts(action: Action): string[] {
  const { command, input } = action.tool;
  const fields = [command, textAt(input, "prompt"), textAt(input, "description")];
  return [...fields.filter((text) => text !== undefined), ...pathsTouched(action)];
}

export function giveTier2(moment: Moment, texts: readonly string[]): void {
  const { tier2, triggerWindow } = moment.snapshot.tiers;
  for (const { name, file, triggers } of tier2) {
    const trigger = triggers.find((word) => texts.some((text) => hasWord(text, word, triggerWindow)));
    if (trigger === undefined || !moment.session.once(`${GIVEN}tier2-${file}-${moment.incoming.subagent ?? ""}`))
      continue;
    const found = contextFile(file, moment);
    if (found === undefined) {
      tellUser(moment, `Steergate: the tier 2 file ${file} does not exist. Restore it, or take it out of the policy.`);
      continue;
    }
    const heading = `## ${name} (tier 2, because of "${trigger}")`;
    const whole = `${heading}\n\n${found.text.trim()}`;
    const size = Buffer.byteLength(whole);
    const pointer = `${heading}\n\nToo large to include (${count(size, "byte")}). Read ${found.shown} before you go on.`;
    moment.context.push(size <= MAX_CONTEXT_BYTES ? whole : pointer);
  }
}
