import { entriesOf, listOf, tableOf, textOf, valueAt } from "../../documents/values.js";
import { anyNew, foldersKept, notGrown } from "../lists.js";
import { keptOn, retries } from "../scales.js";
import { rulesByScope, severities } from "../severities.js";
import type { Tool } from "../tool.js";

export const cargo: Tool = {
  name: "Cargo",
  job: "build",
  files: { "Cargo.toml": [] },
  parents: (section) => (valueAt(section, "lints", "workspace") === true ? ["workspace"] : []),
  normalise(section) {
    const groups = [valueAt(section, "workspace", "lints"), valueAt(section, "lints")].flatMap(entriesOf);
    const lints = groups.flatMap(([group, members]) =>
      entriesOf(members).map(([name, level]) => [`${group}::${name}`, level]),
    );
    const targets = listOf(valueAt(section, "test"));
    return {
      ...tableOf(section),
      rules: rulesByScope([{ scopes: [], rules: Object.fromEntries(lints) }]),
      untested: targets
        .filter((target) => valueAt(target, "test") === false)
        .map((target) => textOf(valueAt(target, "name"))),
      // A crate that lists its tests by hand has no use for discovery.
      autotests: targets.length > 0 || valueAt(section, "package", "autotests"),
    };
  },
  settings: [
    severities,
    keptOn("lints workspace"),
    keptOn("lib test|doctest|harness", true, "selection-narrowed"),
    keptOn("autotests", true, "selection-narrowed"),
    notGrown("untested", "selection-narrowed", anyNew),
    keptOn("profile dev|test overflow-checks|debug-assertions", true),
    foldersKept("workspace members|default-members"),
    notGrown("workspace exclude", "selection-narrowed"),
  ],
};

export const nextest: Tool = {
  name: "cargo-nextest",
  job: "test",
  files: { "nextest.toml": [] },
  settings: [
    retries("profile * retries"),
    retries("profile * retries count"),
    notGrown("profile * default-filter", "selection-narrowed", anyNew),
  ],
};
