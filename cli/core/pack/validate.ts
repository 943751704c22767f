import { type Diagnostic, diagnostic } from "../diagnostic/diagnostic.ts";
import { ok, type Result } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { type Locator, locator } from "../json/locate.ts";
import { isLimit, type JsonFailure, readJson } from "../json/read.ts";
import type { Source } from "../json/source.ts";
import { type Json, member } from "../json/value.ts";
import { buildPack, type PackDocument } from "./build.ts";
import { negotiate } from "./dialect.ts";
import { readFactsExtension, tablesIn } from "./facts-extension.ts";
import { DIAGNOSTIC_LIMIT, LayerFaults } from "./layer-faults.ts";
import { FACTS_EXTENSION } from "./pack.ts";
import { checkReferences, type Names, requiredExtensionPath } from "./references.ts";
import { packShape } from "./structure/document.ts";
import {
  LAYERS,
  type PackReading,
  type Validation,
  type ValidationLayer,
  type ValidationOptions,
} from "./validation.ts";

/** The verdict of a run that ended with `last`. */
function verdict(last: ValidationLayer, status: Validation["status"]): Validation {
  const layers = LAYERS.slice(0, LAYERS.indexOf(last) + 1).map((name) => ({
    name,
    status: name === last && status === "invalid" ? ("failed" as const) : ("passed" as const),
  }));
  const extensions = { required: [], supported: [], unsupported: [] };
  return { status, layers, extensions, diagnostics: [], diagnosticsTruncated: false };
}

function rejected(last: ValidationLayer, faults: LayerFaults, locate: Locator): Validation {
  return {
    ...verdict(last, faults.layer === "capability" ? "unsupported" : "invalid"),
    diagnostics: faults.diagnostics(locate),
    diagnosticsTruncated: faults.truncated,
  };
}

function malformed({ refusal, pointer }: JsonFailure): Diagnostic {
  return diagnostic("carrier", refusal.code.replace("JPS-", ""), pointer, refusal.message, refusal);
}

function checkMeaning(document: PackDocument, names: Names, locate: Locator, options: ValidationOptions): Validation {
  const required = document.metadata?.requiredExtensions ?? [];
  // Nobody can stand in for the formula language: without it, the rules would read raw facts.
  const offered = new Set(options.supportedExtensions?.filter((name) => name !== FACTS_EXTENSION));
  if (options.language) offered.add(FACTS_EXTENSION);
  const supported = required.filter((name) => offered.has(name));
  const extensions = { required, supported, unsupported: required.filter((name) => !offered.has(name)) };

  const faults = new LayerFaults("semantic");
  checkReferences(names, required, faults);
  if (!faults.isEmpty) return { ...rejected("semantic", faults, locate), extensions };
  const core = buildPack(document);
  const facts = readFactsExtension(document as unknown as Json, core, options.language, faults);
  if (!faults.isEmpty) return { ...rejected("semantic", faults, locate), extensions };

  const lacks = new LayerFaults("capability");
  for (const [index, name] of required.entries()) {
    if (offered.has(name)) continue;
    lacks.add("REQUIRED-EXTENSION", requiredExtensionPath(index), () => ({
      message: `the pack requires the extension ${quote(name)}, which is not supported`,
      hint: "the pack is well formed; a caller that implements the extension evaluates with --supported-extension",
    }));
  }
  const result = lacks.isEmpty ? verdict("semantic", "valid") : rejected("semantic", lacks, locate);
  if (facts) return { ...result, extensions, pack: { ...core, facts, ...tablesIn(facts) } };
  return { ...result, extensions, ...(!required.includes(FACTS_EXTENSION) && { pack: core }) };
}

function checkDocument(document: Json, locate: Locator, options: ValidationOptions): Validation {
  const dialect = negotiate(document, options.suiteVersion);
  if (dialect instanceof LayerFaults) {
    return rejected(dialect.layer === "capability" ? "carrier" : "structural", dialect, locate);
  }
  const faults = new LayerFaults("structural");
  const names: Names = { declarations: [], references: [], extensions: new Set() };
  packShape.check(document, undefined, { ...dialect, faults, names });
  if (!faults.isEmpty) return rejected("structural", faults, locate);
  if (options.through === "structural") return verdict("structural", "valid");
  return checkMeaning(document as unknown as PackDocument, names, locate, options);
}

/** The source format of Core itself. Only a parser limit is a refusal. */
export function readJsonPack(source: Source): Result<PackReading> {
  const parsed = readJson(source);
  if (parsed.ok) return ok({ document: parsed.value, locate: locator(source) });
  return isLimit(parsed) ? { ok: false, refusal: parsed.refusal } : ok({ diagnostics: [malformed(parsed)] });
}

/** Runs the layers of Core §3 in order, up to the first that fails. */
export function validateReading(reading: PackReading, options: ValidationOptions = {}): Validation {
  if ("diagnostics" in reading) return { ...verdict("carrier", "invalid"), diagnostics: reading.diagnostics };
  const { document, locate, finish, lacks = [] } = reading;
  if (options.through === "carrier") return { ...verdict("carrier", "valid"), document };
  const specVersion = member(document, "specVersion");
  const validation = checkDocument(document, locate, options);
  return {
    ...validation,
    ...(typeof specVersion === "string" && { specVersion }),
    ...(validation.pack && finish && { pack: finish(validation.pack) }),
    ...(validation.status === "valid" &&
      lacks.length > 0 && {
        status: "unsupported",
        diagnostics: lacks.slice(0, DIAGNOSTIC_LIMIT),
        diagnosticsTruncated: lacks.length > DIAGNOSTIC_LIMIT,
      }),
    document,
  };
}

export function validatePack(source: Source, options: ValidationOptions = {}): Result<Validation> {
  const reading = readJsonPack(source);
  return reading.ok ? ok(validateReading(reading.value, options)) : reading;
}
