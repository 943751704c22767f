import { listed, quote } from "../diagnostic/text.ts";
import { describeType, isObject, type Json, member, typeOf } from "../json/value.ts";
import { child, LayerFaults, type Path, subject, type Wording } from "./layer-faults.ts";
import { PROFILES } from "./profile.ts";
import { suggestWord } from "./structure/scalars.ts";
import type { Dialect } from "./structure/shape.ts";
import { isAtLeast, isSpecVersion, NEWEST_VERSION, SPEC_VERSIONS, type SpecVersion } from "./versions.ts";

const VERSION_PATH = child(undefined, "specVersion");
const PROFILE_PATH = child(undefined, "profile");
const DECLARE = `the newest is "specVersion": "${NEWEST_VERSION}"`;

function only(
  code: string,
  path: Path,
  wording: Wording,
  layer: "structural" | "capability" = "structural",
): LayerFaults {
  const faults = new LayerFaults(layer);
  faults.add(code, path, () => wording);
  return faults;
}

function mistyped(wanted: string, value: Json, path: Path, hint?: string): LayerFaults {
  const message = `${subject(path)} must be ${wanted}, not ${describeType(typeOf(value))}`;
  return only("TYPE", path, { message, hint });
}

export function unknownVersion(version: string): Wording {
  const known = `the versions are ${listed(SPEC_VERSIONS)}`;
  return {
    message: `${quote(version)} is not a Core version that jpack knows`,
    hint: version.startsWith("0.4.0") ? `the release tagged v0.4.0 holds Core 0.3.0; ${known}` : known,
  };
}

/** The rule set that a document selects, or the single fault that keeps it from selecting one (Core §§4.1, 11). */
export function negotiate(document: Json, suiteVersion?: SpecVersion): Dialect | LayerFaults {
  if (!isObject(document)) return mistyped("an object", document, undefined);
  const version = member(document, "specVersion");
  if (version === undefined) {
    return only("REQUIRED-MEMBER", VERSION_PATH, { message: "a pack needs `specVersion`", hint: DECLARE });
  }
  if (typeof version !== "string") return mistyped("a string", version, VERSION_PATH, DECLARE);
  if (suiteVersion !== undefined && version !== suiteVersion) {
    return only("SPEC-VERSION", VERSION_PATH, { message: `the suite is for ${suiteVersion}, not ${quote(version)}` });
  }
  if (!isSpecVersion(version)) return only("SPEC-VERSION", VERSION_PATH, unknownVersion(version), "capability");

  const declared = isAtLeast(version, "0.3.0") ? member(document, "profile") : undefined;
  if (declared === undefined) return { version, profile: "base" };
  const hint = suggestWord(declared, PROFILES) ?? "use `base` or `extended`, or leave it out";
  if (typeof declared !== "string") return mistyped("a string", declared, PROFILE_PATH, hint);
  const profile = PROFILES.find((name) => name === declared);
  return profile
    ? { version, profile }
    : only("ENUM", PROFILE_PATH, { message: `there is no profile ${quote(declared)}`, hint });
}
