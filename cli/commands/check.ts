import * as v from "valibot";
import { type AnalysisFinding, FINDING_KINDS } from "../core/analysis/finding.ts";
import { gravestFirst } from "../core/diagnostic/finding.ts";
import { defineCommand } from "../door/command.ts";
import { document, type Field } from "../door/field.ts";
import { blocksByKind, findingLines } from "../report/analysis/findings.ts";
import { describeTotals } from "../report/ci/results.ts";
import { ciFormats } from "../report/ci-formats.ts";
import type { Formats } from "../report/formats.ts";
import { graphRowLines } from "../report/graph-rows.ts";
import { columns, page } from "../report/layout.ts";
import { problemLines } from "../report/problem.ts";
import {
  describeCoverage,
  failedRowBlocks,
  failedRowLines,
  MOST_FAILURES_SHOWN,
  statusMark,
  unkeptIn,
} from "../report/rows.ts";
import type { View } from "../report/view.ts";
import {
  type Checked,
  type CheckProjectOptions,
  type CheckReport,
  checkProject,
  type Step,
} from "../workspace/check.ts";
import type { DocumentRef } from "../workspace/documents.ts";
import { type CheckFinding, tellingRows } from "../workspace/finding.ts";
import { failOnField, wholeGraphsField } from "./fail-on-field.ts";
import { configField, supportedExtensionsField } from "./fields.ts";

// Other documents read an empty value as none. Here an unset shell variable must not skip the lint.
const NamedFile = v.pipe(
  v.string(),
  v.nonEmpty("needs the name of a file"),
  v.transform((path) => ({ path })),
);

const producersField: Field<DocumentRef | undefined> = {
  ...document({
    tool: "producers",
    help: "Also check the packs against this manifest of the facts and evidence that your systems supply",
  }),
  argv: { name: "--producers <file>", schema: NamedFile },
};

const scenarioStep: CheckProjectOptions["scenarioStep"] = async (project) =>
  (await import("../govern/scenarios.ts")).scenarioStep(project);

function linesOf(finding: CheckFinding, view: View): string[] {
  const analysed = FINDING_KINDS.some((kind) => kind === finding.kind);
  return analysed
    ? findingLines(finding as AnalysisFinding, view, finding.severity)
    : problemLines(finding, view, finding.severity);
}

function stepRow({ name, status, detail }: Step, { packs, graphs }: CheckReport, view: View): string[] {
  const tested: readonly Checked<unknown>[] = name === "pack-tests" ? packs : name === "graph-tests" ? graphs : [];
  const probes = tested.flatMap(({ coverage }) => coverage ?? []);
  const coverage = probes.length > 0 ? view.faint(`; ${describeCoverage(probes)}`) : "";
  if (status === "skipped") return [view.faint("skip"), view.faint(name), view.faint(detail)];
  return [statusMark(status === "passed" ? status : "mismatch", view), name, detail + coverage];
}

/** Errors come last, next to the summary, where the eye is when the command ends. */
function human(report: CheckReport, view: View): string {
  const { status, summary, steps, packs, graphs } = report;
  const owners = [{ id: "the project", findings: report.findings }, ...packs, ...graphs];
  const all = owners.flatMap(({ findings }) => findings);
  const blocks = (errors: boolean): string[][] =>
    owners.flatMap(({ id, findings }) => {
      const chosen = findings.filter(({ severity }) => (severity === "error") === errors);
      return blocksByKind(id, gravestFirst(chosen), (finding) => linesOf(finding, view));
    });

  const paint = status === "passed" ? view.good : view.bad;
  return page(
    ...blocks(false),
    ...blocks(true),
    ...packs.flatMap(({ id, rows, summary }) =>
      failedRowBlocks(id, tellingRows(rows, all), (row) => failedRowLines(id, row, view), unkeptIn({ summary, rows })),
    ),
    ...graphs.flatMap(({ id, rows }) =>
      failedRowBlocks(id, tellingRows(rows, all), (row) => graphRowLines(id, row, view)),
    ),
    columns(steps.map((step) => stepRow(step, report, view))),
    [view.strong(paint(`Check ${status}: ${describeTotals(summary)}`))],
  );
}

const formats: Formats<CheckReport> = {
  ...ciFormats<CheckReport>("check", ({ checkResults }) => checkResults),
  hidesPassedRows: true,
  mostFailingRows: MOST_FAILURES_SHOWN,
  jsonHidesPassedRows: true,
  human,
};

export const command = defineCommand({
  summary: "Validate, test and analyse the whole project, with one summary and one exit status.",
  example: "jpack check --fail-on conflict,gap",
  tool: {
    name: "experimental_check",
    description:
      "Checks the whole project, and writes nothing: validation, pack and graph tests, the lock and the analysis. Call it after any edit. `status` is `failed` if a row fails or a finding has severity `error`. Findings have a `location`, and often a `hint` or a `witness`; `rows` holds only the rows that fail.",
    output: {
      summary: v.looseObject({}),
      steps: v.array(v.looseObject({})),
      findings: v.array(v.looseObject({})),
      packs: v.array(v.looseObject({})),
      graphs: v.array(v.looseObject({})),
    },
  },
  input: {
    failOn: failOnField,
    wholeGraphs: wholeGraphsField,
    producers: producersField,
    supportedExtensions: supportedExtensionsField,
    config: configField,
  },
  run: (input, context) => checkProject({ ...input, scenarioStep }, context),
  formats,
  isWatchable: true,
});
