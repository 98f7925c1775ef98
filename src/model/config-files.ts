/** Wider than the names that the tools list, so that a change without any need not load them. */
export const MAY_BE_CONFIG =
  /(^|\/)(([tj]sconfig|eslint\.config|\.eslint|biome\.|jest[.-]|vite(st)?[.-]|\.nycrc|\.c8rc|\.?pytest\.|\.?mypy\.ini|\.?ruff\.toml|\.golangci\.|build\.gradle)[^/]*|package\.json|pyproject\.toml|setup\.cfg|tox\.ini|\.coveragerc|Cargo\.toml|nextest\.toml|pom\.xml|\.mvn\/maven\.config|(GNUm|M|m)akefile)$/;
