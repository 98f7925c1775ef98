import engine from "./engine.js";

export const Steergate = engine.opencode;
