import * as v from "valibot";
import { EXIT, ok, type Result, recode } from "../../core/diagnostic/result.ts";
import { MIB } from "../../core/json/limits.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { closed, Id, Pointer, readShape } from "../../core/json/shape.ts";
import type { Source } from "../../core/json/source.ts";
import type { PackEntry } from "../../workspace/project.ts";
import { documentsFault, readDocument } from "../documents.ts";
import type { DocumentRef } from "../field.ts";
import type { Context } from "../operation.ts";

/** What the caller's systems supply. */
export interface Producers {
  readonly facts: readonly string[];
  readonly evidence: readonly string[];
  /** Absent if they are a pack's hints. */
  readonly manifest?: Source;
}

const Manifest = closed({
  producersVersion: v.literal("1"),
  facts: v.nullish(v.array(Pointer)),
  evidence: v.nullish(v.array(Id)),
});

export function hintedProducers({ facts, evidence }: PackEntry): Producers {
  return { facts: facts.map(({ key }) => key), evidence: evidence.map(({ key }) => key) };
}

export function readProducers(context: Context, reference: DocumentRef): Result<Required<Producers>> {
  const remote = documentsFault([reference]);
  if (remote) return remote;
  const source = readDocument(context, reference, MIB);
  if (!source.ok) return recode(source, "LINT-PRODUCERS-READ");
  const blame = { source: source.value, code: "INVOCATION-PRODUCERS", exit: EXIT.malformed };
  const parsed = readSavedJson(source.value);
  const read = parsed.ok ? readShape(Manifest, parsed.value, blame) : recode(parsed, blame.code, blame.exit);
  if (!read.ok) return read;
  return ok({ facts: read.value.facts ?? [], evidence: read.value.evidence ?? [], manifest: source.value });
}
