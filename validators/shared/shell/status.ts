import { type AndOr, type If, type Pipeline, parse, type Command as Simple, type SyntaxNode } from "unbash";
import { assignmentIn } from "./assignments.js";
import type { Command } from "./commands.js";
import { isShell, PLAIN_SHELL, type Shell, withOptions } from "./shells.js";

/** The commands whose failure a status or a variable would show. Nesting spares copying. */
type Failures = Command | readonly Failures[];

interface Place {
  /** What decides whether this part runs. Undefined where it always does. */
  conditions?: Failures;
  /** Its status is being tested, so `-e` does not apply. */
  tested?: boolean;
  /** It runs in answer to a failure, which an unknown program may pass on. */
  handles?: boolean;
}

const SUCCEEDS = /^(\/(usr\/)?bin\/)?(true|:|echo|printf|cat|tail|ls|pwd|sleep|rm|mkdir|set|break|continue)$/;
const DECLARES = /^(|local|export|declare|readonly)$/;
/** These ignore what the output says. Any other reader, such as a test reporter, may fail on it. */
const FILTER = /^(true|:|tee|cat|head|tail|sed|sort|uniq|wc|tr|cut|ts|e?grep(?!.* -\w*q))( |$)/;
const OUTSIDE_CI = /^\s*\[\[? -z "?\$\{?(CI|GITHUB_ACTIONS)(:?-)?\}?"? \]\]?[\s;]*$/;

/** Follows each command's exit status through a script, to see whether it can reach the script's own. */
export class StatusTracer {
  readonly #commands: Command[] = [];
  /** `?` and `PIPESTATUS` are among them. */
  readonly #variables = new Map<string, Failures>();
  readonly #functions = new Set<string>();
  #exported: Readonly<Record<string, string>> = {};
  #exits: Failures[] = [];
  #earlier: Failures = [];
  #trapped = false;

  constructor(
    readonly script: string,
    private shell: Shell,
    readonly surroundings: string,
  ) {}

  commands(): Command[] {
    const reached = new Set([this.#subshell(parse(this.script), {})]);
    for (const failures of this.#trapped ? [] : reached) {
      if ("words" in failures) failures.masked = false;
      else for (const inner of failures) reached.add(inner);
    }
    return this.#commands;
  }

  #subshell(node: SyntaxNode, place: Place): Failures {
    const [exits, shell] = [this.#exits, this.shell];
    this.#exits = [];
    const status = [this.#run(node, place), this.#exits];
    [this.#exits, this.shell] = [exits, shell];
    return status;
  }

  #run(node: SyntaxNode, place: Place): Failures {
    const status = this.#statusOf(node, place);
    const stops = /^(Command|Pipeline|Subshell|TestCommand|ArithmeticCommand)$/.test(node.type);
    if (stops && this.shell.errexit && !place.tested) this.#exits.push(status);
    this.#variables.set("?", status);
    if (node.type === "Command") this.#variables.set("PIPESTATUS", status);
    return status;
  }

  #statusOf(node: SyntaxNode, place: Place): Failures {
    switch (node.type) {
      case "Script":
      case "CompoundList": {
        const exit = node.commands.findIndex((statement) => wordsOf(statement)[0] === "exit");
        const reachable = exit === -1 ? node.commands : node.commands.slice(0, exit + 1);
        return reachable.map((statement) => this.#run(statement, place)).at(-1) ?? [];
      }
      case "Statement": {
        if (!node.background) return this.#run(node.command, place);
        const status = this.#subshell(node.command, place);
        if (/\bwait\b/.test(this.script)) this.#exits.push(status);
        return [];
      }
      case "Command":
        return this.#simple(node, place);
      case "Redirected":
        return this.#run(node.command, place);
      case "Subshell":
        return this.#subshell(node.body, place);
      case "AndOr":
        return this.#chain(node, place);
      case "Pipeline":
        return this.#pipeline(node, place);
      case "If":
        return this.#branches(node, place);
      case "While": {
        const clause = this.#run(node.clause, { ...place, tested: true });
        return [clause, this.#run(node.body, under(place, clause))];
      }
      case "Case": {
        const inside = under(place, this.#read(node.word.text));
        return node.items.map((item) => this.#run(item.body, inside));
      }
      case "TestCommand":
      case "ArithmeticCommand":
        return this.#read(this.script.slice(node.pos, node.end));
      case "Function":
        this.#functions.add(node.name.value);
        // Its callers are not followed. One that no line names may still be picked by an argument.
        if (this.script.split(node.name.value, 3).length < 3 && !/\$\{?[@*1]/.test(this.script)) return [];
        this.#exits.push(this.#run(node.body, under(place, [])));
        return [];
      default:
        return "body" in node && typeof node.body === "object" ? this.#run(node.body, place) : [];
    }
  }

  #chain({ commands, operators }: AndOr, place: Place): Failures {
    let status: Failures = [];
    let known: string | undefined;
    for (const [at, command] of commands.entries()) {
      const handles = operators[at - 1] === "||";
      if (known === "exit" || known === (handles ? "true" : "false")) continue;
      const tested = place.tested || at < commands.length - 1;
      const own = this.#run(command, { ...(at === 0 ? place : under(place, status)), tested, handles });
      status = handles ? own : [status, own];
      known = at === 0 ? wordsOf(command)[0]?.replace(/^(:|echo|printf)$/, "true") : undefined;
      this.#variables.set("?", status);
    }
    return status;
  }

  #pipeline({ commands, prefixes }: Pipeline, place: Place): Failures {
    const parts = commands.map((command) => this.#subshell(command, { ...place, tested: true }));
    this.#variables.set("PIPESTATUS", parts);
    if (!place.tested && prefixes.some(({ type }) => type === "Negation")) return [];
    const swallows = !this.shell.pipefail && FILTER.test(wordsOf(commands.at(-1)).join(" "));
    return swallows ? parts.slice(-1) : parts;
  }

  #branches(node: If, place: Place): Failures {
    let inside = place;
    const statuses = [node, ...node.elif].map(({ clause, then }) => {
      inside = under(inside, this.#run(clause, { ...inside, tested: true }));
      const isDead =
        wordsOf(clause.commands[0])[0] === "false" || OUTSIDE_CI.test(this.script.slice(clause.pos, clause.end));
      return isDead ? [] : this.#run(then, inside);
    });
    return [statuses, node.else ? this.#run(node.else, inside) : []];
  }

  #simple(node: Simple, place: Place): Failures {
    const words = wordsOf(node);
    const [name = "", ...args] = words;
    const { conditions = [] } = place;
    const variables = settingsIn(node, words, this.#exported);
    if (name === "export") this.#exported = variables;
    if (DECLARES.test(name)) return this.#assign(node, place);
    const code = isShell(name) ? args[args.findIndex((word) => /^-\w*c$/.test(word)) + 1 || args.length] : undefined;
    if (code !== undefined) {
      const inner = new StatusTracer(code, withOptions(PLAIN_SHELL, args), this.surroundings).commands();
      const failing = inner.filter(({ masked }) => !masked);
      for (const command of inner)
        this.#commands.push(
          Object.assign(command, { masked: true, variables: { ...variables, ...command.variables } }),
        );
      return failing;
    }

    const command = { words, masked: true, variables };
    const read = this.#read(node.args.map(({ text }) => text).join(" "));
    if (name === "exit" || name === "return") {
      // A plain `exit 1` ends a script that has not left earlier, on a success.
      const otherwise = place.conditions ?? (/^\d/.test(`${args[0]}`) ? this.#earlier : []);
      if (args[0] !== "0") this.#exits.push(args.length === 0 ? this.#read("$?") : [read, otherwise]);
      return [];
    }
    this.#commands.push(command);
    this.#earlier = [this.#earlier, command];
    if (name === "set") this.shell = withOptions(this.shell, args);
    if (name === "trap" && /^exit 0 .*(EXIT|ERR|0)/.test(args.join(" "))) this.#trapped = true;
    if (this.#isReadLater(node)) this.#exits.push(read, conditions);
    if (SUCCEEDS.test(name)) return command;
    return [command, read, place.handles || name === "false" || this.#functions.has(name) ? conditions : []];
  }

  /** Its status is that of the commands whose output it takes. */
  #assign(node: Simple, place: Place): Failures {
    const assignments = [...node.prefix, ...node.args].filter((part) => part.type === "Assignment");
    return assignments.map(({ name, value, append, text }) => {
      const kept = place.conditions || append ? [this.#variables.get(name) ?? [], place.conditions ?? []] : [];
      this.#variables.set(name, [kept, this.#read(text.slice(name.length))]);
      const parts = value.type === "Word" ? (value.parts ?? []) : [];
      return parts
        .flatMap((part) => (part.type === "DoubleQuoted" ? [...part.parts] : [part]))
        .map((part) => (part.type === "CommandExpansion" && part.script ? this.#subshell(part.script, place) : []));
    });
  }

  /** Arithmetic names a variable without its `$`. */
  #read(text: string): Failures {
    const names = text.includes("((") ? /(?<=\$\{?)\?|\w+/g : /(?<=\$\{?#?)(\?|\w+)/g;
    return (text.match(names) ?? []).map((name) => this.#variables.get(name) ?? []);
  }

  /** Whether it writes an output, a variable or a file that something else reads. */
  #isReadLater(node: Simple): boolean {
    const [name, line = ""] = wordsOf(node);
    const target = node.redirects
      .filter((to) => to.type === "Redirect")
      .find(({ operator }) => operator.startsWith(">"))?.target?.value;
    if (!/^(echo|printf)$/.test(`${name}`) || !target || /^\d$|^\/dev\/|STEP_SUMMARY/.test(target)) return false;
    if (!/_(OUTPUT|ENV)\b/.test(target)) return this.surroundings.split(target, 3).length > 2;
    return new RegExp(String.raw`(outputs\.|env\.|\$\{?)${/^[\w-]*/.exec(line)?.[0]}\b`).test(this.surroundings);
  }
}

function under(place: Place, condition: Failures): Place {
  return { ...place, conditions: [place.conditions ?? [], condition] };
}

/** The variables that a command is given or exports, over those that it inherits. */
function settingsIn(
  node: Simple,
  words: string[],
  inherited: Readonly<Record<string, string>>,
): Readonly<Record<string, string>> {
  const given = node.prefix.flatMap((part) => (part.type === "Assignment" ? part.text : []));
  const own = [...given, ...(/^(export|(cross-)?env|make)$/.test(words[0] ?? "") ? words : [])].flatMap(assignmentIn);
  return own.length === 0 ? inherited : { ...inherited, ...Object.fromEntries(own) };
}

function wordsOf(node: SyntaxNode | undefined): string[] {
  if (node?.type === "Statement") return wordsOf(node.command);
  if (node?.type !== "Command" || node.name === undefined) return [];
  return [node.name, ...node.args].map((word) => (word.type === "Word" ? word.value : word.text));
}
