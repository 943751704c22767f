import * as v from "valibot";
import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import type { Evaluator } from "../../core/evaluate/evaluator.ts";
import { locator } from "../../core/json/locate.ts";
import { AnyJson, closed, refuseMisfit, Text } from "../../core/json/shape.ts";
import type { Source } from "../../core/json/source.ts";
import { judgeRow, type RowResult } from "../../core/matrix/judge.ts";
import { expectationFault, RowShape } from "../../core/matrix/read-matrix.ts";
import type { Summary } from "../../core/matrix/run.ts";
import { EVALUATED_VERSIONS } from "../../core/pack/versions.ts";
import { loadPackFrom } from "../load.ts";
import { CLAIM } from "../members.ts";
import { knownVersion } from "../spec-version.ts";
import { type Answer, answer, type Workspace } from "../workspace.ts";
import { casesOf, HEADER, MANIFEST, openSuite, PUBLISHED_AT, readManifest, type Suite, summaryOf } from "./suite.ts";

export interface CorpusReport {
  readonly status: "passed" | "mismatch";
  readonly experimental: true;
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly specVersion: string;
  readonly suiteVersion: string;
  readonly corpusStatus: string;
  readonly corpusLabel: string;
  readonly provenance: "local-suite";
  readonly summary: Summary;
  readonly cases: readonly RowResult[];
}

const Case = closed({
  ...RowShape.entries,
  pack: v.pipe(v.string(), v.regex(/^packs\/[a-z0-9][a-z0-9-]*\.json$/, "must be packs/<name>.json")),
  workBudget: v.optional(v.never("is not supported, as Core defines no unit for it")),
});

// `pairs` and `ownEvaluationForm` describe the rows and add none.
const Manifest = closed({
  ...HEADER,
  cases: casesOf(Case),
  label: Text,
  pairs: v.optional(AnyJson),
  ownEvaluationForm: v.optional(AnyJson),
});

async function runCases(
  suite: Suite,
  source: Source,
  cases: readonly v.InferOutput<typeof Case>[],
): Promise<Result<RowResult[]>> {
  const locate = locator(source);
  const evaluators = new Map<string, Result<Evaluator>>();
  const results: RowResult[] = [];
  for (const [index, row] of cases.entries()) {
    const [pointer, fault] = [`/cases/${index}/id`, expectationFault(row)];
    if (fault) {
      const blame = { source, code: "SUITE-MANIFEST", exit: EXIT.malformed } as const;
      return refuseMisfit({ pointer, part: "value", message: `this case ${fault}` }, blame);
    }
    let evaluator = evaluators.get(row.pack);
    if (evaluator === undefined) {
      const pack = suite.read(row.pack, "SUITE-FIXTURE-PATH");
      if (!pack.ok) return pack;
      // Some packs are invalid on purpose: their rows expect that error.
      evaluator = (await loadPackFrom(pack.value)).evaluator;
      evaluators.set(row.pack, evaluator);
    }
    const { result } = judgeRow(row, evaluator);
    results.push(result.status === "passed" ? result : { ...result, location: locate(pointer) });
  }
  return ok(results);
}

async function runCorpus(suite: Suite, wantedVersion: string | undefined): Promise<Result<CorpusReport>> {
  const source = suite.read(MANIFEST, "SUITE-MANIFEST-READ");
  if (!source.ok) return source;
  const manifest = readManifest(source.value, "evaluation", Manifest, wantedVersion);
  if (!manifest.ok) return manifest;
  const { specVersion, suiteVersion, status, label } = manifest.value;
  if (!EVALUATED_VERSIONS.includes(specVersion)) {
    return refuse("CAPABILITY-EVALUATION-CORPUS", EXIT.unsupported, `Core ${specVersion} defines no evaluation`);
  }
  const cases = await runCases(suite, source.value, manifest.value.cases);
  if (!cases.ok) return cases;
  const summary = summaryOf(cases.value);
  return ok({
    status: summary.mismatched === 0 ? "passed" : "mismatch",
    experimental: true,
    conformanceClaimReference: CLAIM,
    label: `The results of one run of a corpus. Only ${CLAIM} makes a claim.`,
    specVersion,
    suiteVersion,
    corpusStatus: status,
    corpusLabel: label,
    provenance: "local-suite",
    summary,
    cases: cases.value,
  });
}

export interface RunEvaluationCorpusOptions {
  readonly suite: string | undefined;
  readonly version: string | undefined;
}

export async function runEvaluationCorpus(
  input: RunEvaluationCorpusOptions,
  workspace: Workspace,
): Promise<Result<Answer<CorpusReport>>> {
  if (input.suite === undefined) {
    const version = knownVersion(input.version);
    if (!version.ok) return version;
    const hint = `name a copy of the folder \`conformance/evaluation\` from ${PUBLISHED_AT}`;
    return refuse("CAPABILITY-EVALUATION-CORPUS", EXIT.unsupported, "no evaluation corpus is bundled", { hint });
  }
  const suite = openSuite(workspace, input.suite);
  const report = suite.ok ? await runCorpus(suite.value, input.version) : suite;
  return report.ok ? answer(report.value, report.value.status === "passed" ? EXIT.ok : EXIT.failed) : report;
}
