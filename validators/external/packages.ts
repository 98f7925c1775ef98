import * as z from "zod/mini";
import { count, defineValidator, described, pathMatcher, resultOf } from "../../src/sdk/builtin.js";
import { text } from "../shared/documents/options.js";
import { quoter } from "../shared/documents/quote.js";
import { isSample } from "../shared/documents/samples.js";

const address = z.optional(z.url({ protocol: /^https?$/ }));

export default defineValidator({
  id: "external:packages",
  description: "A newly added npm or PyPI dependency exists and is not days old",
  // What npm and pip need to find their own settings.
  env: [
    ...["PATH", "HOME", "USERPROFILE", "APPDATA", "SYSTEMROOT", "XDG_CONFIG_HOME", "PIP_CONFIG_FILE", "PIP_INDEX_URL"],
    ...["NPM_CONFIG_USERCONFIG", "NPM_CONFIG_REGISTRY", "npm_config_registry"],
  ],
  options: z.strictObject({
    npmRegistry: described(
      z.clone(address),
      "The npm registry's address. Default: the one that the runner's npm uses.",
    ),
    pypiIndex: described(
      z.clone(address),
      "The address of a simple Python index. Default: the one that the runner's pip uses.",
    ),
    minAgeDays: described(
      z._default(z.int().check(z.nonnegative()), 14),
      "A package first published more recently goes to review.",
    ),
    ignore: described(z._default(z.array(text), []), "Names that are not looked up, such as `@acme/*`."),
  }),
  async run(context) {
    const { change, options, signal } = context;
    const { addedPackages, ecosystemOf } = await import("../shared/registries/added.js");
    const manifests = change.files.filter(({ path }) => ecosystemOf(path) && !isSample(path));
    const ignored = pathMatcher(options.ignore);
    const added = (await addedPackages(change, manifests)).filter(({ name }) => !ignored(name));
    if (added.length === 0) return { passed: true, summary: "No new npm or PyPI dependency." };

    const [{ registryFinder }, { packageFindings }] = await Promise.all([
      import("../shared/registries/address.js"),
      import("../shared/registries/judge.js"),
    ]);
    const inquiry = {
      registryOf: registryFinder(context),
      minAgeDays: options.minAgeDays,
      signal,
      quote: quoter(context.redact),
    };
    const findings = await packageFindings(added, inquiry);
    return resultOf(findings, {
      clean: `${count(added.length, "new dependency is", "new dependencies are")} in the registry.`,
      found: `${count(findings.length, "new dependency needs", "new dependencies need")} attention.`,
    });
  },
});
