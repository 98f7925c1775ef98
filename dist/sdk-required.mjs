import { createRequire } from "node:module";

const sdk = createRequire(import.meta.url)("./sdk.js");
export const { definePlugin, defineTool, defineValidator, z } = sdk;
