import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, posix } from "node:path";

const PUBLIC = ["src/sdk/index", "src/testing/index", "src/hook/protocol"];
const SPECIFIER = /(?<=(?:from |import\()")[^"]+(?=")/g;
const ZOD = "node_modules/zod";

/** The declarations that the package's exports reach. zod's come along, since the package installs nothing. */
export function copyDeclarations(build: string, target: string): void {
  const modules = new Set(PUBLIC);
  for (const module of modules) {
    const source = module.startsWith("zod/") ? `node_modules/${module}.d.ts` : `${build}/${module}.d.ts`;
    const text = readFileSync(source, "utf8").replace(SPECIFIER, (specifier) => {
      if (specifier.startsWith("node:")) return specifier;
      const imported = specifier.startsWith(".")
        ? posix.join(posix.dirname(module), specifier).replace(/\.js$/, "")
        : vendored(specifier, module);
      modules.add(imported);
      return `./${posix.relative(posix.dirname(module), imported)}.js`;
    });
    const file = `${target}/${module}.d.ts`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
}

function vendored(specifier: string, importer: string): string {
  const [name, ...inside] = specifier.split("/");
  if (name === "zod" && existsSync(posix.join(ZOD, ...inside, "index.d.ts"))) return `${specifier}/index`;
  throw new Error(`The public types of ${importer} need ${specifier}, which users do not have.`);
}
