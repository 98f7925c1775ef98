// Every start loads this file, so it imports nothing until it knows what was asked for.

export async function cli(args: string[]): Promise<void> {
  const [command, host = "-", event = "-"] = args;
  const isHookEvent = command === "hook" && !/^(-|(un)?install$)/.test(host) && !event.startsWith("-");
  if (isHookEvent) return (await import("./hook/main.js")).runHook(host, event, args.slice(3));
  return (await import("./cli/main.js")).runCli(args);
}

export async function action(): Promise<void> {
  return (await import("./action/main.js")).runAction();
}

export async function parser(): Promise<void> {
  return (await import("./syntax/second-thread.js")).serveParsing();
}

export async function opencode(input: unknown): Promise<unknown> {
  return (await import("./hook/opencode.js")).opencodePlugin(input);
}
