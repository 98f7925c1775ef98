import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** How long children have to remove their own lock files and temporary files. */
const GRACE_MS = 300;
const POLL_MS = 10;

function signal(pid: number, name: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has already ended.
  }
}

/** Ends whatever is left in the process group that a finished child led. */
export function killGroup(pid: number): void {
  if (process.platform !== "win32") signal(-pid);
}

/**
 * Ends a running child and all that it started, including those that left its process group.
 * A daemon has left its parent too, and on Linux is known by `mark`, a variable that it inherited.
 */
export function killTree(pid: number, mark: string): void {
  if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"], { stdio: "ignore" });
  else killAll([pid, ...withDescendants([pid, ...bearersOf(mark)])]);
}

function bearersOf(mark: string): number[] {
  if (process.platform !== "linux") return [];
  return procFiles("environ").flatMap(([pid, variables]) => (variables.includes(`${mark}=`) ? pid : []));
}

/** Ends all that this process started, whoever started it: git, a library or a plugin. On Windows, Node does that. */
export function endDescendants(): void {
  if (process.platform === "win32") return;
  const others = (roots: number[]): number[] =>
    withDescendants([process.pid, ...roots]).filter((pid) => pid !== process.pid);
  let left = others([]);
  for (const pid of left) signal(pid, "SIGTERM");
  const deadline = performance.now() + GRACE_MS;
  while (left.length > 0 && performance.now() < deadline) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    // One whose parent has ended is no descendant any more.
    left = others(left);
  }
  killAll(left);
}

function killAll(pids: readonly number[]): void {
  for (const pid of pids) {
    killGroup(pid);
    signal(pid);
  }
}

/** Those of these processes that still run, and all below them. */
function withDescendants(roots: readonly number[]): number[] {
  const parents = new Map(runningProcesses());
  const tree = new Set(roots.filter((pid) => parents.has(pid)));
  for (const member of tree) {
    for (const [child, parent] of parents) if (parent === member) tree.add(child);
  }
  return [...tree];
}

/** Pairs of process id and parent id, less zombies. Slim Linux images have no `ps`, and macOS has no /proc. */
function runningProcesses(): [number, number][] {
  if (process.platform !== "linux") {
    const ps = spawnSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" });
    return [...(ps.stdout ?? "").matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s]/gm)]
      .map(([, pid, parent]): [number, number] => [Number(pid), Number(parent)])
      .filter(([pid]) => pid !== ps.pid);
  }
  return procFiles("stat").flatMap(([pid, stat]): [number, number][] => {
    const [, state, parent] = stat.slice(stat.lastIndexOf(")")).split(" ");
    return state === "Z" ? [] : [[pid, Number(parent)]];
  });
}

/** One file of each process, less those that have ended or are another user's. */
function procFiles(file: string): [number, string][] {
  return readdirSync("/proc").flatMap((name): [number, string][] => {
    if (!/^\d+$/.test(name)) return [];
    try {
      return [[Number(name), readFileSync(`/proc/${name}/${file}`, "latin1")]];
    } catch {
      return [];
    }
  });
}
