/** The options that decide which failures a shell passes on. */
export interface Shell {
  errexit: boolean;
  pipefail: boolean;
}

/** As package scripts and make's recipes run. */
export const PLAIN_SHELL: Shell = { errexit: false, pipefail: false };
export const STRICT_SHELL: Shell = { errexit: true, pipefail: true };

/** The shell after these arguments, of `set` or of its own command line. */
export function withOptions(shell: Shell, words: readonly string[]): Shell {
  const changed = { ...shell };
  for (const [at, word] of words.entries()) {
    if (/^[-+][a-zA-Z]*e[a-zA-Z]*$/.test(word)) changed.errexit = word.startsWith("-");
    if (word === "errexit" || word === "pipefail") changed[word] = !words[at - 1]?.startsWith("+");
  }
  return changed;
}

export function isShell(program: string): boolean {
  return /(^|\/)(ba|da|z)?sh$/.test(program);
}

/** The shell that a workflow's `shell` names. PowerShell and the like keep a program's status through a pipe. */
export function workflowShell(given: string): Shell {
  if (given === "" || given === "sh") return { errexit: true, pipefail: false };
  const words = given.split(/\s+/);
  return words.length > 1 && words.some(isShell) ? withOptions(PLAIN_SHELL, words) : STRICT_SHELL;
}
