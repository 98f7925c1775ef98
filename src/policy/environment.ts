import { documentOf } from "./document.js";
import type { Home } from "./home.js";
import { type Layer, readLayer } from "./layer.js";

/** The only variables that are policy, and the key that each one sets. */
export const POLICY_VARIABLES = {
  STEERGATE_PRESET: "preset",
  STEERGATE_MAX_VALIDATION_ATTEMPTS: "automation.maxValidationAttempts",
  STEERGATE_MAX_STALLED_ATTEMPTS: "automation.maxStalledAttempts",
};

/** A blank variable is an unset one, as workflows cannot leave one out. */
export function environmentLayers(env: NodeJS.ProcessEnv, home: Home): Promise<Layer[]> {
  const layers = Object.entries(POLICY_VARIABLES).flatMap(([name, path]) => {
    const value = env[name]?.trim();
    if (!value) return [];
    const data = path.split(".").reduceRight<unknown>((inner, key) => ({ [key]: inner }), value);
    return readLayer("environment", home, documentOf(data, { file: `$${name}` }));
  });
  return Promise.all(layers);
}
