import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

function signal(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has already ended.
  }
}

/** Ends whatever is left in the process group that a finished child led. */
export function killGroup(pid: number): void {
  if (process.platform !== "win32") signal(-pid);
}

/** Ends a running child and all that it started, including those that left its process group. */
export function killTree(pid: number): void {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"], { stdio: "ignore" });
    return;
  }
  const parents = parentIds();
  const tree = new Set([pid]);
  for (const member of tree) {
    for (const [child, parent] of parents) if (parent === member) tree.add(child);
  }
  for (const member of tree) {
    killGroup(member);
    signal(member);
  }
}

/** Pairs of process id and parent id. Slim Linux images have no `ps`, and macOS has no /proc. */
function parentIds(): [number, number][] {
  if (process.platform !== "linux") {
    const { stdout } = spawnSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" });
    return [...(stdout ?? "").matchAll(/(\d+)\s+(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
  }
  return readdirSync("/proc").flatMap((name): [number, number][] => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const stat = readFileSync(`/proc/${name}/stat`, "latin1");
      return [[Number(name), Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2])]];
    } catch {
      return [];
    }
  });
}
