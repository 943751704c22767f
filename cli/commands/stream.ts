// What only a command line can add to `evaluate` and `evaluate-graph`: a stream of results, and an exit status that judges them.

import { present, presentRefusal, printNotes, viewOf } from "../argv/present.ts";
import { progressOn } from "../argv/progress.ts";
import { EXIT, type ExitCode, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { sanitize } from "../core/diagnostic/text.ts";
import type { Offered } from "../core/evaluate/admit.ts";
import type { Decision } from "../core/evaluate/disposition.ts";
import type { Context, Invocation } from "../door/command.ts";
import { sha256Hex } from "../host/digest.ts";
import type { Permit } from "../host/permit.ts";
import { OutputError } from "../host/terminal.ts";
import { csvLines, jsonLines, type LineFormat } from "../report/batch/lines.ts";
import { problemBlocks, renderGate, renderSummary } from "../report/batch/summary.ts";
import type { Formats } from "../report/formats.ts";
import { page } from "../report/layout.ts";
import { badGate, clearSummary, OutcomeGate, writeSummary } from "../workspace/batch/gate.ts";
import { type BatchDecider, type BatchTerms, type Receiver, runBatch } from "../workspace/batch/run.ts";
import { BatchSummary } from "../workspace/batch/summary.ts";
import { type DocumentRef, documentsFault, pathOf } from "../workspace/documents.ts";
import type { Answer, Report } from "../workspace/workspace.ts";
import { type StreamInput, wantsGate } from "./stream-fields.ts";

interface EvaluateInput extends StreamInput, Pick<BatchTerms, "rehearsal" | "supportedExtensions"> {
  readonly ref: string | undefined;
}

type CaseDocuments = Readonly<Partial<Record<"inputs" | "facts" | "evidence", Offered>>>;

/** Is shown the documents of a single case once they are read. `admit` ties a gate to what decides. */
type Inspect = (documents: CaseDocuments, admit: (gate: OutcomeGate) => Failure | undefined) => Failure | undefined;

/** What differs between evaluating with a pack and with a graph. */
export interface Evaluation<R extends Report> {
  /** The pack or graph, if it is named by an argument. */
  readonly policy: DocumentRef | undefined;
  /** The documents of a single case, by their flags. */
  readonly documents: Readonly<Record<string, DocumentRef | undefined>>;
  /** What is wrong with the call before anything is read. */
  readonly fault: Failure | undefined;
  readonly formats: Formats<R>;
  decideOne(inspect: Inspect): Promise<Result<Answer<R>>>;
  openBatch(terms: BatchTerms): Promise<Result<BatchDecider>>;
}

type DecisionReport = Report & Pick<Decision, "disposition">;

function gateFlagFault({ requireOutcome, allowEmpty, batch }: EvaluateInput): Failure | undefined {
  if (requireOutcome.length === 0)
    return badGate(`--${allowEmpty ? "allow-empty" : "gate-summary"} needs --require-outcome`);
  return allowEmpty && !batch ? badGate("--allow-empty needs --batch") : undefined;
}

/** Runs an evaluation under the outcome gate, whose verdict replaces its exit status. Stdout is the run's own. */
async function gated(
  input: EvaluateInput,
  named: readonly (DocumentRef | undefined)[],
  permit: Permit<"new-file">,
  invocation: Invocation,
  run: (gate: OutcomeGate) => Promise<ExitCode>,
): Promise<ExitCode> {
  const { cwd, stderr } = invocation.terminal;
  const path = input.gateSummary.at(-1);
  const gate = new OutcomeGate({
    allowed: input.requireOutcome.flatMap((ids) => ids.split(",")).map((id) => id.trim()),
    allowEmpty: input.allowEmpty,
    isSummarized: path !== undefined,
  });
  const inputs = [...named, input.batch].flatMap((given) => pathOf(given) ?? []);
  const unusable = path === undefined ? undefined : clearSummary(permit, cwd, path, inputs);
  const fault = unusable ?? gateFlagFault(input) ?? gate.listFault();

  let runExit: ExitCode;
  try {
    runExit = fault ? presentRefusal(invocation, fault.refusal) : await run(gate);
  } catch (error) {
    if (!(error instanceof OutputError)) throw error;
    stderr.write(`error: cannot write the output: ${sanitize(error.message)}\n`);
    runExit = EXIT.io;
  }
  const summary = gate.summary(invocation.name, runExit);
  const unwritten = path === undefined || unusable ? undefined : writeSummary(permit, cwd, path, summary);
  if (unwritten) stderr.write(`gate: ${unwritten.refusal.message}\n`);
  const final = unwritten ? gate.summary(invocation.name, unwritten.refusal.exit) : summary;
  stderr.write(renderGate(final, gate.failed));
  return final.exitCode;
}

function batchFlagFault(
  { ref }: EvaluateInput,
  documents: Evaluation<Report>["documents"],
  { pretty }: Invocation,
): Failure | undefined {
  const given = Object.entries({ ...documents, ref, pretty }).find(([, value]) => value)?.[0];
  return given ? refuse("INVOCATION-BATCH", EXIT.malformed, `--batch cannot be used with --${given}`) : undefined;
}

function lineFormat({ format, name, terminal }: Invocation): LineFormat | undefined {
  if (format === "json") return jsonLines(name);
  return format === "csv" ? csvLines(terminal.stdout.isTerminal) : undefined;
}

async function evaluateBatch<R extends Report>(
  path: string,
  input: EvaluateInput,
  evaluation: Evaluation<R>,
  context: Context<"audit">,
  invocation: Invocation,
  gate: OutcomeGate | undefined,
): Promise<ExitCode> {
  const { format, terminal } = invocation;
  const [lines, summary] = [lineFormat(invocation), new BatchSummary()];
  // Results that go to the terminal are their own progress.
  const progress = lines && terminal.stdout.isTerminal ? undefined : progressOn(terminal.stderr);
  const receiver: Receiver = {
    wantsReports: format === "json",
    note: (notes) => printNotes(invocation, notes),
    begin(columns, outputs) {
      if (lines) terminal.stdout.write(lines.header(columns, outputs));
    },
    take(group) {
      let text = "";
      for (const settled of group) {
        summary.add(settled);
        if (lines) text += lines.line(settled);
      }
      terminal.stdout.write(text);
      progress?.show(summary.items, undefined, "items decided");
    },
  };
  const batch = { ...input, path, gate, readStdin: terminal.readSomeStdin };
  const fault =
    batchFlagFault(input, evaluation.documents, invocation) ??
    evaluation.fault ??
    documentsFault([evaluation.policy, input.batch]);
  const decider = fault ?? (await evaluation.openBatch({ ...input, gate, wantsReports: receiver.wantsReports }));
  const stop = decider.ok ? await runBatch(batch, decider.value, context, receiver).finally(progress?.clear) : decider;
  if (format === "csv") terminal.stderr.write(page(...problemBlocks(summary, viewOf(invocation, terminal.stderr))));
  if (format === "human" && (summary.items > 0 || !stop))
    terminal.stdout.write(renderSummary(summary, viewOf(invocation)));
  if (stop) return presentRefusal({ ...invocation, pretty: false }, stop.refusal);
  return summary.refused > 0 ? EXIT.failed : EXIT.ok;
}

function singleFault({ maxItems }: EvaluateInput, { format }: Invocation): Failure | undefined {
  if (maxItems !== undefined) return refuse("INVOCATION-MAX-ITEMS", EXIT.malformed, "--max-items needs --batch");
  return format === "csv" ? refuse("INVOCATION-FORMAT", EXIT.malformed, "--format csv needs --batch") : undefined;
}

async function evaluateSingle<R extends DecisionReport>(
  input: EvaluateInput,
  evaluation: Evaluation<R>,
  invocation: Invocation,
  gate: OutcomeGate | undefined,
): Promise<ExitCode> {
  const fault = singleFault(input, invocation);
  if (fault) return presentRefusal(invocation, fault.refusal);
  let reached = false;
  const result = await evaluation.decideOne((documents, admit) => {
    const objection = gate && admit(gate);
    for (const covers of ["inputs", "facts", "evidence"] as const) {
      const offered = documents[covers];
      const sha256 = offered?.ok ? sha256Hex(offered.value.bytes) : undefined;
      if (offered) gate?.cover({ covers, path: pathOf(evaluation.documents[covers]), sha256 });
    }
    reached = objection === undefined;
    return objection;
  });
  if (reached) gate?.add(result.ok ? ok(result.value.report) : result);
  return present(invocation, result, evaluation.formats);
}

export function stream<R extends DecisionReport>(
  input: EvaluateInput,
  evaluation: Evaluation<R>,
  context: Context<"audit" | "new-file">,
  invocation: Invocation,
): Promise<ExitCode> {
  const path = pathOf(input.batch);
  const run = (gate?: OutcomeGate): Promise<ExitCode> =>
    path === undefined
      ? evaluateSingle(input, evaluation, invocation, gate)
      : evaluateBatch(path, input, evaluation, context, invocation, gate);
  const named = [evaluation.policy, ...Object.values(evaluation.documents)];
  return wantsGate(input) ? gated(input, named, context.permit, invocation, run) : run();
}
