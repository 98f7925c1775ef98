import type { Command } from "commander";
import { playDemo } from "../../demo/play.js";
import { ISSUE } from "../../demo/script.js";
import { EXIT_CODES } from "../../model/report.js";
import { Scratch } from "../../process/scratch.js";
import { plain } from "../../render/safe-text.js";
import { painter, renderText } from "../../render/text.js";
import { wantsColor } from "../terminal.js";

export function register(program: Command): void {
  program.command("demo").description("watch the gate steer a scripted agent, with no token or network").action(demo);
}

async function demo(): Promise<void> {
  const color = wantsColor(process.stdout);
  const paint = painter(color);
  const comment = (title: string, body: string): void => {
    // The hidden first line is the gate's own record, which GitHub does not show either.
    const shown = plain(body.replace(/^<!--.*-->\n*/, "").trimEnd());
    console.log(`${paint("bold", title)}\n${shown.replace(/^/gm, paint("dim", "│ "))}\n`);
  };
  console.log(`An agent is given the issue "${ISSUE.title}", labelled ${ISSUE.labels.join(", ")}.`);
  console.log(
    "Its pushes are scripted and GitHub is simulated. The repository, the tests, the reports and the comments are real.\n",
  );

  const scratch = new Scratch();
  let pushes = 0;
  let status = "";
  for await (const attempt of playDemo(scratch.folder("demo"), process.env)) {
    console.log(`${paint("cyan", paint("bold", `━━ Push ${++pushes}`))}  ${attempt.story}\n`);
    console.log(renderText(attempt.report, { color }));
    for (const steer of attempt.steers) comment("The gate sends the agent back:", steer);
    status = attempt.status ?? "";
    process.exitCode = EXIT_CODES[attempt.report.verdict];
  }
  comment("What a reviewer finds on the pull request:", status);
  scratch.remove();
}
