import { classify } from "../core/evaluate/errors.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import { readSavedJson } from "../core/json/read.ts";
import type { ParsedFacts, Result, TextOptions } from "./api.ts";
import { sourceOf } from "./arguments.ts";
import { Unopened } from "./foreign.ts";
import { published } from "./publish.ts";

export function readFacts(text: unknown, options: TextOptions | undefined): Result<ParsedFacts> {
  const source = sourceOf("facts", text, options, DOCUMENT_BYTES);
  const parsed = source.ok ? readSavedJson(source.value) : source;
  const result = published<unknown>(parsed.ok ? parsed : classify(parsed, "malformed-input", undefined));
  return Object.assign(new Unopened(), result as Result<ParsedFacts>);
}
