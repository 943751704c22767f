import { describeType, type Json, type JsonObject, typeOf } from "../../json/value.ts";
import { type LayerFaults, type Path, subject } from "../layer-faults.ts";
import { type Maximum, maximum, type Profile } from "../profile.ts";
import type { Names } from "../references.ts";
import type { SpecVersion } from "../versions.ts";

/** The rule set that a pack selects. */
export interface Dialect {
  readonly version: SpecVersion;
  readonly profile: Profile;
}

/** One pass over a document, which also gathers the names that the semantic layer resolves. */
export interface Walk extends Dialect {
  readonly faults: LayerFaults;
  readonly names: Names;
}

export interface SchemaWriter extends Dialect {
  /** Writes a definition once, and refers to it. */
  define(name: string, write: () => JsonObject): JsonObject;
}

/**
 * One requirement, as a check and as JSON Schema. Valibot cannot stand in: every fault must be
 * reported, each under the code and at the pointer that other runtimes give it.
 */
export interface Shape<T extends Json = Json> {
  check(value: T, path: Path, walk: Walk): void;
  schema(writer: SchemaWriter): JsonObject;
  /** What to write where the value is missing. */
  advise?(): string;
}

export const anything: Shape = { check() {}, schema: () => ({}) };

export function named(name: string, shape: Shape): Shape {
  return { ...shape, schema: (writer) => writer.define(name, () => shape.schema(writer)) };
}

export function wrongType(wanted: string, value: Json, path: Path, { faults }: Walk, hint?: string): void {
  faults.add("TYPE", path, () => ({
    message: `${subject(path)} must be ${wanted}, not ${describeType(typeOf(value))}`,
    hint: value === null ? "null does not stand for absent: give a value, or delete it if it is optional" : hint,
  }));
}

export interface Bound {
  readonly code: string;
  readonly maximum: Maximum;
  /** What is counted, in the plural. */
  readonly unit: string;
}

export function checkBound(size: number, bound: Bound, path: Path, walk: Walk, part?: "name"): void {
  const most = maximum(bound.maximum, walk.profile);
  if (size <= most) return;
  const extended = maximum(bound.maximum, "extended");
  walk.faults.add(bound.code, path, () => ({
    message: `${subject(path)} has ${size} ${bound.unit}, and the ${walk.profile} profile allows ${most}`,
    hint: size <= extended ? `add "profile": "extended" to the pack to allow ${extended}` : undefined,
    part,
  }));
}
