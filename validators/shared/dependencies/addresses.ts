const FORGES: Readonly<Record<string, string>> = { gitlab: "gitlab.com", bitbucket: "bitbucket.org" };
/** The versions and digests in a download's path. Its first folder may name its owner, and is left alone. */
const RELEASE = /(?<=\/)([\da-f]{2}\/){0,2}[\da-f]{32,128}(?=\/)|(?:(?<=\/.{0,200})|(?=[^/]{0,200}$))\d+(\.\d+)+/g;

/** One spelling for each registry, without credentials. */
export function plainAddress(url: string): string {
  const [, scheme = "", rest = ""] = /^(?:\w+\+)?(\w+:\/\/)?(?:[^/]*@)?(.*)/.exec(url.toLowerCase()) ?? [];
  return scheme + rest.replace(/^www\.|\/$/g, "").replace(/^([^/]+):443(?=\/|$)/, "$1");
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
  const isDownload = host !== "github.com" && /\.(tgz|gz|zip|whl)$/.test(path);
  return `${scheme}://${host}/${isDownload ? path.replace(RELEASE, "*") : path}`;
}
