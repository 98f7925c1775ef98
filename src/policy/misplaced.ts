import type { Notice } from "../model/report.js";
import { policyError } from "./errors.js";
import { type Home, OWN_FOLDER, pathIn, placeIn } from "./home.js";
import { noticeAt } from "./layer.js";

const GUESSES = [
  ".steergate.yml",
  ".steergate.yaml",
  "steergate.yml",
  ".github/steergate.yml",
  ...["config.yml", "config.yaml", "managed.yml", "Policy.yml", "policy.YML", "policy.yml.txt"].map(
    (name) => `${OWN_FOLDER}/${name}`,
  ),
];
const LOCK_GUESSES = ["Managed.yml", "MANAGED.yml", "managed.YML", "managed.yml.txt", `${OWN_FOLDER}/managed.yml`];

/** For a repository with no policy file: the files that someone may have meant as one. */
export async function misplacedPolicies(home: Home): Promise<Notice[]> {
  const contents = await Promise.all(GUESSES.map((path) => home.source.read(path)));
  const message = `This file is not read. The policy belongs in ${OWN_FOLDER}/policy.yml.`;
  return GUESSES.filter((_, index) => contents[index]).map((path) =>
    noticeAt(placeIn(home, path), "misplaced-policy", message),
  );
}

/** For an org with no managed file. Going on would leave every repository without the locks that it meant to set. */
export async function refuseMisplacedLocks(home: Home): Promise<void> {
  for (const path of LOCK_GUESSES.map((name) => pathIn(home, name))) {
    if ((await home.source.read(path)) === undefined) continue;
    const fix = "Name it managed.yml, at the top of the org policy.";
    throw policyError(placeIn(home, path), "This file is not read, so it would lock nothing.", fix);
  }
}
