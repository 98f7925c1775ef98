import type { Tool } from "../tool.js";
import { biome } from "./biome.js";
import { cargo, nextest } from "./cargo.js";
import { eslint, eslintIgnore } from "./eslint.js";
import { golangci } from "./golangci.js";
import { gradle } from "./gradle.js";
import { jest, nyc, vitest } from "./js-tests.js";
import { maven } from "./maven.js";
import { coverage, mypy, pytest } from "./python.js";
import { ruff } from "./ruff.js";
import { typescript } from "./typescript.js";

export const TOOLS: readonly Tool[] = [
  typescript,
  eslint,
  eslintIgnore,
  biome,
  jest,
  vitest,
  nyc,
  pytest,
  coverage,
  mypy,
  ruff,
  golangci,
  cargo,
  nextest,
  maven,
  gradle,
];
