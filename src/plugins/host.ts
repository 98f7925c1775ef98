import type { Problem } from "../model/errors.js";
import type { PluginEvent } from "../model/report.js";
import type { MiddlewareInput, MiddlewareOutput, MiddlewarePoint } from "../sdk/middleware.js";
import type { Validator } from "../sdk/validator.js";

export interface PluginValidator {
  /** Runs in the plugin's worker, which checks its options itself. */
  validator: Validator;
  plugin: string;
  managed: boolean;
}

/** The loaded plugins of one gate. */
export interface PluginHost {
  /** By id. An org's or machine's definition comes before the repository's. */
  readonly validators: ReadonlyMap<string, readonly PluginValidator[]>;
  /** Plugins that could not be loaded. What they would have checked is unknown, so each is an error of the run. */
  readonly failures: readonly Problem[];
  readonly events: readonly PluginEvent[];
  /** Passes `input` through the point's middleware, with `core` at the end. A managed step sees only managed plugins. */
  through<Point extends MiddlewarePoint>(
    point: Point,
    input: MiddlewareInput<Point>,
    core: (input: MiddlewareInput<Point>) => Promise<MiddlewareOutput<Point>>,
    options?: { managed?: boolean; signal?: AbortSignal },
  ): Promise<MiddlewareOutput<Point>>;
  /** A plugin's `expect` form, by the name before its colon. */
  expectForm(name: string, options: { managed: boolean }): ExpectForm | undefined;
  dispose(): Promise<void>;
}

export type ExpectForm = (
  output: { stdout: string; stderr: string; exitCode: number },
  argument: string,
) => Promise<{ passed: boolean; summary?: string }>;

export const NO_PLUGINS: PluginHost = {
  validators: new Map(),
  failures: [],
  events: [],
  through: (_point, input, core) => core(input),
  expectForm: () => undefined,
  dispose: async () => {},
};
