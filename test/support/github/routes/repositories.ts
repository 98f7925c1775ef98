import { found, Refusal, type Routes } from "../route.js";
import * as shape from "../shapes.js";

const LEGACY_PERMISSIONS = { admin: "admin", maintain: "write", write: "write", triage: "read", read: "read" };

export const REPOSITORY_ROUTES: Routes = {
  "GET /user": {
    serve({ token }) {
      if (shape.isBot(token.login)) throw new Refusal(403, "Resource not accessible by integration");
      return shape.user(token.login);
    },
  },
  "GET /repos/{owner}/{repo}": { serve: ({ repo }) => shape.repository(repo) },
  "GET /repos/{owner}/{repo}/topics": { serve: ({ repo }) => ({ names: repo.topics }) },
  "GET /repos/{owner}/{repo}/properties/values": {
    serve: ({ repo }) => Object.entries(repo.properties).map(([property_name, value]) => ({ property_name, value })),
  },
  "GET /repos/{owner}/{repo}/collaborators/{username}/permission": {
    serve({ repo, params: { username } }) {
      if (username === "Copilot") throw new Refusal(404, "Copilot is not a user");
      const role = repo.roles.get(username);
      return {
        permission: role ? LEGACY_PERMISSIONS[role] : "none",
        role_name: role ?? "",
        user: shape.user(username),
      };
    },
  },
  "GET /repos/{owner}/{repo}/commits/{ref}": {
    scopes: ["contents"],
    serve: ({ repo, params }) =>
      shape.commit(found(repo.pulls.flatMap(({ commits }) => commits).find(({ sha }) => sha === params.ref))),
  },
};
