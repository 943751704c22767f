import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import * as v from "valibot";
import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { sortedEntries } from "../../core/json/order.ts";
import { AnyJson, closed, refuseMisfit } from "../../core/json/shape.ts";
import { sourceFromText } from "../../core/json/source.ts";
import type { Summary } from "../../core/matrix/run.ts";
import { flag, text } from "../field.ts";
import { answer, defineOperation } from "../operation.ts";
import { type CaseResult, DocumentCase, judgeCase, misplaced } from "./document-case.ts";
import { specVersionField } from "./spec-version.ts";
import { casesOf, HEADER, MANIFEST, openSuite, PUBLISHED_AT, readManifest, type Suite, summaryOf } from "./suite.ts";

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

function runSuite(suite: Suite, wantedVersion: string | undefined): Result<ConformanceReport> {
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
    const home = misplaced(entry);
    if (home) {
      const message = `the case ${quote(entry.id)} must be at ${home}`;
      const blame = { source: source.value, code: "SUITE-FIXTURE-PATH", exit: EXIT.malformed };
      return refuseMisfit({ pointer: `/cases/${index}/path`, part: "value", message }, blame);
    }
    const fixture = suite.read(entry.path, "SUITE-FIXTURE-PATH");
    if (!fixture.ok) return fixture;
    files.set(`cases/${entry.path}`, fixture.value.bytes);
    const result = judgeCase(entry, fixture.value, specVersion, room);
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

export const operation = defineOperation({
  summary: "Run the validator on one of the specification's document corpora.",
  example: "jpack spec test-conformance judgment-pack-spec/conformance",
  tool: {
    name: "test_conformance",
    command: "spec test-conformance",
    description:
      "Tests this runtime's validator against a copy of the specification's document corpus, which must lie inside the project. To check a pack, use `validate`.",
    output: { summary: v.looseObject({}), cases: v.array(v.looseObject({})) },
  },
  input: {
    suite: text({ argv: "[suite]", tool: "suite", help: "The corpus's folder, or its manifest.json" }, "omitted"),
    version: specVersionField("The Core version that the corpus must be for"),
    quiet: flag({ argv: "--quiet", help: "Print nothing if every case passes" }),
  },
  run(input, context) {
    if (input.suite === undefined) {
      const hint = `name a copy of the folder \`conformance\` from ${PUBLISHED_AT}`;
      return refuse("CAPABILITY-SPEC-VERSION", EXIT.unsupported, "no document corpus is bundled", { hint });
    }
    const suite = openSuite(context, input.suite);
    const report = suite.ok ? runSuite(suite.value, input.version) : suite;
    if (!report.ok) return report;
    if (report.value.status === "mismatch") return answer(report.value, EXIT.failed);
    return answer(report.value, EXIT.ok, { document: input.quiet ? "" : undefined });
  },
});
