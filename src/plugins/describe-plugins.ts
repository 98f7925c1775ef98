import type { Contribution, PluginHost } from "./host.js";

/** Each plugin with what it adds, or with why it is disabled. */
export function describePlugins(host: PluginHost): string {
  const row = <Item extends Contribution>(kind: string, items: readonly Item[], nameOf: (item: Item) => string) =>
    items.map((item) => ({ plugin: item.plugin, text: `  ${kind.padEnd(12)} ${nameOf(item)}` }));
  const rows = [
    ...row("validator", [...host.validators.values()].flat(), ({ validator }) => validator.id),
    ...row("middleware", host.middleware, ({ point }) => point),
    ...row("command", host.commands, ({ id, description }) => [id, description].filter(Boolean).join("  ")),
    ...row("expect", host.expectForms, ({ id }) => id),
    ...row("task source", host.taskSources, ({ id }) => id),
    ...row("hook", host.hooks, ({ hook }) => `${hook.id} on ${hook.event}`),
    ...row("opencode", host.opencode, ({ name }) => name),
    ...row("tool", host.tools, ({ id }) => id),
    ...row("skill", host.skills, ({ skill }) => skill.name),
  ];
  const lines = host.events.flatMap(({ type, plugin, message = "" }) => {
    if (type === "plugin.failed") return `${plugin} is disabled. ${message}`;
    if (type !== "plugin.loaded") return [];
    return [`${plugin} ${message}`.trim(), ...rows.filter((added) => added.plugin === plugin).map(({ text }) => text)];
  });
  const none = "The policy has no plugins. Add --policy-from worktree to see those that are not merged yet.";
  return `${lines.join("\n") || none}\n`;
}
