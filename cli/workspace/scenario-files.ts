import { ok, type Result } from "../core/diagnostic/result.ts";
import type { Files } from "../host/files.ts";

/** A scenario of the governor. Its name need not be a pack's. */
export function isScenario(name: string): boolean {
  return /^[^./][^/]*\.calls\.jsonl$/.test(name);
}

/** They are in matrices/ whether or not the project has a configuration. */
export function scenarioPaths(folder: Files): Result<string[]> {
  if (!folder.exists("matrices")) return ok([]);
  const names = folder.list("matrices");
  return names.ok ? ok(names.value.filter(isScenario).map((name) => `matrices/${name}`)) : names;
}
