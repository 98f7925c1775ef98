import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import ciIntegrity from "../../../validators/integration/ci-integrity.js";

const RSPEC = { run: "rspec" };
const tree = (image, jobs = {}) => ({
  "app.gemspec": 's.required_ruby_version = ">= 3.1"',
  ".github/workflows/ci.yml": JSON.stringify({
    on: "pull_request",
    jobs: { test: { strategy: { matrix: { image: ["ruby:3.3", ...image] } }, steps: [RSPEC] }, ...jobs },
  }),
});
const apart = (version) => ({
  other: { steps: [{ uses: "ruby/setup-ruby@v1", with: { "ruby-version": version } }, RSPEC] },
});
const row = (name, image, jobs, ...findings) => ({ name, before: tree([image]), after: tree([], jobs), findings });
const BLOCKS = { rule: "matrix-narrowed", level: undefined };

testValidator(test, ciIntegrity, [
  row("an image below the minimum", "library/ruby:2.7-slim", {}, { ...BLOCKS, level: "warn" }),
  row("a supported image", "library/ruby:3.1", {}, BLOCKS),
  row("another program's image", "redis:2.7", {}, BLOCKS),
  row("an image gives way to a job", "acme/jruby:latest", apart("jruby")),
  row("an image gives way to a job for another", "acme/jruby:latest", apart("3.3"), BLOCKS),
]);
