import * as v from "valibot";
import type { Diagnostic } from "../../core/diagnostic/diagnostic.ts";
import { AnyJson, closed, Id, Pointer, Text } from "../../core/json/shape.ts";
import type { Source } from "../../core/json/source.ts";
import { validatePack } from "../../core/pack/validate.ts";
import { LAYERS } from "../../core/pack/validation.ts";
import type { SpecVersion } from "../../core/pack/versions.ts";
import { refusalReport } from "../envelope.ts";

const Expected = closed({ code: Text, path: Pointer });
type Expected = v.InferOutput<typeof Expected>;

export const DocumentCase = closed({
  id: Id,
  path: Text,
  layer: v.picklist(LAYERS),
  expectedResult: v.picklist(["valid", "invalid", "unsupported"]),
  expectedDiagnostic: v.nullish(Expected),
  expectedDiagnostics: v.optional(v.array(Expected)),
  supportedExtensions: v.optional(v.array(Text)),
  focus: v.optional(Text),
  specSection: v.optional(Text),
  // Advice never changes a document's validity, and this reader has every profile.
  expectedAdvisories: v.optional(AnyJson),
  readerProfiles: v.optional(AnyJson),
});

export type DocumentCase = v.InferOutput<typeof DocumentCase>;

export interface CaseResult {
  readonly id: string;
  readonly expectedStatus: string;
  readonly actualStatus: string;
  readonly status: "passed" | "mismatch";
  readonly expectedDiagnostic: Expected | null;
  readonly expectedDiagnostics?: readonly Expected[] | undefined;
  readonly actualDiagnostics: readonly Diagnostic[];
  readonly diagnosticsTruncated: boolean;
}

/** Where a case's file must be, if it is not there. */
export function misplaced({ path, layer, expectedResult }: DocumentCase): string | undefined {
  const folder = expectedResult === "valid" ? "valid" : layer;
  return new RegExp(`^${folder}/[a-z0-9][a-z0-9-]*\\.json$`).test(path) ? undefined : `${folder}/<name>.json`;
}

function meets({ expectedDiagnostic, expectedDiagnostics }: DocumentCase, actual: readonly Diagnostic[]): boolean {
  const same = ({ code, path }: Expected, found: Diagnostic): boolean =>
    found.code === code && found.instancePath === path;
  const occurs = (expected: Expected): boolean => actual.some((found) => same(expected, found));
  if (expectedDiagnostic && !occurs(expectedDiagnostic)) return false;
  if (expectedDiagnostics === undefined) return Boolean(expectedDiagnostic) || actual.length === 0;
  return (
    expectedDiagnostics.every(occurs) && actual.every((found) => expectedDiagnostics.some((one) => same(one, found)))
  );
}

/** The result keeps at most `room` diagnostics. */
export function judgeCase(entry: DocumentCase, source: Source, suiteVersion: SpecVersion, room: number): CaseResult {
  const { layer: through, supportedExtensions } = entry;
  const validation = validatePack(source, { through, supportedExtensions, suiteVersion });
  const { status, diagnostics } = validation.ok ? validation.value : refusalReport(validation.refusal);
  return {
    id: entry.id,
    expectedStatus: entry.expectedResult,
    actualStatus: status,
    status: status === entry.expectedResult && meets(entry, diagnostics) ? "passed" : "mismatch",
    expectedDiagnostic: entry.expectedDiagnostic ?? null,
    expectedDiagnostics: entry.expectedDiagnostics,
    actualDiagnostics: diagnostics.slice(0, room),
    diagnosticsTruncated: diagnostics.length > room || (validation.ok && validation.value.diagnosticsTruncated),
  };
}
