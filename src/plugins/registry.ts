import { GateError } from "../model/errors.js";
import { chainOf } from "./chain.js";
import { contributionsOf, type DefinedPlugin } from "./contributions.js";
import { type PluginHost, type PluginValidator, rankOf, reaches } from "./host.js";

/** Why a plugin cannot join those registered before it, if it cannot. */
export function clashOf(plugin: DefinedPlugin, earlier: readonly DefinedPlugin[]): GateError | undefined {
  const { name, validators } = plugin.manifest;
  for (const other of earlier) {
    if (other.manifest.name === name) {
      return new GateError("plugin-failed", `${other.label} is named ${name} too.`, "Rename one of the two.", [
        other.label,
      ]);
    }
    // Between the org's definition and the repository's, the gate chooses by whether the entry is managed.
    if (rankOf(other) !== rankOf(plugin)) continue;
    const shared = validators.find(({ id }) => other.manifest.validators.some((validator) => validator.id === id));
    if (shared) {
      const message = `${other.label} defines ${shared.id} too.`;
      return new GateError("plugin-failed", message, "Give one of the two validators another id.", [other.label]);
    }
  }
  return undefined;
}

export function registryOf(
  plugins: readonly DefinedPlugin[],
): Omit<PluginHost, "files" | "failures" | "unstarted" | "events" | "dispose"> {
  const all = plugins.map(contributionsOf);
  const validators = new Map<string, PluginValidator[]>();
  for (const contributed of all.flatMap((plugin) => plugin.validators)) {
    const { id } = contributed.validator;
    validators.set(id, [...(validators.get(id) ?? []), contributed]);
  }
  const expectForms = all.flatMap((plugin) => plugin.expectForms);
  return {
    validators,
    labels: new Map(plugins.map(({ manifest, label }) => [manifest.name, label])),
    expectForms,
    middleware: all.flatMap(({ middleware }) => middleware),
    taskSources: all.flatMap(({ taskSources }) => taskSources),
    commands: all.flatMap(({ commands }) => commands),
    hooks: all.flatMap(({ hooks }) => hooks),
    opencode: all.flatMap(({ opencode }) => opencode),
    tools: all.flatMap(({ tools }) => tools),
    skills: all.flatMap(({ skills }) => skills),
    through: chainOf(plugins),
    expectForm(typed, step) {
      const named = expectForms.filter(({ id, plugin }) => id === typed || id === `${plugin}/${typed}`);
      const forms = named.filter((form) => reaches(form, step));
      if (forms.length <= 1) return forms[0]?.judge;
      const choices = forms.map(({ id }) => id).join(" or ");
      throw new GateError(
        "ambiguous-expect",
        `More than one plugin has the expect form ${typed}.`,
        `Write ${choices}.`,
      );
    },
  };
}
