import { Argument, type Command } from "commander";
import { Repository } from "../../git/repository.js";
import { withLocalGate } from "../../local.js";
import { GateError } from "../../model/errors.js";
import { oneLine, plain } from "../../render/safe-text.js";
import type { HostName } from "../../sdk/hook.js";
import { installSkills, SKILL_FOLDERS, uninstallSkills } from "../../skills/install.js";
import { listedSkills, loadSkills, type Skill, skillNamed } from "../../skills/load.js";
import { type GateFlags, localOptions, withGateOptions } from "../options.js";

export function register(program: Command): void {
  const skills = program.command("skills").description("list, show and install the skills that agents are given");
  const host = (): Argument => new Argument("<host>", "the agent's host").choices(Object.keys(SKILL_FOLDERS));
  withGateOptions(skills.command("list", { isDefault: true }).description("list the skills"))
    .option("--all", "include the hidden ones")
    .action((flags: GateFlags & { all?: boolean }) =>
      print(flags, (found) => (flags.all ? found : listedSkills(found)).map(describe)),
    );
  withGateOptions(
    skills.command("show <name>").description("print a skill, with its @file references filled in"),
  ).action((name: string, flags: GateFlags) => print(flags, (found) => [skillNamed(name, found).body]));
  withGateOptions(skills.command("install").description("copy the skills into a host's skills folder"))
    .addArgument(host())
    .action((name: HostName, flags: GateFlags) => print(flags, (found, root) => install(found, name, root)));
  skills
    .command("uninstall")
    .description("remove the copies that `install` made")
    .addArgument(host())
    .option("-C, --directory <dir>", "run as if started in this folder", ".")
    .action(uninstall);
}

function print(flags: GateFlags, linesOf: (skills: Skill[], root: string) => string[]): Promise<void> {
  return withLocalGate(localOptions(flags), async ({ policy, plugins, redact }, { layout }) => {
    // Going on would take that plugin's installed skills for stale ones.
    const [failure] = plugins.failures;
    if (failure) throw new GateError(failure.code, failure.message, failure.fix);
    const skills = await loadSkills(policy, plugins);
    process.stdout.write(plain(redact(`${linesOf(skills, layout.root).join("\n")}\n`)));
    for (const { skill, place, id } of policy.entries.values()) {
      if (skill !== undefined) skillNamed(skill, skills, `${place ?? id}: `);
    }
  });
}

function describe({ name, description, origin, hidden, validators = [] }: Skill): string {
  const notes = [origin, ...(hidden ? ["hidden"] : []), ...validators.map((id) => `for ${id}`)];
  return `${name} (${notes.join(", ")})\n  ${oneLine(description)}`;
}

function install(skills: Skill[], host: HostName, root: string): string[] {
  const installed = installSkills(skills, host, root);
  return listedSkills(skills).map(({ name }) => {
    const path = `${SKILL_FOLDERS[host]}/${name}`;
    return installed.includes(path) ? `Installed ${path}` : `Left ${path} alone: steergate did not put it there`;
  });
}

async function uninstall(host: HostName, { directory }: { directory: string }): Promise<void> {
  const repository = await Repository.open(directory, process.env);
  repository.close();
  const removed = uninstallSkills(host, repository.layout.root).map((path) => `Removed ${path}`);
  process.stdout.write(plain(`${removed.join("\n") || "No skills were installed"}\n`));
}
