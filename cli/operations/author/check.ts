import * as v from "valibot";
import { EXIT } from "../../core/diagnostic/result.ts";
import type { RowResult } from "../../core/matrix/judge.ts";
import { summarize } from "../../core/matrix/run.ts";
import { openProject } from "../../workspace/open.ts";
import { failOnField } from "../analysis/fail-on.ts";
import { configField, supportedExtensionsField } from "../common-fields.ts";
import { documentsFault } from "../documents.ts";
import { projectMembers } from "../envelope.ts";
import { type DocumentRef, document, type Field } from "../field.ts";
import { packLoader } from "../graphs/files.ts";
import { testDeclaredGraphs } from "../graphs/test-suites.ts";
import { answer, cancelled, defineOperation } from "../operation.ts";
import { entryLocator } from "../packs/validate-pack.ts";
import { checkOneGraph } from "./check-graph.ts";
import { checkOnePack } from "./check-pack.ts";
import { layoutFindings, lintStep, lockStep } from "./check-project.ts";
import type { Checked, Checking, CheckReport } from "./check-report.ts";
import { analysisStep, testStep, validationStep } from "./check-steps.ts";
import { severities } from "./finding.ts";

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

export const operation = defineOperation({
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
    producers: producersField,
    supportedExtensions: supportedExtensionsField,
    config: configField,
  },
  async run(input, context) {
    const opened = documentsFault([input.producers]) ?? openProject(context, input.config);
    if (!opened.ok) return opened;
    const project = opened.value;
    // The JSON report holds failing rows only, on either door. JUnit and HTML list the others too.
    const omitPassedRows = context.omitPassedRows || context.door === "mcp";
    const checking: Checking = { ...input, project, omitPassedRows, locate: entryLocator(project), notes: [] };
    const [lock, lint] = [lockStep(project), await lintStep(input, project, context)];

    // Progress only ever rises, over the packs and then the graphs.
    const total = project.packs.length + 1;
    const packs: Checked<RowResult>[] = [];
    for (const entry of project.packs) {
      if (!(await context.proceed(packs.length, total, entry.id))) return cancelled();
      packs.push(await checkOnePack(entry, lint.byPack?.get(entry.id) ?? [], checking));
    }
    const runs = project.graphs.map((entry) => ({ entry, select: undefined }));
    const tested = await testDeclaredGraphs(project, runs, input, {
      ...context,
      omitPassedRows,
      proceed: (_done, _rows, label) => context.proceed(packs.length, total, label),
    });
    if (!tested.ok) return tested;
    const load = packLoader(project);
    const graphs = project.graphs.flatMap((entry, index) => {
      const test = tested.value[index];
      return test ? checkOneGraph(entry, test, load, checking) : [];
    });

    const entries = [...packs, ...graphs];
    const findings = [...layoutFindings(project), ...lock.findings, ...lint.findings];
    const all = [...findings, ...entries.flatMap((entry) => entry.findings)];
    const summary = { ...summarize(entries.map((entry) => entry.summary)), ...severities(all) };
    const passed = summary.errors + summary.mismatched === 0;
    const steps = [
      validationStep(packs, graphs, all),
      testStep("pack", packs),
      testStep("graph", graphs),
      lock.step,
      lint.step,
      analysisStep(entries, all),
    ];
    const status = passed ? "passed" : "failed";
    const report: CheckReport = { status, ...projectMembers(project), summary, steps, findings, packs, graphs };
    return answer(report, passed ? EXIT.ok : EXIT.failed, { notes: checking.notes, subjects: () => project });
  },
});
