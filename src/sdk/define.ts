// Its own bundle: a plugin that does not import `z` is given this, and is spared loading zod.
export { definePlugin } from "./plugin.js";
export { defineTool } from "./tool.js";
export { defineValidator } from "./validator.js";
