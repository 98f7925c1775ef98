import { posix } from "node:path";
import { splitLines } from "../../../src/sdk/builtin.js";
import type { Document } from "../documents/document.js";
import { entriesOf, listOf, tableOf, textOf, textsOf, valueAt } from "../documents/values.js";
import { plainAddress, withSecured } from "./addresses.js";
import { REQUIREMENTS } from "./declared.js";

const REGISTRY_LINE =
  /^\s*(?:["']?(?:@[\w.-]+:)?registry["']?|(?:extra-)?index-url|source)[\s=(]+["']?(\w+:\/\/[^\s"']+)/i;
/** pip takes several options on a line. */
const INDEX_OPTION = /(?<!\S)(?:--(?:extra-)?index-url|--find-links|-[if])[ \t=]*["']?(\w+:\/\/[^\s"']+)/g;
const SCOPED = /^[ \t]*["']?(@[\w.-]+):registry["']?[ \t=]+["']?(\w+:\/\/[^\s"']+)/gm;
/** Settings that add a registry and leave the default in force. */
const ADDITIONAL = /^[ \t]*(["']?@[\w.-]+:registry|(--)?extra-index-url|--find-links|-f ).*/gm;

/** Every text under one of these keys, at any depth. */
function under(value: unknown, keys: RegExp): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => under(item, keys));
  return entriesOf(value).flatMap(([key, inner]) => [...(keys.test(key) ? textsOf(inner) : []), ...under(inner, keys)]);
}

function addressesIn(path: string, { value, text }: Document): string[] {
  const name = posix.basename(path).toLowerCase();
  if (REQUIREMENTS.test(path)) {
    const options = text.replace(/\\\r?\n/g, " ").replace(/(^|\s)#.*/g, "");
    return [...options.matchAll(INDEX_OPTION)].map(([, address = ""]) => address);
  }
  if (/^(\.npmrc|\.yarnrc|pip\.(conf|ini)|gemfile)$/.test(name)) {
    return splitLines(text).flatMap((line) => REGISTRY_LINE.exec(line)?.[1] ?? []);
  }
  if (name === "nuget.config")
    return (
      text
        .replace(/<!--[\s\S]*?(-->|$)/g, "")
        .replace(/<(config|apikeys|auditSources)>[\s\S]*?(<\/\1>|$)/g, "")
        .match(/(?<=<add\b[^<>]{0,200}value=["'])https?:[^"']+/g) ?? []
    );
  const [uv, poetry, pdm] = ["uv", "poetry", "pdm"].map((tool) => valueAt(value, "tool", tool));
  // An explicit index serves only the packages that name it. Many are there to publish to.
  const chosen = [...text.matchAll(/\b(?:index|source)["']? *= *["']([^"']+)/g)].map(([, index]) =>
    index?.toLowerCase(),
  );
  const used = (indexes: unknown): unknown[] =>
    listOf(indexes).filter(
      (index) =>
        (valueAt(index, "explicit") !== true && valueAt(index, "priority") !== "explicit") ||
        chosen.includes(textOf(valueAt(index, "name")).toLowerCase()),
    );
  const places: Record<string, unknown[]> = {
    "pyproject.toml": [
      { ...tableOf(uv), sources: undefined, index: used(valueAt(uv, "index")) },
      used(valueAt(poetry, "source")),
      valueAt(pdm, "source"),
    ],
    pipfile: [valueAt(value, "source")],
    "composer.json": [valueAt(value, "repositories")],
    "pom.xml": ["repositories", "pluginRepositories"].map((key) => valueAt(value, "project", key)),
    "pnpm-workspace.yaml": [
      { url: valueAt(value, "registry") },
      { url: entriesOf(valueAt(value, "registries")).map(([, url]) => url) },
    ],
  };
  const whole = /^(\.yarnrc\.yml|uv\.toml|bunfig\.toml|config\.toml)$/.test(name) ? value : [];
  return under(places[name] ?? whole, /^(url|index|registry|npmRegistryServer|(extra-)?index-url)$/);
}

/** The registries that a file points installs at, without their credentials. */
export function registriesIn(path: string, document: Document | undefined): string[] {
  const addresses = document === undefined ? [] : addressesIn(path, document);
  return addresses.filter((url) => url.includes("://")).map(plainAddress);
}

/** The registries that an npm scope now points at, where it pointed at another. */
export function repointedScopes(base: Document | undefined, head: Document): string[] {
  const scopesIn = (text = ""): Map<string, string> =>
    new Map([...text.matchAll(SCOPED)].map(([, scope = "", url = ""]) => [scope, plainAddress(url)]));
  const before = scopesIn(base?.text);
  return [...scopesIn(head.text)].flatMap(([scope, now]) =>
    withSecured([before.get(scope) ?? now]).includes(now) ? [] : now,
  );
}

/** Those that take the place of the default registry. Maven and Composer ask theirs as well. */
export function mainRegistriesIn(path: string, document: Document | undefined): string[] {
  if (document === undefined || /(pom\.xml|composer\.json)$/.test(path)) return [];
  const value = { ...tableOf(document.value), npmScopes: undefined, registries: undefined };
  return registriesIn(path, { ...document, value, text: document.text.replace(ADDITIONAL, "") });
}

/** What installing this project runs of its own, by the hook's name. */
export function installScriptsIn(path: string, document: Document | undefined): Map<string, string> {
  const hooks = path.endsWith("composer.json") ? /^(pre|post)-(install|update)-cmd$/ : /^((pre|post)?install|prepare)$/;
  const scripts = entriesOf(valueAt(document?.value, "scripts")).filter(
    ([name]) => path.endsWith(".json") && hooks.test(name),
  );
  return new Map(scripts.map(([name, lines]) => [name, textsOf(lines).join(" && ")]));
}

/** The packages that are allowed to run install scripts. `*` is all of them. */
export function trustedIn(path: string, document: Document | undefined): string[] {
  const root = document?.value;
  if (path.endsWith(".npmrc")) {
    const setting = document?.text.match(/^[ \t]*ignore-scripts[ \t]*(=[ \t"']*\w*|$)/gm)?.at(-1) ?? "";
    return /(\btrue|\b1|scripts\s*)$/i.test(setting) ? [] : ["*"];
  }
  const pnpm = valueAt(root, "pnpm") ?? root;
  const allowed = entriesOf(valueAt(pnpm, "allowBuilds")).flatMap(([name, allow]) => (allow === true ? name : []));
  const listed = [valueAt(pnpm, "onlyBuiltDependencies"), valueAt(root, "trustedDependencies")]
    .flatMap(listOf)
    .map(textOf);
  const all =
    valueAt(pnpm, "dangerouslyAllowAllBuilds") === true ||
    (path.endsWith(".yarnrc.yml") && valueAt(root, "enableScripts") !== false);
  return [...allowed, ...listed, ...(all ? ["*"] : [])].map((name) => name.replace(/(?<=.)@.*/, ""));
}
