import { EXIT, type ExitCode, refuse } from "../core/diagnostic/result.ts";
import { type Command, type Context, type Invocation, writesOf } from "../door/command.ts";
import { flag } from "../door/field.ts";
import { permitFor, type Write } from "../host/permit.ts";
import { onDisk } from "../workspace/workspace.ts";
import { present, presentRefusal } from "./present.ts";
import { type Progress, progressOn } from "./progress.ts";

type Input = Readonly<Record<string, unknown>>;

const watchField = flag({ argv: "--watch", help: "Run again whenever one of the project's files changes" });

/** The command with the flags that only this door offers. */
export function onCommandLine(command: Command): Command {
  return command.isWatchable ? { ...command, input: { ...command.input, watch: watchField } } : command;
}

/** The values of `--format`, the default first. With none, the command has no such flag. */
export function formatsOf({ run, formats, ownFormats = [] }: Command): string[] {
  if (!run && !formats) return [...ownFormats];
  return ["human", "json", ...Object.keys(formats?.others ?? {}), ...ownFormats];
}

function contextFor(command: Command, input: Input, invocation: Invocation, progress: Progress): Context<Write> {
  const { name, terminal, format } = invocation;
  const { hidesPassedRows, jsonHidesPassedRows } = command.formats ?? {};
  return {
    ...onDisk(terminal, typeof input.config === "string" ? input.config : undefined),
    door: "argv",
    command: name,
    permit: permitFor(writesOf(command, input)),
    readStdin: terminal.readStdin,
    isConfined: false,
    omitPassedRows: { human: hidesPassedRows, json: jsonHidesPassedRows }[format] === true,
    mostFailingRows: format === "human" ? command.formats?.mostFailingRows : undefined,
    async proceed(done, total, label) {
      progress.show(done, total, label);
      return true;
    },
  };
}

async function executeOnce(command: Command, input: Input, invocation: Invocation): Promise<ExitCode> {
  if (input.write === "-" && invocation.format === "json") {
    const clash = refuse("INVOCATION-STDOUT", EXIT.malformed, "--write - and --format json both need stdout");
    return presentRefusal(invocation, clash.refusal);
  }
  const progress = progressOn(invocation.terminal.stderr);
  const context = contextFor(command, input, invocation, progress);
  if (command.execute) return command.execute(input, context, invocation);
  if (!command.run) throw new Error(`the command ${invocation.name} has neither run nor execute`);
  const result = await Promise.resolve(command.run(input, context)).finally(progress.clear);
  return present(invocation, result, command.formats ?? {});
}

export async function execute(command: Command, input: Input, invocation: Invocation): Promise<ExitCode> {
  const run = (): Promise<ExitCode> => executeOnce(command, input, invocation);
  if (!input.watch) return run();
  const { watch } = await import("./watch.ts");
  return watch(run, invocation, input);
}
