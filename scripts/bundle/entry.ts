// Bundles one entry of the layout. It runs in its own process, so that entries are built side by side.
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { minifySync } from "oxc-minify";
import { BUNDLES } from "./layout.js";

type Ncc = (
  entry: string,
  options: object,
) => Promise<{ code: string; assets: Record<string, { source: string | Buffer }> }>;
const ncc: Ncc = createRequire(import.meta.url)("@vercel/ncc");

const [name = "", build = "", stage = ""] = process.argv.slice(2);
const esm = name.endsWith(".mjs");
const LICENCES = "licences.txt";

// ncc copies in any file that the code seems to read, and would turn a read of the user's tsconfig.json into one of ours.
const noAssets = resolve(build, "no-assets");
mkdirSync(noAssets, { recursive: true });

const entry = resolve(build, (BUNDLES[name] as string).replace(/\.ts$/, ".js"));
const options = {
  filename: name,
  cache: false,
  quiet: true,
  esm,
  target: "es2022",
  license: LICENCES,
  filterAssetBase: noAssets,
};
const { code, assets } = await ncc(entry, options).catch((error: Error) => {
  // Left to Node, it would print the whole of ncc's one-line source.
  console.error(error.message);
  process.exit(1);
});
const { [LICENCES]: licences, "package.json": _manifest, ...chunks } = assets;

for (const [file, { source }] of Object.entries({ ...chunks, [name]: { source: code } })) {
  if (!file.endsWith(name)) throw new Error(`${name} drew in ${file}. Find files at run time with distFile().`);
  const minified = minifySync(file, esm ? source.toString() : compiledOnce(asCommonJs(source.toString())), {
    module: esm,
    compress: { target: "es2022" },
    // One character beyond ASCII doubles the memory that V8 keeps the whole file in.
    codegen: { removeWhitespace: true, asciiOnly: true },
    mangle: { keepNames: { class: true, function: false } },
  });
  if (minified.errors.length > 0) throw new Error(`${file}: ${minified.errors[0]?.message}`);
  writeFileSync(join(stage, file), `${minified.code}\n`);
}

/** ncc leaves these two as the ES modules had them. */
function asCommonJs(bundled: string): string {
  return bundled
    .replaceAll("import.meta.url", 'require("node:url").pathToFileURL(__filename).href')
    .replace(/\bimport\(\s*\/\* webpackIgnore: true \*\//g, 'require("./import.js")(');
}

/** V8 compiles a function in parentheses at once. In Node 20 it parses an arrow twice, and each module is one. */
function compiledOnce(bundled: string): string {
  return bundled.replace(/^(\/\*{3}\/ \()(\([\w, ]*\)) => \{$/gm, "$1function$2 {");
}

/** Each notice starts with a package's name, alone on a line after a blank one, and then its licence's. */
const notices = String(licences?.source ?? "")
  .replaceAll("\r\n", "\n")
  .split(/\n\n(?=(?:@[\w.-]+\/)?[a-z][\w.-]*\n\(?[A-Z][\w .()-]{1,40}\n)/);
writeFileSync(
  join(build, `${name}.licences.json`),
  JSON.stringify(notices.map((notice) => notice.trim()).filter(Boolean)),
);
