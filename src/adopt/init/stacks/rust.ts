import type { Command, Stack } from "./stack.js";

export const rust: Stack = {
  name: "rust",
  manifests: ["Cargo.toml"],
  async detect(project) {
    const scope = `--workspace${project.first("Cargo.lock") ? " --locked" : ""}`;
    const formats = project.first("rustfmt.toml", ".rustfmt.toml") !== undefined;
    const format: Command[] = formats ? [{ name: "format", command: "cargo fmt --all --check" }] : [];
    return {
      tool: "cargo",
      // GitHub's runners have rustup, which obeys rust-toolchain.toml.
      steps: [{ run: `rustup component add clippy${formats ? " rustfmt" : ""}` }],
      commands: [
        ...format,
        {
          name: "clippy",
          command: `cargo clippy ${scope} --message-format short`,
          format: "text",
          findings: "added-lines",
        },
        { name: "test", command: `cargo test ${scope}` },
      ],
    };
  },
};
