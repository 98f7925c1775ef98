import sdk from "./sdk.js";

export const { definePlugin, defineTool, defineValidator, z } = sdk;
