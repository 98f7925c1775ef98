import { locationOf } from "../model/finding.js";
import type { CommandNote, History, ShownFinding } from "../model/history.js";
import { blocks, type Report } from "../model/report.js";
import { clip, count } from "../model/text.js";

export interface Command {
  verb: string;
  /** The rest of the line. */
  rest: string;
}

/** Commands count only as a comment's opening lines, so that quoted text and gate comments hold none. */
export function commandsIn(body: string): Command[] {
  const commands: Command[] = [];
  for (const line of body.replace(/^\uFEFF/, "").split(/\r?\n/)) {
    if (line.trim() === "") continue;
    const [match, verb = "", rest = ""] = /^ {0,3}\/steergate(?:\s+(\S*)(.*))?$/is.exec(line) ?? [];
    if (match === undefined) break;
    commands.push({ verb: verb.toLowerCase(), rest: rest.trim() });
  }
  return commands.slice(0, 50);
}

/** Also true of a command that is not where it counts, so that its author can be told. */
export function looksLikeCommand(body: string): boolean {
  return /^\uFEFF? {0,3}\/steergate(?!\S)/im.test(body);
}

const MAX_SHOWN = 500;

/** What blocks, in turns from each result, so that one flood does not crowd out the others. */
export function shownOf({ results }: Report): ShownFinding[] {
  const ranked = results
    .filter(({ status }) => blocks(status) && status !== "error")
    .flatMap(({ id, findings, fingerprint }) => {
      const blocking = findings.filter(({ level }) => level !== "warn").slice(0, MAX_SHOWN);
      const shown = blocking.map((each) => ({ id, fingerprint: each.fingerprint, place: clip(locationOf(each), 200) }));
      if (shown.length === 0 && fingerprint) shown.push({ id, fingerprint, place: "" });
      return shown.map((finding, rank) => ({ finding, rank }));
    });
  return ranked
    .sort((first, second) => first.rank - second.rank)
    .slice(0, MAX_SHOWN)
    .map(({ finding }) => finding);
}

export interface Given {
  by: string;
  commentId: number;
  /** Why this person may not give commands, if they may not. */
  refusal?: string;
  /** The same for waiving one validator's findings, in which the policy and its plugins have a say. */
  waiverRefusal(id: string, reason: string): Promise<string | undefined>;
}

const KEPT_NOTES = 5;

export function withNote(history: History, note: CommandNote): History {
  return { ...history, notes: [...history.notes, note].slice(-KEPT_NOTES) };
}

/** Carries out a person's command, or notes why not. */
export async function withCommand(history: History, { verb, rest }: Command, given: Given): Promise<History> {
  const { by, commentId, refusal } = given;
  if (verb === "waive") return withWaiver(history, rest, given);
  if (refusal !== undefined) return withNote(history, { by, accepted: false, text: refusal });
  const done = (change: Partial<History>, text: string): History =>
    withNote({ ...history, ...change }, { by, accepted: true, text });
  switch (verb) {
    case "pause":
      return done({ pausedBy: by }, "paused steering");
    case "resume":
      return done({ pausedBy: undefined }, "resumed steering");
    case "retry":
      return done({ pausedBy: undefined, retry: commentId }, "asked for one more attempt");
    default:
      return withNote(history, { by, accepted: false, text: "the commands are waive, retry, pause and resume" });
  }
}

async function withWaiver(history: History, rest: string, { by, refusal, waiverRefusal }: Given): Promise<History> {
  const refused = (text: string): History => withNote(history, { by, accepted: false, text });
  const [, spanned, bare, said = ""] = /^(?:`([^`]+)`|(\S+))(.*)$/s.exec(rest) ?? [];
  const target = spanned ?? bare?.replace(/[:,]$/, "");
  const reason = clip(said.trim(), 300);
  if (target === undefined || reason === "")
    return refused(refusal ?? "waive takes a validator id or a finding, then a reason");

  const named = history.shown.filter(
    ({ id, fingerprint, place }) =>
      [id, fingerprint].includes(target.toLowerCase()) || place === target || place.startsWith(`${target}:`),
  );
  if (named.length === 0)
    return refused(refusal ?? `the report at that time had no blocking finding for ${clip(target, 100)}`);
  const ids = [...new Set(named.map(({ id }) => id))];
  for (const id of ids) {
    const denial = await waiverRefusal(id, reason);
    if (denial !== undefined) return refused(denial);
  }

  const waivers = ids.map((id) => {
    const fingerprints = named.filter((shown) => shown.id === id).map(({ fingerprint }) => fingerprint);
    return { id, fingerprints, by, reason };
  });
  const text = `waived ${count(named.length, "finding")} of ${ids.join(", ")}: ${reason}`;
  return withNote({ ...history, waivers: [...history.waivers, ...waivers] }, { by, accepted: true, text });
}
