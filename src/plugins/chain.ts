import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../model/errors.js";
import type { MiddlewareInput, MiddlewareOutput, MiddlewarePoint } from "../sdk/middleware.js";
import type { DefinedPlugin } from "./contributions.js";
import { type PluginHost, reaches } from "./host.js";
import { POINTS, type PointRules } from "./points.js";
import type { RunningPlugin } from "./running-plugin.js";

type Step<Point extends MiddlewarePoint> = (input: MiddlewareInput<Point>) => Promise<MiddlewareOutput<Point>>;

/** The first plugin is the outermost, so it has both the first and the last word. */
export function chainOf(plugins: readonly DefinedPlugin[]): PluginHost["through"] {
  return async (point, input, core, options = {}) => {
    const chain = plugins
      .filter((plugin) => point in plugin.manifest.middleware && reaches(plugin, options))
      .reduceRight((rest, { running }) => wrap(running, point, rest, options.signal), core);
    if (point !== "permission.ask") return chain(input);
    return chain(input).catch(() => false as MiddlewareOutput<typeof point>);
  };
}

function wrap<Point extends MiddlewarePoint>(
  running: RunningPlugin,
  point: Point,
  rest: Step<Point>,
  signal: AbortSignal | undefined,
): Step<Point> {
  const rules: PointRules<Point> = POINTS[point];
  const what = `middleware ${point}`;
  const { redact } = running.surroundings;
  return async (input) => {
    let handedOn: { input: MiddlewareInput<Point>; output: Promise<MiddlewareOutput<Point>> } | undefined;
    let badContext: string | undefined;
    const next = (passed: unknown): Promise<MiddlewareOutput<Point>> => {
      try {
        const changed = { ...input, ...rules.changes({ ...input, ...Object(passed) }, redact) };
        handedOn = { input: changed, output: rest(changed) };
        return handedOn.output;
      } catch (thrown) {
        badContext = `Bad context for next. ${messageOf(thrown)}`;
        throw new Error(badContext);
      }
    };
    const checkedOutput = (returned: unknown): MiddlewareOutput<Point> => {
      try {
        return rules.output(returned, redact);
      } catch (thrown) {
        throw running.fault(what, `Bad reply. ${messageOf(thrown)}`);
      }
    };

    let output: MiddlewareOutput<Point> | undefined;
    try {
      const returned = await running.call("middleware", { point, input }, { what, offers: { next }, signal });
      if (badContext) throw running.fault(what, badContext);
      if (returned !== undefined) output = checkedOutput(returned);
    } catch (thrown) {
      signal?.throwIfAborted();
      await handedOn?.output;
      if (rules.strict) throw thrown;
      return handedOn && isDeepStrictEqual(handedOn.input, input) ? handedOn.output : rest(input);
    }
    // A failure further in stands even if the middleware caught it: what could not be checked does not pass.
    const inner = await handedOn?.output;
    return output ?? (handedOn ? (inner as MiddlewareOutput<Point>) : rest(input));
  };
}
