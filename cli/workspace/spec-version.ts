import { EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { unknownVersion } from "../core/pack/dialect.ts";
import { isSpecVersion, NEWEST_VERSION, type SpecVersion } from "../core/pack/versions.ts";

export function knownVersion(version: string = NEWEST_VERSION): Result<SpecVersion> {
  if (isSpecVersion(version)) return ok(version);
  const { message, hint } = unknownVersion(version);
  return refuse("CAPABILITY-SPEC-VERSION", EXIT.unsupported, message, { hint });
}
