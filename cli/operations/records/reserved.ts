import { EXIT, type Failure, refuse } from "../../diagnostic/result.ts";
import { list, text } from "../field.ts";
import { defineOperation } from "../operation.ts";

export function unsupported(name: string): Failure {
  const message = `${name} is not supported: this runtime neither signs nor timestamps records`;
  const hint = "keep the output of `jpack audit checkpoint` where the trail's writers cannot change it";
  return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, message, { hint });
}

/** The Go runtime's commands for signing and timestamping. A script that calls one learns why it cannot work. */
const RESERVED = ["audit key generate", "audit key rotate", "audit stamp"];

/** The reserved command that these words begin with, if any. */
export function reservedCommand(words: readonly string[]): string | undefined {
  return RESERVED.find((name) => name.split(" ").every((word, index) => word === words[index]));
}

const help = "Not supported";

/** The Go runtime's commands for signing and timestamping. A script that calls one learns why it cannot work. */
export const operation = defineOperation({
  summary: "Not supported.",
  example: "jpack audit checkpoint",
  input: {
    files: list({ argv: "[...files]", help }),
    trail: text({ argv: "--trail <file>", help }),
    config: text({ argv: "--config <file>", help }),
  },
  run: (_, { command }) => unsupported(`\`${command}\``),
});
