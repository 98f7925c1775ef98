/** Each ecosystem's default registry, by the files that may name it. Its first address stands for the others. */
const DEFAULTS: [files: RegExp, addresses: string[]][] = [
  [
    /(\.npmrc|\.yarnrc(\.yml)?|bunfig\.toml|pnpm-(workspace|lock)\.yaml|(yarn|bun)\.lock|(package-lock|shrinkwrap)\.json)$/,
    ["registry.npmjs.org", "registry.npmjs.com", "registry.yarnpkg.com"],
  ],
  [
    /\.(txt|in)$|(pip\.(conf|ini)|Pipfile|(pyproject|uv)\.toml|(uv|poetry|pdm|Pipfile)\.lock)$/,
    ["pypi.org", "pypi.python.org", "files.pythonhosted.org"],
  ],
  [/Gemfile(\.lock)?$/, ["rubygems.org", "index.rubygems.org"]],
  [/pom\.xml$/, ["repo.maven.apache.org", "repo1.maven.org"]],
  [/nuget\.config$/i, ["api.nuget.org", "nuget.org"]],
  [/composer\.(json|lock)$/, ["repo.packagist.org", "packagist.org"]],
  [/(config\.toml|Cargo\.lock)$/, ["index.crates.io", "github.com/rust-lang/crates.io-index"]],
];
/** Maven Central's snapshots, which have changed their address twice. */
export const CENTRAL_SNAPSHOTS = "https://central.sonatype.com/repository/maven-snapshots";
const FORMER_SNAPSHOTS = /^(s01\.)?oss\.sonatype\.org\/content\/repositories\/snapshots$/;
const FORGES: Readonly<Record<string, string>> = { gitlab: "gitlab.com", bitbucket: "bitbucket.org" };

/** The default registry of the ecosystem that a manifest, a settings file or a lockfile belongs to. */
export function defaultFor(path: string): string[] {
  return DEFAULTS.filter(([files]) => files.test(path)).map(([, [address]]) => `https://${address}`);
}

/** One spelling for each registry, without credentials. */
export function plainAddress(url: string): string {
  const [, scheme = "", rest = ""] = /^(?:\w+\+)?(\w+:\/\/)?(?:[^/]*@)?(.*)/.exec(url.toLowerCase()) ?? [];
  const place = rest.replace(/\/$/, "").replace(/^([^/]+):443(?=\/|$)/, "$1");
  if (FORMER_SNAPSHOTS.test(place)) return CENTRAL_SNAPSHOTS.replace("https://", scheme);
  const isAt = (address: string): boolean => `${place.replace(/^www\./, "")}/`.startsWith(`${address}/`);
  return scheme + (DEFAULTS.find(([, addresses]) => addresses.some(isAt))?.[1][0] ?? place);
}

/** What was reached without TLS may be reached with it, but not the other way round. */
export function withSecured(addresses: readonly string[]): string[] {
  return addresses.flatMap((address) => [address, address.replace(/^http:/, "https:")]);
}

/** The repository or download that a remote dependency names, whatever its spelling and version. */
export function originOf(spec: string): string {
  const scheme = /\b(http|git):\/\//.test(spec) ? "http" : "https";
  const source = spec.replace(/[#;].*/, "").replace(/^(\[.*\])?@|^(git|url):(?!\/\/)/, "");
  const [, forge = "", short] = /^(?:(\w+):)?([\w.-]+\/[\w.-]+)$/.exec(source) ?? [];
  const address = short
    ? `${FORGES[forge] ?? "github.com"}/${short}`
    : source.replace(/^([\w+]+:\/\/)?([^/]*@)?/, "").replace(/^([^/:]+):(?!\d+\/)/, "$1/");
  const [host = "", ...parts] = address
    .toLowerCase()
    .replace(/^codeload\./, "")
    .split("/");
  const path = parts
    .slice(0, host === "github.com" ? 2 : undefined)
    .join("/")
    .replace(/(\.git)?(@[\w./-]+)?\/?$/, "");
  // Only a download has its version in its path, and only after the name of its owner.
  const isDownload = host !== "github.com" && /\.(tgz|gz|zip|whl)$/.test(path);
  return `${scheme}://${host}/${isDownload ? path.replace(/(?<=\/.{0,200})\d+(\.\d+)+/g, "*") : path}`;
}
