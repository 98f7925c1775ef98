import type { Notice } from "../model/report.js";
import { placeText } from "./errors.js";
import { type Layer, noticeAt } from "./layer.js";
import type { Ignored } from "./merge.js";
import { settingAt } from "./tree.js";

/** One notice for each line that was set in vain. */
export function ignoredNotices(ignored: readonly Ignored[], layers: readonly Layer[]): Notice[] {
  const notices = new Map<string, Notice>();
  for (const { path, setting, lockedBy } of ignored) {
    // `level: warn` is two values, and one override.
    const name = path.join(".").replace(/\.level\.(agent|human)$/, ".level");
    const why = lockedBy ? lockReason(lockedBy, layers) : "this change edits the workflow, so it can only tighten.";
    const notice = noticeAt(setting.place, "ignored-override", `${name} is ignored: ${why}`);
    notices.set(`${placeText(setting.place)} ${name}`, notice);
  }
  const unloaded = layers.flatMap(({ home, plugins }) => (home.tightenOnly ? plugins : []));
  return [
    ...notices.values(),
    ...unloaded.map(({ text, place }) =>
      noticeAt(
        place,
        "ignored-override",
        `The plugin ${text} is not loaded: this change edits the workflow that names it.`,
      ),
    ),
  ];
}

function lockReason(lock: Layer, layers: readonly Layer[]): string {
  const siblings = layers.filter(({ home }) => home === lock.home).reverse();
  const [manager, message, url] = ["managedBy", "policyMessage", "policyUrl"].map((key) =>
    siblings.map(({ tree }) => settingAt(tree, [key])?.value).find(Boolean),
  );
  const locked = `it is locked by ${manager ?? lock.document.placeOf([]).file}.`;
  return [locked, message, url && `See ${url}`].filter(Boolean).join(" ");
}
