import { badArguments, EXIT, type ExitCode, type Failure, refuse } from "../core/diagnostic/result.ts";
import { listed, quote, sanitize } from "../core/diagnostic/text.ts";
import { TOOL } from "../operations/envelope.ts";
import type { Command, Invocation, Sections } from "./command.ts";
import { declare } from "./declare.ts";
import { arityFault, readInput } from "./input.ts";
import { type Match, matchCommand, type Named, spellings, suggestCommand } from "./match.ts";
import { presentRefusal, viewOf } from "./present.ts";
import { OutputError, ProcessError, type Terminal } from "./terminal.ts";
import { readTokens } from "./tokens.ts";

/** How to report a call whose arguments do not parse. */
function unparsed(name: string, args: readonly string[], terminal: Terminal): Invocation {
  const json = args.some((arg, index) => arg === "--format=json" || (arg === "--format" && args[index + 1] === "json"));
  return {
    name: name || "jpack",
    terminal,
    format: json ? "json" : "human",
    pretty: false,
    noColor: args.includes("--no-color"),
  };
}

function formatFault({ formats, input }: Command, format: string, quiet: boolean): Failure | undefined {
  const code = "quiet" in input ? "INVOCATION-OPTIONS" : "INVOCATION-FORMAT";
  if (quiet && format === "json") return refuse(code, EXIT.malformed, "--quiet cannot be used with --format json");
  if (formats.length === 0 || formats.includes(format)) return undefined;
  return refuse(code, EXIT.malformed, `--format must be ${listed(formats, "or")}, not ${quote(format)}`);
}

async function printHelp(
  sections: Sections,
  { path, command }: Pick<Match, "path" | "command">,
  invocation: Invocation,
): Promise<ExitCode> {
  const { commandHelp, groupHelp } = await import("./help.ts");
  const view = viewOf(invocation);
  invocation.terminal.stdout.write(await (command ? commandHelp(command, view) : groupHelp(sections, path, view)));
  return EXIT.ok;
}

async function runCommand(
  sections: Sections,
  named: Named,
  args: readonly string[],
  early: Invocation,
): Promise<ExitCode> {
  const command = await named.entry.load(args);
  const tokens = readTokens(declare(named.entry.alias ?? named.name, command), args);
  if (!tokens.ok) return presentRefusal(early, tokens.refusal);
  const last = (flag: string): string | boolean | undefined => tokens.value.flags.get(flag)?.at(-1);
  if (last("help")) return printHelp(sections, { path: named.name, command: named }, early);
  const format = String(last("format") ?? command.formats[0] ?? "human");
  const invocation = { ...early, format, pretty: last("pretty") === true, noColor: last("no-color") === true };
  const fault = arityFault(command, tokens.value.positionals) ?? formatFault(command, format, last("quiet") === true);
  const input = fault ?? readInput(command, tokens.value);
  if (input.ok) return command.execute(input.value, invocation);
  return presentRefusal(input.refusal.code === "JPS-INVOCATION-ARGUMENTS" ? early : invocation, input.refusal);
}

async function dispatch(
  sections: Sections,
  args: readonly string[],
  terminal: Terminal,
  asksHelp = false,
): Promise<ExitCode> {
  const known = spellings(sections);
  const match = matchCommand(known, args);
  const { path, command, rest, strays } = match;
  const [stray] = strays;
  if (!command && stray === "help") {
    const others = [...args.slice(0, -strays.length), ...strays.slice(1)];
    return dispatch(sections, others, terminal, true);
  }
  const early = unparsed(command?.name ?? path, args, terminal);
  // A command that is also a group takes no argument, so a word after it is a mistyped member of the group.
  const mistyped = stray !== undefined && (!command || [...known.keys()].some((name) => name.startsWith(`${path} `)));
  if (command && !asksHelp && !mistyped) return runCommand(sections, command, rest, early);
  if (mistyped) {
    const { reservedCommand, unsupported } = await import("../operations/records/reserved.ts");
    const reserved = reservedCommand([path, ...strays]);
    if (reserved) return presentRefusal({ ...early, name: reserved }, unsupported(`\`${reserved}\``).refusal);
    const typed = `${path} ${stray}`.trimStart();
    return presentRefusal(early, badArguments(`unknown command ${quote(typed)}`, suggestCommand(known, typed)).refusal);
  }
  if (path === "" && rest.some((arg) => arg === "-v" || arg === "--version")) {
    terminal.stdout.write(`${TOOL.name} ${TOOL.version}\n`);
    return EXIT.ok;
  }
  const unknown = asksHelp ? undefined : rest.find((arg) => !["-h", "--help", "--pretty", "--no-color"].includes(arg));
  if (unknown === undefined) return printHelp(sections, match, early);
  return presentRefusal(early, badArguments(`${quote(unknown)} needs a command`, "`jpack help` lists them").refusal);
}

function reportFault(error: unknown, invocation: Invocation): ExitCode {
  const lost = error instanceof OutputError;
  try {
    if (lost) invocation.terminal.stderr.write(`error: cannot write the output: ${sanitize(error.message)}\n`);
    else if (error instanceof ProcessError)
      presentRefusal(invocation, refuse("INPUT-READ", EXIT.io, error.message).refusal);
    else {
      const message = `jpack has a fault, and gave no answer: ${error instanceof Error ? error.stack : String(error)}`;
      presentRefusal(invocation, refuse("INTERNAL", EXIT.internal, message.replace(/\n\s*/g, " | ")).refusal);
    }
  } catch {
    // There is nowhere left to say it. The exit status still does.
  }
  return error instanceof ProcessError ? EXIT.io : EXIT.internal;
}

export async function runCommandLine(
  sections: Sections,
  args: readonly string[],
  terminal: Terminal,
): Promise<ExitCode> {
  try {
    return await dispatch(sections, args, terminal);
  } catch (error) {
    return reportFault(error, unparsed("", args, terminal));
  }
}
