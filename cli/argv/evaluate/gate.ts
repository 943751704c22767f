import { EXIT, type ExitCode, type Failure } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import { permitFor } from "../../host/permit.ts";
import { badGate, Gate } from "../../operations/batch/gate.ts";
import { clearSummary, writeSummary } from "../../operations/batch/summary-file.ts";
import { renderGate } from "../../report/batch/gate.ts";
import type { Invocation } from "../command.ts";
import { presentRefusal } from "../present.ts";
import { OutputError } from "../terminal.ts";
import { type Input, pathOf } from "./fields.ts";

export function wantsGate({ requireOutcome, allowEmpty, gateSummary }: Input): boolean {
  return requireOutcome.length > 0 || allowEmpty || gateSummary.length > 0;
}

function flagFault({ requireOutcome, allowEmpty, batch }: Input): Failure | undefined {
  if (requireOutcome.length === 0)
    return badGate(`--${allowEmpty ? "allow-empty" : "gate-summary"} needs --require-outcome`);
  return allowEmpty && !batch ? badGate("--allow-empty needs --batch") : undefined;
}

/** Runs an evaluation under the outcome gate, whose verdict replaces its exit status. Stdout is the run's own. */
export async function gated(
  input: Input,
  invocation: Invocation,
  run: (gate: Gate) => Promise<ExitCode>,
): Promise<ExitCode> {
  const { cwd, stderr } = invocation.terminal;
  const path = input.gateSummary.at(-1);
  const gate = new Gate({
    allowed: input.requireOutcome.flatMap((ids) => ids.split(",")).map((id) => id.trim()),
    allowEmpty: input.allowEmpty,
    isSummarized: path !== undefined,
    pack: { path: pathOf(input.pack), packIdRef: input.packId },
  });
  const permit = permitFor(["new-file"]);
  const inputs = [input.pack, input.facts, input.evidence, input.cites, input.batch].flatMap(
    (given) => pathOf(given) ?? [],
  );
  const unusable = path === undefined ? undefined : clearSummary(permit, cwd, path, inputs);
  const fault = unusable ?? flagFault(input) ?? gate.listFault();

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
