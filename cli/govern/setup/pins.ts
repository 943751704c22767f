import { lstatSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { attempt } from "../../audit/fault.ts";
import { EXIT, ok, type Result, recode } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { AnyObject, closed, keyed, readShape } from "../../core/json/shape.ts";
import { equalityKey, stringify } from "../../core/json/stringify.ts";
import type { Json } from "../../core/json/value.ts";
import { digestOf } from "../../host/digest.ts";
import type { Folder } from "../../host/files.ts";
import type { Permit } from "../../host/permit.ts";
import { replaceFile } from "../../host/write-file.ts";
import { STORED, STORED_BYTES } from "../limits.ts";
import { versionFault } from "./config.ts";
import { GOVERN_VERSION } from "./shape.ts";

export const PINS_NAME = "jpack.govern.pins.json";

const PinShape = closed({ server: AnyObject, definition: AnyObject });
const PinsShape = closed({ pinsVersion: v.literal(GOVERN_VERSION), tools: keyed(v.string(), PinShape) });

/** A server's entry as it was written, and one of its tools as it was listed. */
export type Pin = v.InferOutput<typeof PinShape>;
export type Pins = ReadonlyMap<string, Pin>;

/** Of sorted-key JSON with numbers as they were written. RFC 8785 would round large ones. */
export function digestOfJson(value: Json): string {
  return digestOf(Buffer.from(stringify(value, { sortKeys: true })));
}

export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  return a === undefined || b === undefined ? a === b : equalityKey(a) === equalityKey(b);
}

export function readPins(folder: Folder): Result<Pins> {
  if (!lstatSync(join(folder.root, PINS_NAME), { throwIfNoEntry: false })) return ok(new Map());
  const source = folder.read(PINS_NAME, STORED_BYTES);
  if (!source.ok) return recode(source, "GOVERN-PINS");
  const parsed = readSavedJson(source.value, STORED);
  if (!parsed.ok) return recode(parsed, "GOVERN-PINS", EXIT.malformed);
  const pins =
    versionFault(source.value, parsed.value, "pinsVersion") ??
    readShape(PinsShape, parsed.value, { source: source.value, code: "GOVERN-PINS", exit: EXIT.failed });
  return pins.ok ? ok(pins.value.tools) : pins;
}

export function pinsText(pins: Pins): string {
  return `${stringify({ pinsVersion: GOVERN_VERSION, tools: Object.fromEntries(pins) }, { indent: true })}\n`;
}

export function writePins(permit: Permit<"govern-state">, folder: Folder, pins: Pins): Result<void> {
  permit.demand("govern-state");
  return attempt("GOVERN-PINS", `cannot write ${quotePath(folder.display(PINS_NAME))}`, () =>
    replaceFile(join(folder.root, PINS_NAME), pinsText(pins)),
  );
}
