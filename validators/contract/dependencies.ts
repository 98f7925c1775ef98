import { posix } from "node:path";
import * as z from "zod/mini";
import { count, defineValidator, LOCKFILE_MANIFESTS, resultOf } from "../../src/sdk/builtin.js";
import { REQUIREMENTS } from "../shared/dependencies/declared.js";
import { quoter } from "../shared/documents/quote.js";
import { isSample } from "../shared/documents/samples.js";

const MANIFEST_OR_SETTINGS =
  /(^|\/)((package|composer)\.json|(pyproject|Cargo|uv|bunfig|\.cargo\/config)\.toml|go\.mod|Pipfile|Gemfile|pom\.xml|\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|pip\.(conf|ini)|[Nn]u[Gg]et\.[Cc]onfig)$/;

export default defineValidator({
  id: "contract:dependencies",
  description: "Lockfiles stay in step and verified, with no new install script or registry",
  // To ask npm, Yarn or pip for its default registry.
  env: ["PATH", "HOME", "USERPROFILE", "APPDATA", "SYSTEMROOT"],
  options: z.strictObject({}),
  async run(context) {
    const { change, redact } = context;
    const concerns = (path: string): boolean =>
      MANIFEST_OR_SETTINGS.test(path) || REQUIREMENTS.test(path) || LOCKFILE_MANIFESTS.has(posix.basename(path));
    const files = change.files.filter(({ path }) => concerns(path) && !isSample(path));
    if (files.length === 0) return { passed: true, summary: "No manifest or lockfile changed." };
    const { dependencyFindings } = await import("../shared/dependencies/compare.js");
    const findings = await dependencyFindings(context, files, quoter(redact));
    return resultOf(findings, {
      clean: "The dependency changes are in order.",
      found: `${count(findings.length, "dependency change needs", "dependency changes need")} attention.`,
    });
  },
});
