import { resolve } from "node:path";
import { count } from "../../model/text.js";
import type { Tier1Item } from "../../policy/sections/session.js";
import { statOf } from "../disk.js";
import { checkCommand, resultText, runOnly } from "../gate.js";
import { scopeText } from "../guards/scope.js";
import { type Moment, problemText, tellUser } from "../moment.js";
import { GIVEN, MAX_CONTEXT_BYTES } from "./delivery.js";
import { type ContextFile, contextFile } from "./files.js";
import { requireReading } from "./reading.js";

/** What one row of the manifest may take, besides its name and path. */
const ROW_BYTES = 120;

interface Loaded extends Partial<ContextFile> {
  name: string;
  failure?: string;
}

/** The task, the profile's preamble and tier 1, which a session is given once. */
export async function giveOpening(moment: Moment): Promise<void> {
  const { snapshot, session, context } = moment;
  const opening = taskText(moment);
  if (opening) context.unshift(opening);
  const items: Loaded[] = [];
  for (const item of snapshot.tiers.tier1) items.push(await load(item, moment));
  if (items.length > 0) context.splice(opening ? 1 : 0, 0, tierText(items, moment, Buffer.byteLength(opening)));
  if (snapshot.profile.preamble) context.push(snapshot.profile.preamble);
  if (snapshot.hasDrift && session.once("drift")) await reportDrift(moment);
}

function taskText(moment: Moment): string {
  const { task, snapshot, incoming } = moment;
  const scopes = snapshot.bounds;
  const facts = [
    ...(scopes.length > 0 ? [`Changes must stay inside ${scopeText(scopes)}.`] : []),
    ...(task.validators.length > 0 ? [`The task requires ${task.validators.join(", ")}.`] : []),
  ];
  if (facts.length === 0 && incoming.event !== "session-start") return "";
  const when = snapshot.hooks.stop.enabled ? "when you stop" : "in CI";
  return [`Steergate checks your changes ${when}. \`${checkCommand(moment)}\` runs it now.`, ...facts].join(" ");
}

async function load(item: Tier1Item, moment: Moment): Promise<Loaded> {
  const { name } = item;
  if ("file" in item) {
    const file = contextFile(item.file, moment);
    const isMany = item.file.includes("*") || statOf(resolve(moment.worktree.root, item.file))?.isDirectory();
    const why = isMany ? "is not one file: list each by itself" : "does not exist";
    return file ? { name, ...file } : { name, failure: `${item.file} ${why}` };
  }
  const { results, errors } = await runOnly(moment, item.checks);
  const failing = results.filter(({ status }) => status !== "pass" && status !== "skipped").map(({ id }) => id);
  const text = [...results.map(resultText), ...(results.length === 0 ? errors.map(problemText) : [])].join("\n");
  const absolute = moment.session.write(`${GIVEN}checks-${moment.session.count("texts")}.md`, text);
  const failure = failing.length > 0 ? `${failing.join(", ")} did not pass` : errors[0]?.message;
  return { name, text, absolute, shown: absolute, failure };
}

function tierText(items: readonly Loaded[], moment: Moment, used: number): string {
  const manifestBytes = items.reduce(
    (sum, { name, shown = "" }) => sum + ROW_BYTES + Buffer.byteLength(name + name + shown),
    0,
  );
  let room = MAX_CONTEXT_BYTES - used - manifestBytes - 2 * ROW_BYTES;
  const sections: string[] = [];
  let unread = 0;
  const rows = items.map(({ name, text, absolute = "", shown = "", failure }) => {
    if (text === undefined) return `- ${name}: MISSING (${failure})`;
    const size = Buffer.byteLength(text);
    const state = failure === undefined ? "" : `, FAIL (${failure})`;
    if (size <= room) {
      room -= size;
      sections.push(`## ${name}\n\n${text.trim()}`);
      return `- ${name}: included below${state}`;
    }
    unread++;
    requireReading(moment, { absolute, shown });
    return `- ${name}: too large to include (${count(size, "byte")})${state}. READ ${shown}`;
  });
  const failures = items.flatMap(({ failure }) => failure ?? []);
  const status =
    failures.length === 0
      ? `Tier 1: OK (${count(items.length, "item")})`
      : `Tier 1: FAIL (${failures.length} of ${items.length})`;
  if (failures.length > 0) moment.messages.push(`Steergate: ${status}: ${failures.join("; ")}.`);
  const duty = moment.snapshot.gates.blockUntilTier1
    ? "Other tools are denied until you have read"
    : "Before you start, read";
  const head = [status, ...rows, ...(unread > 0 ? [`${duty} all of each file marked READ.`] : [])].join("\n");
  return [head, ...sections].join("\n\n");
}

async function reportDrift(moment: Moment): Promise<void> {
  const { results } = await runOnly(moment, ["regression:drift"]);
  for (const result of results.filter(({ status }) => status !== "pass" && status !== "skipped")) {
    if (result.status === "error") tellUser(moment, `Steergate: ${resultText(result)}`);
    else moment.context.push(resultText(result));
  }
}
