import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** By file, what is replaced with what. */
const EDITS: Record<string, Record<string, string>> = {
  "core/lib/core.js": {
    "import { OidcClient } from './oidc-utils.js';": "",
    "yield OidcClient.": "yield (yield import('./oidc-utils.js')).OidcClient.",
  },
  "github/lib/internal/utils.js": {
    "import * as httpClient from '@actions/http-client';": "",
    "import { fetch } from 'undici';": "",
  },
  "github/lib/utils.js": {
    "import { restEndpointMethods } from '@octokit/plugin-rest-endpoint-methods';": "",
    "import { paginateRest } from '@octokit/plugin-paginate-rest';": "",
    ".plugin(restEndpointMethods, paginateRest)": "",
    // Octokit no longer reads it.
    "agent: Utils.getProxyAgent(baseUrl),": "",
    "Utils.getProxyFetch(baseUrl)":
      "async (...args) => (await import('./internal/whole.js')).getProxyFetch(baseUrl)(...args)",
  },
};

/**
 * GitHub's toolkit loads all of undici as it starts, which takes longer than a small check. In this copy, which ncc
 * finds first, undici loads when it is used, and Octokit has no `rest` and no `paginate`.
 */
export function copyLazyToolkit(build: string): void {
  const copy = join(build, "node_modules/@actions");
  for (const name of ["core", "github"]) cpSync(`node_modules/@actions/${name}`, join(copy, name), { recursive: true });
  cpSync(join(copy, "github/lib/internal/utils.js"), join(copy, "github/lib/internal/whole.js"));
  for (const [file, edits] of Object.entries(EDITS)) {
    let text = readFileSync(join(copy, file), "utf8");
    for (const [before, after] of Object.entries(edits)) {
      if (!text.includes(before)) throw new Error(`@actions/${file} no longer holds: ${before}`);
      text = text.replace(before, after);
    }
    writeFileSync(join(copy, file), text);
  }
}
