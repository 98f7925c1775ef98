import { test } from "vitest";
import { testValidator } from "../../../src/testing/index.js";
import configIntegrity from "../../../validators/regression/config-integrity.js";

const tag = (name, ...inner) => `<${name}>${inner.join("")}</${name}>`;
const surefire = (...inner) =>
  tag("build", tag("plugins", tag("plugin", tag("artifactId", "maven-surefire-plugin"), ...inner)));
const config = (...inner) => tag("configuration", ...inner);
const EXCLUDES = tag("excludes", tag("exclude", "**/SlowTest.java"));
const INCLUDES = tag("includes", tag("include", "**/SlowTest.java"));
const GOAL = tag("goals", tag("goal", "test"));
const OWN = tag("execution", tag("id", "default-test"), config(EXCLUDES));
const split = (...inner) => surefire(tag("executions", OWN, tag("execution", tag("id", "slow"), ...inner)));
const TESTS = { "src/test/java/SlowTest.java": "", "src/test/java/FastTest.java": "" };
const row = (name, path, before, after, losses, beside = {}) => ({
  name,
  before: { ...TESTS, ...beside, [path]: tag("project", before) },
  after: { ...TESTS, ...beside, [path]: tag("project", after) },
  findings: Array(losses).fill({ rule: "selection-narrowed", level: undefined }),
});
const run = (name, after, losses) => row(name, "pom.xml", surefire(), after, losses);
const ROOT = { "pom.xml": tag("project", tag("artifactId", "root"), surefire(config(EXCLUDES))) };
const inModule = (name, parent, before, after, losses) => {
  const [old, now] = [before, after].map((text) => tag("parent", tag("artifactId", parent)) + text);
  return row(name, "core/pom.xml", old, now, losses, ROOT);
};
const OTHER = surefire(config(EXCLUDES.replace("Slow", "Fast")));

testValidator(test, configIntegrity, [
  run("a test moves to an execution of its own", split(GOAL, config(INCLUDES)), 0),
  run("that execution has no goal", split(config(INCLUDES)), 1),
  run("that execution has no phase", split(GOAL, tag("phase", "none"), config(INCLUDES)), 1),
  run("that execution is skipped", split(GOAL, config(INCLUDES, tag("skip", "true"))), 2),
  run("that execution leaves it out too", split(GOAL, config(INCLUDES, EXCLUDES)), 1),
  run("the only run includes one test", surefire(config(INCLUDES)), 1),
  inModule("a module repeats its parent's list", "root", "", surefire(config(EXCLUDES)), 0),
  inModule("a module of another parent does so", "other", "", surefire(config(EXCLUDES)), 1),
  inModule("a module has a list of its own", "root", "", OTHER, 1),
  inModule("a module goes back to its parent's list", "root", OTHER, surefire(config(EXCLUDES)), 1),
]);
