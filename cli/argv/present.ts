import { EXIT, type ExitCode, type Refusal, type Result } from "../core/diagnostic/result.ts";
import { sanitize } from "../core/diagnostic/text.ts";
import { stringifyInPieces } from "../core/json/stringify.ts";
import type { Invocation } from "../door/command.ts";
import { type Stream, wantsColour } from "../host/terminal.ts";
import { payloadOf } from "../report/envelope.ts";
import type { Formats, Output } from "../report/formats.ts";
import { renderRefusal } from "../report/problem.ts";
import { type View, viewFor } from "../report/view.ts";
import { refusalReport } from "../workspace/members.ts";
import type { Answer, Report } from "../workspace/workspace.ts";

export function viewOf({ terminal, noColor }: Invocation, stream: Stream = terminal.stdout): View {
  return viewFor(!noColor && wantsColour(terminal, stream));
}

const CHUNK_BYTES = 65_536;

/** Pieces go through one buffer: joining them, or encoding each anew, would leave more garbage than the report is long. */
function print(stream: Stream, output: Output, ending = ""): void {
  if (typeof output === "string") {
    stream.write(output + ending);
    return;
  }
  const encoder = new TextEncoder();
  const buffer = new Uint8Array(CHUNK_BYTES);
  let filled = 0;
  function add(text: string): void {
    for (let rest = text; ; filled = 0) {
      const { read, written } = encoder.encodeInto(rest, buffer.subarray(filled));
      filled += written;
      if (read === rest.length) return;
      stream.write(buffer.subarray(0, filled));
      rest = rest.slice(read);
    }
  }
  for (const piece of output) add(piece);
  add(ending);
  stream.write(buffer.subarray(0, filled));
}

function printJson({ name, terminal, pretty }: Invocation, report: Report): void {
  print(terminal.stdout, stringifyInPieces(payloadOf(name, report), { indent: pretty }), "\n");
}

export function printNotes(invocation: Invocation, notes: readonly string[], label = "note:"): void {
  const { stderr } = invocation.terminal;
  for (const note of notes) stderr.write(`${viewOf(invocation, stderr).warn(label)} ${sanitize(note)}\n`);
}

export function presentRefusal(invocation: Invocation, refusal: Refusal): ExitCode {
  const { terminal, format } = invocation;
  const stream = refusal.exit === EXIT.unsupported && format === "human" ? terminal.stdout : terminal.stderr;
  if (format === "json") printJson(invocation, refusalReport(refusal));
  else stream.write(renderRefusal(refusal, viewOf(invocation, stream)));
  return refusal.exit;
}

function printDocument({ terminal: { stdout } }: Invocation, document: string): void {
  // A pipe gets the exact text. A terminal gets nothing that it would act on.
  stdout.write(stdout.isTerminal ? document.replace(/[^\t\n\r]+|\r(?!\n)/g, sanitize) : document);
}

/** Prints a command's result in the format that was asked for. The exit status never depends on the format. */
export async function present<R extends Report>(
  invocation: Invocation,
  result: Result<Answer<R>>,
  formats: Formats<R>,
): Promise<ExitCode> {
  const { name, terminal, format } = invocation;
  if (!result.ok) {
    const other = formats.others?.[format] && (await formats.refusal?.(format, name, result.refusal));
    if (other) print(terminal.stdout, other);
    return presentRefusal(invocation, result.refusal);
  }
  const { report, exit, document, notes = [], warnings = [], subjects } = result.value;
  const view = format === "human" ? viewOf(invocation) : viewFor(false);
  printNotes(invocation, notes);
  if (format !== "json") printNotes(invocation, warnings, "warning:");
  const render = format === "human" ? formats.human : formats.others?.[format];
  if (format === "human" && document !== undefined) printDocument(invocation, document);
  else if (render) print(terminal.stdout, await render(payloadOf(name, report), view, subjects));
  else printJson(invocation, report);
  const alarm = format === "human" ? formats.alarm?.(report) : undefined;
  if (alarm) terminal.stderr.write(`${viewOf(invocation, terminal.stderr).bad("error:")} ${sanitize(alarm)}\n`);
  return exit;
}
