import { Repository } from "../git/repository.js";
import { Scratch } from "../process/scratch.js";

/** Unlike the gate, this needs no base and no commit. */
export async function withClone<Value>(
  directory: string,
  env: NodeJS.ProcessEnv,
  use: (repository: Repository, scratch: Scratch) => Promise<Value>,
): Promise<Value> {
  const repository = await Repository.open(directory, env);
  const scratch = new Scratch();
  try {
    return await use(repository, scratch);
  } finally {
    repository.close();
    scratch.remove();
  }
}
