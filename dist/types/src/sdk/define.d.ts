export { definePlugin } from "./plugin.js";
export { defineTool } from "./tool.js";
export { defineValidator } from "./validator.js";
