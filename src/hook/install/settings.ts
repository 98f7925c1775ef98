import { isDeepStrictEqual } from "node:util";
import { applyEdits, type JSONPath, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { GateError } from "../../model/errors.js";
import { type Fields, isFields } from "../../model/fields.js";
import { ownCommand } from "../hosts/files.js";
import { textAt } from "../payload.js";
import { type CommandHost, FORMATS } from "./entries.js";

/** A host's settings file, changed in place so that its comments, order and layout stay. */
class Settings {
  constructor(
    public text: string,
    private readonly file: string,
  ) {}

  get root(): Fields {
    const errors: ParseError[] = [];
    const value: unknown = parse(this.text, errors, { allowTrailingComma: true });
    const [error] = errors;
    if (error) {
      const line = this.text.slice(0, error.offset).split("\n").length;
      throw this.refusal(`:${line} is not valid JSON (${printParseErrorCode(error.error)})`);
    }
    if (!isFields(value)) throw this.refusal(" does not hold a JSON object");
    return value;
  }

  get hooks(): Fields {
    const { hooks = {} } = this.root;
    if (!isFields(hooks)) throw this.refusal(': "hooks" is not an object');
    return hooks;
  }

  listAt(event: string): unknown[] {
    const list = this.hooks[event] ?? [];
    if (!Array.isArray(list)) throw this.refusal(`: "hooks.${event}" is not a list`);
    return list;
  }

  /** Undefined removes. */
  set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.text)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    this.text = applyEdits(this.text, modify(this.text, path, value, { formattingOptions }));
  }

  private refusal(what: string): GateError {
    return new GateError(
      "bad-settings",
      `${this.file}${what}.`,
      "Correct it, then run this again. It was left as it is.",
    );
  }
}

/** Makes `wanted` our only entries in a settings file's text. Undefined when nothing else is left in it. */
export function withEntries(
  text: string,
  file: string,
  host: CommandHost,
  wanted: ReadonlyMap<string, Fields>,
): string | undefined {
  const settings = new Settings(text.trim() === "" ? "{}\n" : text, file);
  const isOurs = (hook: unknown): boolean =>
    isFields(hook) && ownCommand(host).test(textAt(hook, "command", "bash") ?? "");
  const { versioned, events } = FORMATS[host];
  if (versioned && wanted.size > 0 && settings.root.version === undefined) settings.set(["version"], 1);
  for (const event of events) {
    const entry = wanted.get(event);
    const list = settings.listAt(event);
    const kept = list.findIndex((item) => isDeepStrictEqual(item, entry));
    for (const [index, item] of [...list.entries()].reverse()) {
      if (index === kept) continue;
      // Someone may have put a hook of their own into our group.
      const group: unknown[] = isFields(item) && Array.isArray(item.hooks) ? item.hooks : [item];
      if (group.length > 0 && group.every(isOurs)) settings.set(["hooks", event, index], undefined);
      else if (group.some(isOurs))
        settings.set(
          ["hooks", event, index, "hooks"],
          group.filter((hook) => !isOurs(hook)),
        );
    }
    if (entry && kept < 0) settings.set(["hooks", event, -1], entry);
    if (list.length > 0 && settings.listAt(event).length === 0) settings.set(["hooks", event], undefined);
  }
  if (wanted.size > 0 || settings.text === text) return settings.text;
  if (Object.keys(settings.hooks).length === 0) settings.set(["hooks"], undefined);
  const isBare =
    Object.keys(settings.root).every((key) => versioned && key === "version") && !/\/[/*]/.test(settings.text);
  return isBare ? undefined : settings.text;
}
