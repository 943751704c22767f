import { EXIT, type Failure, type Refusal, refuse } from "../core/diagnostic/result.ts";

export function unsupported(name: string): Failure {
  const message = `${name} is not supported: this runtime neither signs nor timestamps records`;
  const hint = "keep the output of `jpack audit checkpoint` where the trail's writers cannot change it";
  return refuse("CAPABILITY-UNSUPPORTED", EXIT.unsupported, message, { hint });
}

/** The Go runtime's commands for signing and timestamping. A script that calls one learns why it cannot work. */
const RESERVED = ["audit key generate", "audit key rotate", "audit stamp"];

/** The reserved command that these words begin with, if any. */
export function reservedCommand(words: readonly string[]): { name: string; refusal: Refusal } | undefined {
  const name = RESERVED.find((known) => known.split(" ").every((word, index) => word === words[index]));
  return name === undefined ? undefined : { name, refusal: unsupported(`\`${name}\``).refusal };
}
