import type { Notice } from "../model/report.js";
import { type Home, OWN_FOLDER, placeIn } from "./home.js";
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

/** For a repository with no policy file: the files that someone may have meant as one. */
export async function misplacedPolicies(home: Home): Promise<Notice[]> {
  const contents = await Promise.all(GUESSES.map((path) => home.source.read(path)));
  const message = `This file is not read. The policy belongs in ${OWN_FOLDER}/policy.yml.`;
  return GUESSES.filter((_, index) => contents[index]).map((path) =>
    noticeAt(placeIn(home, path), "misplaced-policy", message),
  );
}
