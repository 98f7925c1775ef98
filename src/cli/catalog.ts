import { Option } from "commander";
import type { CatalogItem } from "../gate.js";

export interface FormatFlag {
  format: "text" | "json";
}

export function textOrJson(): Option {
  return new Option("--format <format>", "how to print it").choices(["text", "json"]).default("text");
}

/** A catalog item as plain data. */
export function summaryOf({ id, origin, definedIn, validator, entry, problem }: CatalogItem): object {
  return {
    id,
    origin,
    definedIn,
    description: validator?.description,
    requires: validator?.requires ?? [],
    entry,
    problem,
  };
}
