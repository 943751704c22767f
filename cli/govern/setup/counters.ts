import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { locator } from "../../core/json/locate.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { Configured } from "./config.ts";
import { millisecondsIn } from "./shape.ts";

/** One member of `history`. */
export interface Counter {
  readonly name: string;
  readonly tools: readonly string[];
  /** A pointer into the facts. Without it, each call adds 1. */
  readonly sum: string | undefined;
  readonly isShared: boolean;
  /** Undefined if the window is the session. */
  readonly windowMs: number | undefined;
  /** False only if its `when` is known to be false. */
  mayCount(facts: JsonObject): boolean;
}

export async function readCounters(
  { history, source }: Configured,
  definitionOf: (tool: string) => JsonObject | undefined,
): Promise<Result<Counter[]>> {
  const counters: Counter[] = [];
  for (const [name, { tools, sum, when, per, window }] of history ?? []) {
    const mayCount =
      when === undefined ? () => true : (await import("./when.ts")).compileWhen(when, tools.map(definitionOf));
    if (typeof mayCount !== "function") {
      const { message, hint, part } = mayCount;
      const location = locator(source)(`/history/${name}/when`, part);
      return refuse("GOVERN-CONFIG", EXIT.failed, `in the \`when\` of ${quote(name)}, ${message}`, { hint, location });
    }
    counters.push({ name, tools, sum, isShared: per === "all", windowMs: millisecondsIn(window), mayCount });
  }
  return ok(counters);
}
