import { entriesOf, type Table, textsOf, valueAt } from "../../../../validators/shared/documents/values.js";
import type { Project } from "../project.js";

/** A list of dependencies that can be installed on its own. */
export interface PackageList {
  kind: "main" | "group" | "extra" | "file";
  name: string;
  packages: string[];
}

const REQUIREMENTS = /^([\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/;
const PLAIN_NAME = /^\w[\w./-]*$/;

function namesIn(requirements: readonly string[]): string[] {
  return requirements.flatMap((line) => /^\s*([a-z][\w.-]*)/i.exec(line)?.[1]?.toLowerCase() ?? []);
}

export async function packageLists(project: Project, pyproject: Table): Promise<PackageList[]> {
  const list = (kind: PackageList["kind"], name: string, value: unknown): PackageList => ({
    kind,
    name,
    // Poetry's are tables.
    packages: namesIn(Array.isArray(value) ? textsOf(value) : entriesOf(value).map(([key]) => key)),
  });
  const at = (path: string): unknown => valueAt(pyproject, ...path.split("."));
  const files = project.files
    .filter((path) => REQUIREMENTS.test(path))
    .map(async (path) => list("file", path, (await project.text(path)).split(/[\r\n]/)));
  const lists = [
    list("main", "main", at("project.dependencies")),
    list("main", "main", at("tool.poetry.dependencies")),
    list("group", "dev", at("tool.uv.dev-dependencies")),
    list("group", "dev", at("tool.poetry.dev-dependencies")),
    ...entriesOf(at("dependency-groups")).map(([name, value]) => list("group", name, value)),
    ...entriesOf(at("tool.poetry.group")).map(([name, value]) => list("group", name, valueAt(value, "dependencies"))),
    ...entriesOf(at("project.optional-dependencies")).map(([name, value]) => list("extra", name, value)),
    ...(await Promise.all(files)),
  ];
  return lists.filter(({ name }) => PLAIN_NAME.test(name));
}

/** The list that brings a tool. Of several, one with a usual name wins over such as `tests-min`. */
export function listWith(lists: readonly PackageList[], tool: string): PackageList | undefined {
  const holding = lists.filter(({ packages }) => packages.includes(tool));
  const usual = /^(main|(requirements[/_-])?(dev|tests?|testing|lint|typing)([_-]requirements)?(\.txt)?)$/;
  return holding.find(({ name }) => usual.test(name)) ?? holding[0];
}
