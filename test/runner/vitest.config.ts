import { defineConfig } from "vitest/config";
import main from "../../vitest.config.js";

// Gitea has one port.
export default defineConfig({
  test: { ...main.test, include: ["test/runner/*.test.ts"], exclude: [], fileParallelism: false },
});
