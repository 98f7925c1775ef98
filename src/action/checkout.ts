import { resolve } from "node:path";
import { withSettings } from "../git/command.js";
import { Origin } from "../git/origin.js";
import { Repository } from "../git/repository.js";
import type { Job } from "./job.js";

export interface Checkout {
  repository: Repository;
  origin: Origin;
}

/** Also asks origin for the branches that the event names, so that the answer is there when it is needed. */
export async function openCheckout(job: Job, folder: string, token: string, env: NodeJS.ProcessEnv): Promise<Checkout> {
  // In a container job the checkout belongs to the runner's user, and git would refuse it.
  const trusting = withSettings(env, [["safe.directory", "*"]]);
  const repository = await Repository.open(resolve(job.workspace, folder), trusting);
  const origin = new Origin(repository, { serverUrl: job.serverUrl, token });
  const { repository: described, pull_request: pull } = job.payload;
  if (described?.default_branch && pull?.base) origin.listAhead([described.default_branch, pull.base.ref]);
  return { repository, origin };
}
