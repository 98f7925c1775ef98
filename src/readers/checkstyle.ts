import { type Diagnostic, levelOf, position, type Reader } from "./reading.js";
import { visitXml } from "./xml.js";

export const readCheckstyle: Reader = (text) => {
  const diagnostics: Diagnostic[] = [];
  let path: string | undefined;
  visitXml(text, ["checkstyle"], {
    open(element, { name, message, line, column, severity, source }) {
      if (element === "file") path = name;
      if (element === "exception") {
        diagnostics.push({ path, message: "Checkstyle could not parse this file.", fatal: true });
      }
      if (element !== "error" || severity === "ignore") return;
      diagnostics.push({
        message: message || "The tool gave no message.",
        path,
        line: position(line),
        column: position(column),
        level: levelOf(severity),
        rule: source || undefined,
      });
    },
    close(element) {
      if (element === "file") path = undefined;
    },
  });
  return { diagnostics };
};
