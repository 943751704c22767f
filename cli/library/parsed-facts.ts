import { ok, type Result } from "../diagnostic/result.ts";
import { classify } from "../evaluate/errors.ts";
import { DOCUMENT_BYTES } from "../json/limits.ts";
import { readSavedJson } from "../json/read.ts";
import type { Json } from "../json/value.ts";
import type { ParsedFacts, TextOptions } from "./api.ts";
import { sourceOf } from "./text.ts";

/** Keeps a document out of the caller's reach, so that it needs no second check. */
export class Sealed {
  readonly #document: Json;

  constructor(document: Json) {
    this.#document = document;
  }

  static open(value: unknown): Json | undefined {
    return typeof value === "object" && value !== null && #document in value ? value.#document : undefined;
  }
}

export function readFacts(text: unknown, options: TextOptions | undefined): Result<ParsedFacts> {
  const source = sourceOf("facts", text, options, DOCUMENT_BYTES);
  const parsed = source.ok ? readSavedJson(source.value) : source;
  if (!parsed.ok) return classify(parsed, "malformed-input", undefined);
  return ok(new Sealed(parsed.value) as unknown as ParsedFacts);
}
