import type { Stack } from "./stack.js";

export const go: Stack = {
  name: "go",
  manifests: ["go.mod"],
  detect: async (project) => ({
    tool: "go",
    // `go.mod` names the oldest version that works, which may be years old.
    steps: [
      {
        uses: "actions/setup-go",
        with: { "go-version": "stable", cache: Boolean(project.first("go.sum")) && project.folder === "" },
      },
    ],
    commands: [
      {
        name: "format",
        command: "gofmt -d {files}",
        format: "diff",
        findings: "added-lines",
        paths: ["**/*.go", "!**/{testdata,vendor}/**"],
      },
      { name: "vet", command: "go vet ./...", format: "text", findings: "new" },
      { name: "test", command: "go test ./..." },
    ],
  }),
};
