import { diagnostic } from "../diagnostic/diagnostic.ts";
import { ok, type Result } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { isLimit, type JsonFailure, readJson } from "../json/read.ts";
import type { Source } from "../json/source.ts";
import { type Json, member } from "../json/value.ts";
import { buildPack, type PackDocument } from "./build.ts";
import { negotiate } from "./dialect.ts";
import { Findings } from "./findings.ts";
import { checkReferences, type Names, requiredExtensionPath } from "./references.ts";
import { packShape } from "./structure/document.ts";
import { LAYERS, type Validation, type ValidationLayer, type ValidationOptions } from "./validation.ts";

/** The verdict of a run that ended with `last`. */
function verdict(last: ValidationLayer, status: Validation["status"]): Validation {
  const layers = LAYERS.slice(0, LAYERS.indexOf(last) + 1).map((name) => ({
    name,
    status: name === last && status === "invalid" ? ("failed" as const) : ("passed" as const),
  }));
  const extensions = { required: [], supported: [], unsupported: [] };
  return { status, layers, extensions, diagnostics: [], diagnosticsTruncated: false };
}

function rejected(last: ValidationLayer, findings: Findings, source: Source): Validation {
  return {
    ...verdict(last, findings.layer === "capability" ? "unsupported" : "invalid"),
    diagnostics: findings.diagnostics(source),
    diagnosticsTruncated: findings.truncated,
  };
}

function malformed({ refusal, pointer }: JsonFailure): Validation {
  const fault = diagnostic("carrier", refusal.code.replace("JPS-", ""), pointer, refusal.message, refusal);
  return { ...verdict("carrier", "invalid"), diagnostics: [fault] };
}

function checkMeaning(document: PackDocument, names: Names, source: Source, options: ValidationOptions): Validation {
  const required = document.metadata?.requiredExtensions ?? [];
  const offered = new Set(options.supportedExtensions);
  const supported = required.filter((name) => offered.has(name));
  const extensions = { required, supported, unsupported: required.filter((name) => !offered.has(name)) };

  const faults = new Findings("semantic");
  checkReferences(names, required, faults);
  if (!faults.isEmpty) return { ...rejected("semantic", faults, source), extensions };

  const lacks = new Findings("capability");
  for (const [index, name] of required.entries()) {
    if (offered.has(name)) continue;
    lacks.add("REQUIRED-EXTENSION", requiredExtensionPath(index), () => ({
      message: `the pack requires the extension ${quote(name)}, which is not supported`,
      hint: "the pack is well formed; a caller that implements the extension evaluates with --supported-extension",
    }));
  }
  const result = lacks.isEmpty ? verdict("semantic", "valid") : rejected("semantic", lacks, source);
  return { ...result, extensions, pack: buildPack(document) };
}

function checkDocument(document: Json, source: Source, options: ValidationOptions): Validation {
  const dialect = negotiate(document, options.suiteVersion);
  if (dialect instanceof Findings) {
    return rejected(dialect.layer === "capability" ? "carrier" : "structural", dialect, source);
  }
  const findings = new Findings("structural");
  const names: Names = { declarations: [], references: [], extensions: new Set() };
  packShape.check(document, undefined, { ...dialect, findings, names });
  if (!findings.isEmpty) return rejected("structural", findings, source);
  if (options.through === "structural") return verdict("structural", "valid");
  return checkMeaning(document as unknown as PackDocument, names, source, options);
}

/** Runs the layers of Core §3 in order, up to the first that fails. Only a parser limit is a refusal. */
export function validatePack(source: Source, options: ValidationOptions = {}): Result<Validation> {
  const parsed = readJson(source);
  if (!parsed.ok) return isLimit(parsed) ? { ok: false, refusal: parsed.refusal } : ok(malformed(parsed));
  const document = parsed.value;
  if (options.through === "carrier") return ok({ ...verdict("carrier", "valid"), document });
  const specVersion = member(document, "specVersion");
  return ok({
    ...checkDocument(document, source, options),
    ...(typeof specVersion === "string" && { specVersion }),
    document,
  });
}
