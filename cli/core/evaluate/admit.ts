import { EXIT, type Failure, ok, type Result, recode, refuse } from "../diagnostic/result.ts";
import { otherProblems } from "../diagnostic/text.ts";
import type { FormulaLanguage } from "../formula/extension.ts";
import { type Locator, locator } from "../json/locate.ts";
import { isLimit, readSavedJson } from "../json/read.ts";
import type { Source } from "../json/source.ts";
import { isObject, type Json, type JsonObject, textMember } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import { readJsonPack, validateReading } from "../pack/validate.ts";
import type { PackReading, Validation } from "../pack/validation.ts";
import { EVALUATED_VERSIONS, NEWEST_VERSION } from "../pack/versions.ts";
import { classify } from "./errors.ts";
import { compile, type Evaluator } from "./evaluator.ts";
import { evidenceFault } from "./evidence.ts";

/** A pack file, valid or not. Its identity is as declared, and empty where that cannot be read. */
export interface LoadedPack {
  /** As it was authored, in whatever format. */
  readonly source: Source;
  /** Finds a part of `document` in `source`. */
  readonly locate: Locator;
  readonly packId: string;
  readonly packVersion: string;
  readonly specVersion: string;
  /** Present if the file parses as an object. */
  readonly document: JsonObject | undefined;
  readonly validation: Result<Validation>;
  /** Or the `pack-not-conformant` error that every evaluation of it gives. */
  readonly evaluator: Result<Evaluator>;
}

function isPartlyRead({ tables }: Pack): boolean {
  return tables !== undefined && tables.unread.length > 0;
}

/** Also for a DMN model that cannot be evaluated. Its answers then rest on free inputs, and must reach no caller. */
export function evaluatorForAnalysis({ validation, evaluator }: LoadedPack): Result<Evaluator> {
  const pack = validation.ok ? validation.value.pack : undefined;
  return pack && isPartlyRead(pack) ? ok(compile(pack)) : evaluator;
}

function evaluatorFor(locate: Locator, { status, diagnostics, pack }: Validation): Result<Evaluator> {
  if (pack && !isPartlyRead(pack)) {
    if (EVALUATED_VERSIONS.includes(pack.specVersion)) return ok(compile(pack));
    return refuse("EVALUATION-PACK-SPEC-VERSION", EXIT.failed, `Core ${pack.specVersion} defines no evaluation`, {
      hint: `declare "specVersion": "${NEWEST_VERSION}"; nothing else has to change`,
      location: locate("/specVersion"),
    });
  }
  const [first] = diagnostics;
  const others = otherProblems(diagnostics.length);
  const exit = status === "unsupported" ? EXIT.unsupported : EXIT.failed;
  const message = `the pack is ${status}: ${first?.message}${others}`;
  const extras = { hint: first?.hint, location: first?.location, causes: diagnostics };
  return refuse("EVALUATION-PACK-NOT-CONFORMANT", exit, message, extras);
}

/** A pack in JSON. */
export function loadPack(source: Source, language?: FormulaLanguage): LoadedPack {
  return loadReading(source, readJsonPack(source), language);
}

/** `reading` is what the source's format made of it. */
export function loadReading(source: Source, reading: Result<PackReading>, language?: FormulaLanguage): LoadedPack {
  const validation = reading.ok ? ok(validateReading(reading.value, { language })) : reading;
  const start = { file: source.name, line: 1, column: 1 };
  const locate = reading.ok && "locate" in reading.value ? reading.value.locate : () => start;
  const document = validation.ok && isObject(validation.value.document) ? validation.value.document : undefined;
  const specVersion = textMember(document, "specVersion");
  const evaluator = validation.ok ? evaluatorFor(locate, validation.value) : validation;
  return {
    source,
    locate,
    packId: textMember(document, "id"),
    packVersion: textMember(document, "version"),
    specVersion,
    document,
    validation,
    evaluator: evaluator.ok ? evaluator : classify(evaluator, "pack-not-conformant", specVersion),
  };
}

/** A document, or the size limit that it was too big for. That is an evaluation error, raised in its turn. */
export type Offered = Result<Source>;

export function admitDocument(pack: Pack, offered: Offered, role: "facts" | "evidence"): Result<Json> {
  const malformed = (failure: Failure): Failure => classify(failure, "malformed-input", pack.specVersion);
  if (!offered.ok) return malformed(offered);
  const parsed = readSavedJson(offered.value);
  if (parsed.ok) return parsed;
  if (isLimit(parsed)) return malformed(parsed);
  const missing = role === "facts" && parsed.kind === "empty";
  return malformed(recode(parsed, missing ? "EVALUATION-INPUT-MISSING" : "EVALUATION-INPUT-JSON"));
}

export interface Inputs {
  readonly facts: Json;
  readonly evidence: Json | undefined;
}

/** The preflight of Core §8.2 for the facts and the evidence, in that order. */
export function admitInputs(pack: Pack, offeredFacts: Offered, offeredEvidence?: Offered): Result<Inputs> {
  const facts = admitDocument(pack, offeredFacts, "facts");
  if (!facts.ok) return facts;
  if (offeredEvidence === undefined) return ok({ facts: facts.value, evidence: undefined });
  const evidence = admitDocument(pack, offeredEvidence, "evidence");
  if (!evidence.ok) return evidence;
  const fault = evidenceFault(pack, evidence.value, offeredEvidence.ok ? locator(offeredEvidence.value) : undefined);
  return fault ?? ok({ facts: facts.value, evidence: evidence.value });
}
