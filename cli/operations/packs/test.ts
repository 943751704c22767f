import * as v from "valibot";
import { EXIT, type Failure, refuse } from "../../core/diagnostic/result.ts";
import { describeSize, quote } from "../../core/diagnostic/text.ts";
import { MIB } from "../../core/json/limits.ts";
import { byteLength } from "../../core/json/source.ts";
import { type Summary, summarize } from "../../core/matrix/run.ts";
import { evaluatorVersionFor } from "../../core/pack/versions.ts";
import { openProject } from "../../workspace/open.ts";
import { type PackEntry, type StrayFile, selectPacks } from "../../workspace/project.ts";
import { gateFault, gateFields, hasGates } from "../analysis/gate-fields.ts";
import type { GateMembers } from "../analysis/gates.ts";
import { configField, packIdField } from "../common-fields.ts";
import { CLAIM, type ProjectMembers, projectMembers, TEST_LABEL } from "../envelope.ts";
import { flag, type InputOf } from "../field.ts";
import { answer, cancelled, defineOperation } from "../operation.ts";
import { selectionFields, selectRuns } from "../selection.ts";
import { type PackTest, testPack } from "./test-one.ts";

export interface PackTestReport extends ProjectMembers, GateMembers {
  readonly status: "passed" | "mismatch" | "skipped";
  readonly experimental: true;
  readonly evaluatorSpecVersion: string;
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly requireMatrix?: true | undefined;
  readonly summary: Summary;
  readonly packs: readonly PackTest[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
  readonly detail?: string | undefined;
}

const HANDOFF_TARGET_BYTES = 4 * MIB;

function targetBudgetFault(bytes: number): Failure | undefined {
  const message = `the rows' handoff targets come to more than ${describeSize(HANDOFF_TARGET_BYTES)}`;
  const hint = "test fewer packs at once, with --id or --shard";
  return bytes > HANDOFF_TARGET_BYTES
    ? refuse("RESOURCE-MATRIX-HANDOFF-TARGETS", EXIT.io, message, { hint })
    : undefined;
}

function whyNothingRan(entries: readonly PackEntry[], { row, shard }: InputOf<typeof selectionFields>): string {
  const [only] = entries;
  if (only === undefined) return "the project has no packs";
  if (entries.every(({ matrices }) => matrices.length === 0))
    return entries.length === 1 ? `${quote(only.id)} has no matrix` : "no pack has a matrix";
  const part = shard ? ` in shard ${shard.index}/${shard.count}` : "";
  return row === undefined ? `there is no row${part}` : `no row matches ${quote(row)}${part}`;
}

export const operation = defineOperation({
  summary: "Run each pack's matrix as a rehearsal, and explain the rows that fail.",
  example: "jpack test-packs --id refunds",
  tool: {
    name: "experimental_test_packs",
    description:
      "Runs the test rows of the project's packs, and writes nothing. A row that gets another answer than it expects is a `mismatch` in the report, with its place and an explanation. Coverage lists what no row expects.",
    output: { summary: v.looseObject({}), packs: v.array(v.looseObject({})) },
  },
  input: {
    id: packIdField,
    ...selectionFields,
    requireMatrix: flag({ argv: "--require-matrix", tool: "require_matrix", help: "Fail a pack that has no matrix" }),
    ...gateFields,
    config: configField,
  },
  async run(input, context) {
    const project = gateFault(input, context.door) ?? openProject(context, input.config);
    if (!project.ok) return project;
    const entries = selectPacks(project.value, input.id);
    if (!entries.ok) return entries;
    const runs = selectRuns(entries.value, ({ matrices }) => matrices.length > 0, input);
    const gates = hasGates(input) ? await import("../analysis/gates.ts") : undefined;
    const packs: PackTest[] = [];
    const notes: string[] = [];
    let targetBytes = 0;
    const onTargets = (text: string): void => {
      targetBytes += byteLength(text);
    };
    for (const { entry, select } of runs) {
      // Under --strength, running the rows is the first half of a pack's work.
      const parts = input.strength ? 2 : 1;
      const proceed = (share: number): Promise<boolean> =>
        context.proceed(packs.length + share / parts, runs.length, entry.id);
      if (!(await proceed(0))) return cancelled();
      const options = { select, proceed, onTargets, omitPassedRows: context.omitPassedRows };
      const tested = await testPack(project.value, entry, { ...options, requireMatrix: input.requireMatrix });
      if (!tested.ok) return tested;
      const overspent = targetBudgetFault(targetBytes);
      if (overspent) return overspent;
      const gated = await gates?.applyGates(tested.value, input, (share) => proceed(1 + share));
      if (gated && !gated.ok) return gated;
      packs.push(gated?.value ?? tested.value.result);
      notes.push(...tested.value.notes);
    }
    const { strayFiles } = project.value;
    const summary = summarize(packs.map((pack) => pack.summary));
    const failed = strayFiles.length > 0 || packs.some(({ status }) => status === "mismatch");
    const status = failed ? "mismatch" : summary.total > 0 ? "passed" : "skipped";
    const report: PackTestReport = {
      status,
      experimental: true,
      evaluatorSpecVersion: evaluatorVersionFor(packs.map((pack) => pack.evaluatorSpecVersion)),
      conformanceClaimReference: CLAIM,
      label: TEST_LABEL,
      ...projectMembers(project.value),
      requireMatrix: input.requireMatrix || undefined,
      ...gates?.gateMembers(input, packs),
      summary,
      packs,
      strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
      detail: status === "skipped" ? whyNothingRan(entries.value, input) : undefined,
    };
    return answer(report, status === "passed" ? EXIT.ok : EXIT.failed, { notes, subjects: () => project.value });
  },
});
