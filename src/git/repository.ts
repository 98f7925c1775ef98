import { realpathSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { GateError } from "../model/errors.js";
import { GitError, type GitPlace, type GitSettings, gitEnvironment, runGit, withSettings } from "./command.js";
import { type GitObject, ObjectReader } from "./objects.js";

export interface RepositoryLayout {
  /** The worktree's top folder; for a bare repository, the git directory. */
  root: string;
  gitDir: string;
  /** Shared by all linked worktrees. */
  commonDir: string;
  bare: boolean;
  /** The folder that was opened, from the root: "" or "packages/web/". */
  prefix: string;
}

/** An open repository. Close it to end its reader. */
export class Repository {
  #env: GitPlace["env"];
  #reader?: ObjectReader;

  private constructor(
    readonly layout: RepositoryLayout,
    env: GitPlace["env"],
    reader?: ObjectReader,
  ) {
    this.#env = env;
    this.#reader = reader;
  }

  /** With `willRead`, the reader starts at once, while git is asked where things are. */
  static async open(folder: string, processEnv: NodeJS.ProcessEnv, { willRead = false } = {}): Promise<Repository> {
    const cwd = resolve(folder);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw notARepository(cwd, "there is no such folder");
    const env = gitEnvironment(processEnv);
    const questions = ["--git-dir", "--git-common-dir", "--is-inside-work-tree", "--show-prefix", "--show-cdup"];
    const asked = runGit(["rev-parse", "--path-format=absolute", ...questions], { cwd, env });
    const reader = willRead ? new ObjectReader({ cwd, env }) : undefined;
    const output = await asked.catch((error) => {
      reader?.close();
      throw error instanceof GitError ? notARepository(cwd, error.stderr) : error;
    });
    const [gitDir = "", commonDir = "", inside, prefix = "", up = ""] = output.toString().split("\n");
    const bare = inside !== "true";
    const root = bare ? gitDir : resolve(realpathSync(cwd), up);
    return new Repository({ root, gitDir, commonDir, bare, prefix }, env, reader);
  }

  get place(): GitPlace {
    return { cwd: this.layout.root, env: this.#env };
  }

  /** Where no index, `.gitattributes` or `.gitmodules` of the checkout can colour what git reports. */
  get objectsOnly(): GitPlace {
    const { gitDir } = this.layout;
    return { cwd: gitDir, env: { ...this.#env, GIT_DIR: gitDir, GIT_INDEX_FILE: join(gitDir, "steergate-no-index") } };
  }

  git(args: readonly string[], options: { input?: string | Buffer; env?: GitPlace["env"] } = {}): Promise<Buffer> {
    return runGit(args, { cwd: this.layout.root, env: { ...this.#env, ...options.env } }, options.input);
  }

  /** By id, revision or `revision:path`. */
  read(name: string): Promise<GitObject | undefined> {
    this.#reader ??= new ObjectReader(this.place);
    return this.#reader.read(name);
  }

  /** A branch wins over a tag of the same name, since anyone who can push a tag could shadow the base with it. */
  async commit(revision: string): Promise<string | undefined> {
    // Git ends its whole session over an upstream or a reflog entry that is not there, so these get a process of their own.
    if (revision.includes("@{")) {
      const asked = this.git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
      return asked.then(
        (output) => output.toString().trim(),
        () => undefined,
      );
    }
    const names = /^([0-9a-f]{40,64}|HEAD(?![\w-]).*|refs\/.*)$/.test(revision)
      ? [revision]
      : [`refs/remotes/${revision}`, `refs/heads/${revision}`, revision];
    const found = await Promise.all(names.map((name) => this.read(`${name}^{commit}`)));
    return found.find((object) => object !== undefined)?.id;
  }

  /** From the commit itself, which names them even where a shallow clone lacks them. */
  async parents(commit: string): Promise<string[]> {
    const [header = ""] = (await this.read(commit))?.bytes.toString().split("\n\n") ?? [];
    return header.match(/(?<=^parent )\w+/gm) ?? [];
  }

  /** Sends new objects to another folder from now on, so that the user's repository stays as it is. */
  writeObjectsTo(folder: string): void {
    const { GIT_OBJECT_DIRECTORY = join(this.layout.commonDir, "objects"), GIT_ALTERNATE_OBJECT_DIRECTORIES } =
      this.#env;
    const alternates = [JSON.stringify(GIT_OBJECT_DIRECTORY), GIT_ALTERNATE_OBJECT_DIRECTORIES].filter(Boolean);
    this.#env = {
      ...this.#env,
      GIT_OBJECT_DIRECTORY: folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.join(delimiter),
    };
    this.close();
  }

  /** For every later git process. */
  configure(settings: GitSettings): void {
    this.#env = withSettings(this.#env, settings);
    this.close();
  }

  /** Ends the reader. A later read starts another, which sees whatever has been fetched since. */
  close(): void {
    this.#reader?.close();
    this.#reader = undefined;
  }
}

function notARepository(folder: string, cause: string): GateError {
  return new GateError(
    "not-a-repository",
    `${folder} is not a git repository that can be read (${cause}).`,
    "Run inside a clone or name one with -C. In a workflow, put actions/checkout before this step.",
  );
}
