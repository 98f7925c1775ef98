import * as z from "zod/mini";
import { count, defineValidator } from "../../src/sdk/builtin.js";

export default defineValidator({
  id: "boundary:no-empty-changes",
  description: "The change touches at least one file",
  options: z.strictObject({}),
  run({ change: { files } }) {
    return files.length > 0
      ? { passed: true, summary: `${count(files.length, "file")} changed.` }
      : {
          passed: false,
          summary: "The change is empty: no file differs from the base. Do the work that the task asks for.",
        };
  },
});
