import { expect, onTestFinished } from "vitest";
import { GitHubStandIn } from "./server.js";

export { GitHubStandIn, JOB_TOKEN, READ_TOKEN, STEER_TOKEN } from "./server.js";

/** Listens on loopback until the test ends, and fails the test if anything broke GitHub's schemas or limits. */
export async function startGitHub() {
  const hub = await new GitHubStandIn().listen();
  onTestFinished(() => {
    hub.close();
    expect(hub.violations).toEqual([]);
  });
  return hub;
}
