import { ok, type Result } from "../core/diagnostic/result.ts";
import { type Discontinuity, repair, type WritableTrail } from "./append.ts";

export type { Discontinuity };

export function repairTrail(file: WritableTrail, about: object = {}): Result<Discontinuity | undefined> {
  const repaired = repair(file, about);
  return repaired.ok ? ok(repaired.value?.discontinuity) : repaired;
}
