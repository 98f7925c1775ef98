import type { CatalogItem, Gate } from "./gate.js";
import { GateError } from "./model/errors.js";
import { parseId, splitId } from "./model/ids.js";
import { didYouMean } from "./model/suggest.js";

/** The validator that someone means by an id, or by a name that only one has. Throws GateError. */
export async function itemNamed(gate: Pick<Gate, "catalog" | "plugins">, typed: string): Promise<CatalogItem> {
  const items = await gate.catalog();
  const [named, another] = items.filter(({ id }) => splitId(id).name === typed.toLowerCase());
  const id = named && !another ? named.id : parseId(typed, "explain");
  const item = items.find((candidate) => candidate.id === id);
  if (!item) {
    const message = `No validator has the id ${id}.${didYouMean(
      id,
      items.map((known) => known.id),
    )}`;
    throw new GateError("unknown-id", message, gate.plugins.failures[0]?.message ?? "`steergate list` shows the ids.");
  }
  if (item.problem) throw new GateError(item.problem.code, item.problem.message, item.problem.fix);
  return item;
}
