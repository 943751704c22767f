import { ok, type Result } from "../../core/diagnostic/result.ts";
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

export async function readCounters(config: Configured): Promise<Result<Counter[]>> {
  const counters: Counter[] = [];
  for (const [name, { tools, sum, per, window }] of config.history ?? []) {
    counters.push({
      name,
      tools,
      sum,
      isShared: per === "all",
      windowMs: millisecondsIn(window),
      mayCount: () => true,
    });
  }
  return ok(counters);
}
