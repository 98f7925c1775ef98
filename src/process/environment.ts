/** Inputs, the runner's own tokens, GitHub tokens, and the files through which a step changes later ones. */
const WITHHELD =
  /^(INPUT_|STATE_|ACTIONS_(RUNTIME|ID_TOKEN|CACHE|RESULTS)_|(GITHUB|GITEA|GH|GH_ENTERPRISE|GITHUB_ENTERPRISE|STEER|STEERGATE\w*)_TOKEN$|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$)/i;

/** Set inside a git hook, where they would point every git command at the wrong index or repository. */
const GIT_LOCATION = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX)$/;

/** The environment for children. A variable that holds one of the gate's tokens is left out, whatever its name. */
export function childEnvironment(env: NodeJS.ProcessEnv, tokens: readonly string[] = []): Record<string, string> {
  const holdsToken = (value: string): boolean =>
    tokens.some((token) => (token.length < 8 ? token !== "" && value === token : value.includes(token)));
  return Object.fromEntries(
    Object.entries(env).filter((variable): variable is [string, string] => {
      const [name, value] = variable;
      return value !== undefined && !WITHHELD.test(name) && !GIT_LOCATION.test(name) && !holdsToken(value);
    }),
  );
}
