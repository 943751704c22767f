import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import * as v from "valibot";
import type { Diagnostic } from "../../core/diagnostic/diagnostic.ts";
import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { sortedEntries } from "../../core/json/order.ts";
import { AnyJson, closed, Id, Pointer, refuseMisfit, Text } from "../../core/json/shape.ts";
import { type Source, sourceFromText } from "../../core/json/source.ts";
import type { Summary } from "../../core/matrix/run.ts";
import { LAYERS } from "../../core/pack/validation.ts";
import { isAtLeast, type SpecVersion } from "../../core/pack/versions.ts";
import { validatePackFrom } from "../load.ts";
import { refusalReport } from "../members.ts";
import { type Answer, answer, type Workspace } from "../workspace.ts";
import { casesOf, HEADER, MANIFEST, openSuite, PUBLISHED_AT, readManifest, type Suite, summaryOf } from "./suite.ts";

const Expected = closed({ code: Text, path: Pointer });
type Expected = v.InferOutput<typeof Expected>;

const DocumentCase = closed({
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

/** Where a case's file must be, if it is not there. From Core 0.3.0 on, its folder does not follow from its result. */
function misplaced({ path, layer, expectedResult }: DocumentCase, version: SpecVersion): string | undefined {
  const [, folder] = /^([a-z][a-z-]*)\/[a-z0-9][a-z0-9-]*\.json$/.exec(path) ?? [];
  if (isAtLeast(version, "0.3.0")) return folder === undefined ? "<folder>/<name>.json" : undefined;
  const wanted = expectedResult === "valid" ? "valid" : layer;
  return folder === wanted ? undefined : `${wanted}/<name>.json`;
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
async function judgeCase(
  entry: DocumentCase,
  source: Source,
  suiteVersion: SpecVersion,
  room: number,
): Promise<CaseResult> {
  const { layer: through, supportedExtensions } = entry;
  const validation = await validatePackFrom(source, { through, supportedExtensions, suiteVersion });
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

export interface ConformanceReport {
  readonly status: "valid" | "mismatch";
  readonly specVersion: string;
  readonly suiteVersion: string;
  readonly corpusDigest: string;
  readonly corpusDigestAlgorithm: "sha256-length-prefixed-v1";
  readonly provenance: "local-suite";
  readonly summary: Summary;
  readonly cases: readonly CaseResult[];
  readonly diagnostics: readonly [];
  readonly diagnosticsTruncated: boolean;
}

const MANIFEST_SCHEMA = "manifest.schema.json";
const MOST_DIAGNOSTICS = 1000;

const Manifest = closed({
  ...HEADER,
  cases: casesOf(DocumentCase),
  validationProfile: v.optional(AnyJson),
  diagnosticVocabulary: v.optional(AnyJson),
  readerProfiles: v.optional(AnyJson),
});

/** Over files sorted by name: the name and then the content, each after its length as 8 big-endian bytes. */
function corpusDigest(files: ReadonlyMap<string, Uint8Array>): string {
  const hash = sha256.create();
  const length = new Uint8Array(8);
  for (const [name, content] of sortedEntries(files)) {
    for (const part of [sourceFromText(name, name).bytes, content]) {
      new DataView(length.buffer).setBigUint64(0, BigInt(part.length));
      hash.update(length).update(part);
    }
  }
  return bytesToHex(hash.digest());
}

async function runSuite(suite: Suite, wantedVersion: string | undefined): Promise<Result<ConformanceReport>> {
  const source = suite.read(MANIFEST, "SUITE-MANIFEST-READ");
  if (!source.ok) return source;
  const manifest = readManifest(source.value, "document", Manifest, wantedVersion);
  if (!manifest.ok) return manifest;
  const schema = suite.read(MANIFEST_SCHEMA, "SUITE-MANIFEST-SCHEMA-READ");
  if (!schema.ok) return schema;

  const { specVersion, suiteVersion } = manifest.value;
  const files = new Map([
    [MANIFEST, source.value.bytes],
    [MANIFEST_SCHEMA, schema.value.bytes],
  ]);
  const cases: CaseResult[] = [];
  let room = MOST_DIAGNOSTICS;
  for (const [index, entry] of manifest.value.cases.entries()) {
    const home = misplaced(entry, specVersion);
    if (home) {
      const message = `the case ${quote(entry.id)} must be at ${home}`;
      const blame = { source: source.value, code: "SUITE-FIXTURE-PATH", exit: EXIT.malformed } as const;
      return refuseMisfit({ pointer: `/cases/${index}/path`, part: "value", message }, blame);
    }
    const fixture = suite.read(entry.path, "SUITE-FIXTURE-PATH");
    if (!fixture.ok) return fixture;
    files.set(`cases/${entry.path}`, fixture.value.bytes);
    const result = await judgeCase(entry, fixture.value, specVersion, room);
    room -= result.actualDiagnostics.length;
    cases.push(result);
  }
  const summary = summaryOf(cases);
  return ok({
    status: summary.mismatched === 0 ? "valid" : "mismatch",
    specVersion,
    suiteVersion,
    corpusDigest: corpusDigest(files),
    corpusDigestAlgorithm: "sha256-length-prefixed-v1",
    provenance: "local-suite",
    summary,
    cases,
    diagnostics: [],
    diagnosticsTruncated: cases.some((result) => result.diagnosticsTruncated),
  });
}

export interface RunDocumentCorpusOptions {
  readonly suite: string | undefined;
  readonly version: string | undefined;
  readonly quiet: boolean;
}

export async function runDocumentCorpus(
  input: RunDocumentCorpusOptions,
  workspace: Workspace,
): Promise<Result<Answer<ConformanceReport>>> {
  if (input.suite === undefined) {
    const hint = `name a copy of the folder \`conformance\` from ${PUBLISHED_AT}`;
    return refuse("CAPABILITY-SPEC-VERSION", EXIT.unsupported, "no document corpus is bundled", { hint });
  }
  const suite = openSuite(workspace, input.suite);
  const report = suite.ok ? await runSuite(suite.value, input.version) : suite;
  if (!report.ok) return report;
  if (report.value.status === "mismatch") return answer(report.value, EXIT.failed);
  return answer(report.value, EXIT.ok, { document: input.quiet ? "" : undefined });
}
