import { flag } from "../operations/field.ts";
import type { Command } from "./command.ts";

const watchField = flag({ argv: "--watch", help: "Run again whenever one of the project's files changes" });

export function watchable(command: Command): Command {
  return {
    ...command,
    input: { ...command.input, watch: watchField },
    async execute(input, invocation) {
      if (!input.watch) return command.execute(input, invocation);
      const { watch } = await import("./watch.ts");
      return watch(() => command.execute(input, invocation), invocation, input);
    },
  };
}
