import { readFileSync } from "node:fs";
import fastGlob from "fast-glob";
import { tempFolder } from "../support/environment.js";
import { writeFiles } from "../support/repo.js";

/** act has no network to download GitHub's own actions. Each script does what the workflows rely on, with `$STORE` for GitHub. */
const SCRIPTS = {
  "actions/setup-node": "node --version",
  "actions/cache/restore": "echo Nothing is cached.",
  "actions/cache/save": "echo Nothing is kept.",
  "actions/upload-artifact": 'mkdir "$STORE/${{ inputs.name }}" && cp "${{ inputs.path }}" "$STORE/${{ inputs.name }}"',
  // One match lands in the folder itself, and several in a subfolder each.
  "actions/download-artifact": `mkdir -p "\${{ inputs.path }}"; shopt -s nullglob; found=("$STORE"/\${{ inputs.pattern }})
    case \${#found[@]} in 0) ;; 1) cp -r "$found"/. "\${{ inputs.path }}";; *) cp -r "\${found[@]}" "\${{ inputs.path }}";; esac`,
};

/** The arguments that make act use them, at whichever refs the checkout's workflows name. */
export function standIns(workspace: string, artifacts: string) {
  const workflows = fastGlob.sync(".github/workflows/*", { cwd: workspace, absolute: true });
  const text = workflows.map((path) => readFileSync(path, "utf8")).join("\n");
  const env = { STORE: artifacts };
  const root = tempFolder("actions");
  return Object.entries(SCRIPTS).flatMap(([name, run]) => {
    const [, ref] = new RegExp(`${name}@(\\S+)`).exec(text) ?? [];
    const repository = name.split("/", 2).join("/");
    const inputs = { name: {}, path: {}, pattern: {} };
    const action = JSON.stringify({ name, inputs, runs: { using: "composite", steps: [{ shell: "bash", env, run }] } });
    writeFiles(root, { [`${name}/action.yml`]: action });
    return ref ? ["--local-repository", `${repository}@${ref}=${root}/${repository}`] : [];
  });
}
