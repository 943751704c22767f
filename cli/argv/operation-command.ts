import { EXIT, type Result, refuse } from "../core/diagnostic/result.ts";
import { permitFor, type Write } from "../host/permit.ts";
import type { Fields, InputOf } from "../operations/field.ts";
import type { Answer, Context, Operation, Report } from "../operations/operation.ts";
import type { Formats } from "../report/formats.ts";
import type { Command, Invocation } from "./command.ts";
import { present } from "./present.ts";
import { progressOn } from "./progress.ts";

/** Runs `work` with the context that argv gives an operation. */
export async function inContext<T, W extends Write>(
  { name, terminal }: Invocation,
  {
    writes = [],
    omitPassedRows = false,
  }: { readonly writes?: readonly W[] | undefined; readonly omitPassedRows?: boolean },
  work: (context: Context<W>) => T | Promise<T>,
): Promise<T> {
  const progress = progressOn(terminal.stderr);
  try {
    return await work({
      door: "argv",
      command: name,
      cwd: terminal.cwd,
      env: terminal.env,
      permit: permitFor(writes),
      readStdin: terminal.readStdin,
      omitPassedRows,
      async proceed(done, total, label) {
        progress.show(done, total, label);
        return true;
      },
    });
  } finally {
    progress.clear();
  }
}

export function commandFor<F extends Fields, R extends Report, W extends Write>(
  operation: Operation<F, R, W>,
  formats: Formats<R>,
): Command<F> {
  function run(input: InputOf<F>, invocation: Invocation): Result<Answer<R>> | Promise<Result<Answer<R>>> {
    if (input.write === "-" && invocation.format === "json") {
      return refuse("INVOCATION-STDOUT", EXIT.malformed, "--write - and --format json both need stdout");
    }
    const omitPassedRows =
      { human: formats.hidesPassedRows, json: formats.jsonHidesPassedRows }[invocation.format] === true;
    return inContext(invocation, { writes: operation.writes, omitPassedRows }, (context) =>
      operation.run(input, context),
    );
  }
  return {
    summary: operation.summary,
    example: operation.example,
    input: operation.input,
    formats: ["human", "json", ...Object.keys(formats.others ?? {})],
    execute: async (input, invocation) => present(invocation, await run(input, invocation), formats),
  };
}
