// What only a command line can add to `evaluate`: a stream of results, and an exit status that judges them.

import { present, presentRefusal, printNotes, viewOf } from "../../argv/present.ts";
import { progressOn } from "../../argv/progress.ts";
import { EXIT, type ExitCode, type Failure, ok, refuse } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import type { Offered } from "../../core/evaluate/admit.ts";
import type { Context, Invocation } from "../../door/command.ts";
import { sha256Hex } from "../../host/digest.ts";
import type { Permit } from "../../host/permit.ts";
import { OutputError } from "../../host/terminal.ts";
import { csvLines, jsonLines, type LineFormat } from "../../report/batch/lines.ts";
import { problemBlocks, renderGate, renderSummary } from "../../report/batch/summary.ts";
import { page } from "../../report/layout.ts";
import { badGate, clearSummary, OutcomeGate, writeSummary } from "../../workspace/batch/gate.ts";
import { type Receiver, runBatch } from "../../workspace/batch/run.ts";
import { BatchSummary } from "../../workspace/batch/tally.ts";
import type { ChosenPack } from "../../workspace/choose.ts";
import { type DocumentRef, documentsFault } from "../../workspace/documents.ts";
import { type EvaluateInput, evaluateFault, evaluateOne, formats, wantsGate } from "./evaluate.ts";

function pathOf(reference: DocumentRef | undefined): string | undefined {
  return reference && "path" in reference ? reference.path : undefined;
}

function gateFlagFault({ requireOutcome, allowEmpty, batch }: EvaluateInput): Failure | undefined {
  if (requireOutcome.length === 0)
    return badGate(`--${allowEmpty ? "allow-empty" : "gate-summary"} needs --require-outcome`);
  return allowEmpty && !batch ? badGate("--allow-empty needs --batch") : undefined;
}

/** Runs an evaluation under the outcome gate, whose verdict replaces its exit status. Stdout is the run's own. */
async function gated(
  input: EvaluateInput,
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
    pack: { path: pathOf(input.pack), packIdRef: input.packId },
  });
  const inputs = [input.pack, input.facts, input.evidence, input.cites, input.binding, input.batch].flatMap(
    (given) => pathOf(given) ?? [],
  );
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
  { facts, evidence, cites, binding, ref }: EvaluateInput,
  { pretty }: Invocation,
): Failure | undefined {
  const given = Object.entries({ facts, evidence, cites, binding, ref, pretty }).find(([, value]) => value)?.[0];
  return given ? refuse("INVOCATION-BATCH", EXIT.malformed, `--batch cannot be used with --${given}`) : undefined;
}

function lineFormat({ format, name, terminal }: Invocation): LineFormat | undefined {
  if (format === "json") return jsonLines(name);
  return format === "csv" ? csvLines(terminal.stdout.isTerminal) : undefined;
}

async function evaluateBatch(
  path: string,
  input: EvaluateInput,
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
    batchFlagFault(input, invocation) ?? evaluateFault(input, context) ?? documentsFault([input.pack, input.batch]);
  const stop = fault ?? (await runBatch(batch, context, receiver).finally(progress?.clear));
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

async function evaluateSingle(
  input: EvaluateInput,
  context: Context<"audit">,
  invocation: Invocation,
  gate: OutcomeGate | undefined,
): Promise<ExitCode> {
  const fault = singleFault(input, invocation);
  if (fault) return presentRefusal(invocation, fault.refusal);
  let reached = false;
  const inspect = (chosen: ChosenPack, offeredFacts: Offered, offeredEvidence?: Offered): Failure | undefined => {
    const objection = gate?.admit(chosen);
    for (const [covers, offered] of [
      ["facts", offeredFacts],
      ["evidence", offeredEvidence],
    ] as const) {
      const sha256 = offered?.ok ? sha256Hex(offered.value.bytes) : undefined;
      if (offered) gate?.cover({ covers, path: pathOf(input[covers]), sha256 });
    }
    reached = objection === undefined;
    return objection;
  };
  const result = await evaluateOne(input, context, inspect);
  if (reached) gate?.add(result.ok ? ok(result.value.report) : result);
  return present(invocation, result, formats);
}

export function evaluateStream(
  input: EvaluateInput,
  context: Context<"audit" | "new-file">,
  invocation: Invocation,
): Promise<ExitCode> {
  const path = pathOf(input.batch);
  const run = (gate?: OutcomeGate): Promise<ExitCode> =>
    path === undefined
      ? evaluateSingle(input, context, invocation, gate)
      : evaluateBatch(path, input, context, invocation, gate);
  return wantsGate(input) ? gated(input, context.permit, invocation, run) : run();
}
