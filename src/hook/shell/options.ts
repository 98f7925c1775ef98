import type { Argument } from "./words.js";

export interface Options {
  /** Each option with its value, in order. A cluster such as `-rf` is taken apart. */
  options: { name: string; value?: Argument }[];
  operands: Argument[];
  has(...names: string[]): boolean;
  values(...names: string[]): Argument[];
}

export interface Grammar {
  /** The options that take a value, separated by spaces. */
  valued?: string;
  /** Short options whose value, if any, is attached: `sed -i.bak`. */
  attached?: string;
  /** All after the first operand belongs to another command. */
  stopAtOperand?: boolean;
}

/** Reads arguments as getopt does, so that an option's value is never taken for an option. */
export function readOptions(
  args: readonly Argument[],
  { valued = "", attached = "", stopAtOperand }: Grammar = {},
): Options {
  const takesValue = valued.split(" ");
  const options: Options["options"] = [];
  let operands: Argument[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as Argument;
    const { text } = arg;
    const isOption = text.length > 1 && text.startsWith("-");
    if (text === "--" || (stopAtOperand && !isOption)) {
      operands = operands.concat(args.slice(isOption ? index + 1 : index));
      break;
    }
    if (!isOption) operands.push(arg);
    else if (text.startsWith("--")) {
      const [name = ""] = text.split("=", 1);
      if (name !== text) options.push({ name, value: { ...arg, text: text.slice(name.length + 1) } });
      else options.push({ name, value: takesValue.includes(name) ? args[++index] : undefined });
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text[at]}`;
        if (!takesValue.includes(name) && !attached.includes(name)) {
          options.push({ name });
          continue;
        }
        const rest = text.slice(at + 1);
        options.push({
          name,
          value: rest === "" && takesValue.includes(name) ? args[++index] : { ...arg, text: rest },
        });
        break;
      }
    }
  }
  const named = (names: string[]): Options["options"] => options.filter(({ name }) => names.includes(name));
  return {
    options,
    operands,
    has: (...names) => named(names).length > 0,
    values: (...names) => named(names).flatMap(({ value }) => value ?? []),
  };
}
