import type { Routes } from "./route.js";
import { ACTION_ROUTES } from "./routes/actions.js";
import { CHECK_ROUTES } from "./routes/checks.js";
import { ISSUE_ROUTES } from "./routes/issues.js";
import { PULL_ROUTES } from "./routes/pulls.js";
import { REPOSITORY_ROUTES } from "./routes/repositories.js";
import { SETTINGS_ROUTES } from "./routes/settings.js";

/** Keyed as GitHub's description keys them. After adding one, run generate-spec.ts. */
export const ROUTES: Routes = {
  ...REPOSITORY_ROUTES,
  ...ISSUE_ROUTES,
  ...PULL_ROUTES,
  ...CHECK_ROUTES,
  ...ACTION_ROUTES,
  ...SETTINGS_ROUTES,
};
