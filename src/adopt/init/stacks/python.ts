import { type Table, valueAt } from "../../../../validators/shared/documents/values.js";
import type { Project } from "../project.js";
import { listWith, type PackageList, packageLists } from "./python-packages.js";
import type { Command, Stack, Step } from "./stack.js";

interface Installer {
  lines: string[];
  /** What a tool's command starts with. */
  prefix(tool: string): string;
  /** Where a copy of the base gets no environment by itself. */
  setup?: string;
}

export const python: Stack = {
  name: "python",
  manifests: ["pyproject.toml", "setup.py", "requirements.txt"],
  async detect(project) {
    const pyproject = await project.table("pyproject.toml");
    const usesPoetry = project.first("poetry.lock") || valueAt(pyproject, "tool", "poetry");
    const tool = project.first("uv.lock") ? "uv" : usesPoetry ? "poetry" : "pip";
    const lists = (await packageLists(project, pyproject)).filter(({ kind }) => tool === "pip" || kind !== "file");
    // A tool that is not a dependency has no known version, and mypy must be told what to read.
    const mypyHasTargets = ["files", "packages", "modules"].some((key) => valueAt(pyproject, "tool", "mypy", key));
    const tools = ["ruff", "flake8", ...(mypyHasTargets ? ["mypy"] : []), "pytest"].filter((name) =>
      listWith(lists, name),
    );
    const needed = [...new Set(tools.flatMap((name) => listWith(lists, name) ?? []))];
    const { lines, prefix, setup } = { uv, poetry, pip }[tool](needed, project, pyproject);
    const commands: Command[] = [
      { name: "ruff", command: "ruff check --no-fix --output-format sarif", format: "sarif", findings: "new", setup },
      { name: "flake8", command: "flake8 {files}", format: "text", findings: "added-lines", paths: ["**/*.py"] },
      { name: "mypy", command: "mypy", format: "text", findings: "new", setup },
      { name: "pytest", command: "pytest --junitxml={report}", format: "junit", setup },
    ];
    return {
      tool,
      steps: [setUpPython(project, pyproject), ...lines.map((run) => ({ run }))],
      commands: commands
        .filter(({ name }) => tools.includes(name))
        .map((command) => ({ ...command, command: `${prefix(command.name)}${command.command}` })),
    };
  },
};

function flags(lists: readonly PackageList[], names: Partial<Record<PackageList["kind"], string>>): string {
  return lists.map(({ kind, name }) => (names[kind] ? ` ${names[kind]} ${name}` : "")).join("");
}

function uv(needed: readonly PackageList[]): Installer {
  const chosen = flags(needed, { group: "--group", extra: "--extra" });
  return { lines: ["pipx install uv", `uv sync --locked${chosen}`], prefix: () => `uv run --frozen${chosen} ` };
}

function poetry(needed: readonly PackageList[]): Installer {
  const setup = `poetry install --no-interaction${flags(needed, { group: "--with", extra: "--extras" })}`;
  return { lines: ["pipx install poetry", setup], prefix: () => "poetry run ", setup };
}

function pip(needed: readonly PackageList[], project: Project, pyproject: Table): Installer {
  const extras = needed.filter(({ kind }) => kind === "extra").map(({ name }) => name);
  const isPackage = pyproject.project || pyproject["build-system"] || project.first("setup.py");
  const own = isPackage ? ` -e ${extras.length > 0 ? `".[${extras.join(",")}]"` : "."}` : "";
  const listed = needed.some(({ name }) => name === "requirements.txt");
  const main = project.first("requirements.txt") && !listed ? " -r requirements.txt" : "";
  const upgrade = needed.some(({ kind }) => kind === "group") ? ["python -m pip install --upgrade pip"] : [];
  return {
    lines: [...upgrade, `python -m pip install${own}${main}${flags(needed, { group: "--group", file: "-r" })}`],
    // Only so does pytest find the modules of a project that is not installed.
    prefix: (tool) => (tool === "pytest" && !isPackage ? "python -m " : ""),
  };
}

function setUpPython(project: Project, pyproject: Table): Step {
  const bounded = valueAt(pyproject, "project", "requires-python") ? "pyproject.toml" : undefined;
  const file = project.first(".python-version") ?? bounded;
  return {
    uses: "actions/setup-python",
    with: file ? { "python-version-file": project.fromRoot(file) } : { "python-version": "3.x" },
  };
}
