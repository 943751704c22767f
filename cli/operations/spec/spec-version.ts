import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { unknownVersion } from "../../core/pack/dialect.ts";
import { isSpecVersion, NEWEST_VERSION, type SpecVersion } from "../../core/pack/versions.ts";
import { type Field, text } from "../field.ts";

export function specVersionField(help: string, argv = "--spec-version <version>"): Field<string | undefined> {
  return text({ argv, tool: "spec_version", help }, "omitted");
}

export function knownVersion(version: string = NEWEST_VERSION): Result<SpecVersion> {
  if (isSpecVersion(version)) return ok(version);
  const { message, hint } = unknownVersion(version);
  return refuse("CAPABILITY-SPEC-VERSION", EXIT.unsupported, message, { hint });
}
