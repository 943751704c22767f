import { EXIT, type ExitCode, type Failure, refuse } from "../../core/diagnostic/result.ts";
import type { Gate } from "../../operations/batch/gate.ts";
import { type Receiver, runBatch } from "../../operations/batch/run.ts";
import { Tally } from "../../operations/batch/tally.ts";
import { evaluateFault } from "../../operations/packs/evaluate.ts";
import { csvLines, jsonLines, type LineFormat } from "../../report/batch/lines.ts";
import { problemBlocks, renderSummary } from "../../report/batch/summary.ts";
import { page } from "../../report/layout.ts";
import type { Invocation } from "../command.ts";
import { inContext } from "../operation-command.ts";
import { presentRefusal, printNotes, viewOf } from "../present.ts";
import { progressOn } from "../progress.ts";
import type { Input } from "./fields.ts";

function flagFault({ facts, evidence, cites }: Input, { pretty }: Invocation): Failure | undefined {
  const given = Object.entries({ facts, evidence, cites, pretty }).find(([, value]) => value)?.[0];
  return given ? refuse("INVOCATION-BATCH", EXIT.malformed, `--batch cannot be used with --${given}`) : undefined;
}

function lineFormat({ format, name, terminal }: Invocation): LineFormat | undefined {
  if (format === "json") return jsonLines(name);
  return format === "csv" ? csvLines(terminal.stdout.isTerminal) : undefined;
}

export async function evaluateBatch(
  path: string,
  input: Input,
  invocation: Invocation,
  gate: Gate | undefined,
): Promise<ExitCode> {
  const { format, terminal } = invocation;
  const [lines, tally] = [lineFormat(invocation), new Tally()];
  // Results that go to the terminal are their own progress.
  const progress = lines && terminal.stdout.isTerminal ? undefined : progressOn(terminal.stderr);
  const receiver: Receiver = {
    wantsReports: format === "json",
    note: (notes) => printNotes(invocation, notes),
    begin(columns) {
      if (lines) terminal.stdout.write(lines.header(columns));
    },
    take(group) {
      let text = "";
      for (const settled of group) {
        tally.add(settled);
        if (lines) text += lines.line(settled);
      }
      terminal.stdout.write(text);
      progress?.show(tally.items, undefined, "items decided");
    },
  };
  const batch = { ...input, path, gate, readStdin: terminal.readSomeStdin };
  const stop = await inContext(invocation, { writes: ["audit"] }, (context) => {
    const fault = flagFault(input, invocation) ?? evaluateFault(input, context, [input.pack, input.batch]);
    return fault ?? runBatch(batch, context, receiver).finally(progress?.clear);
  });
  if (format === "csv") terminal.stderr.write(page(...problemBlocks(tally, viewOf(invocation, terminal.stderr))));
  if (format === "human" && (tally.items > 0 || !stop)) terminal.stdout.write(renderSummary(tally, viewOf(invocation)));
  if (stop) return presentRefusal({ ...invocation, pretty: false }, stop.refusal);
  return tally.refused > 0 ? EXIT.failed : EXIT.ok;
}
