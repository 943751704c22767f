import { badArguments, EXIT, type ExitCode, type Failure, refuse } from "../core/diagnostic/result.ts";
import { listed, quote, sanitize } from "../core/diagnostic/text.ts";
import { type Command, type Invocation, loadCommand, type Registry, type RegistryEntry } from "../door/command.ts";
import { OutputError, ProcessError, type Terminal } from "../host/terminal.ts";
import { TOOL } from "../workspace/members.ts";
import { declare } from "./declare.ts";
import { execute, formatsOf, onCommandLine } from "./execute.ts";
import { arityFault, readInput, readTokens } from "./input.ts";
import { type Match, matchCommand, spellings, suggestCommand } from "./match.ts";
import { presentRefusal, viewOf } from "./present.ts";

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

function formatFault(command: Command, format: string, quiet: boolean): Failure | undefined {
  const formats = formatsOf(command);
  const code = "quiet" in command.input ? "INVOCATION-OPTIONS" : "INVOCATION-FORMAT";
  if (quiet && format === "json") return refuse(code, EXIT.malformed, "--quiet cannot be used with --format json");
  if (formats.length === 0 || formats.includes(format)) return undefined;
  return refuse(code, EXIT.malformed, `--format must be ${listed(formats, "or")}, not ${quote(format)}`);
}

async function printHelp(
  registry: Registry,
  { path, command }: Pick<Match, "path" | "command">,
  invocation: Invocation,
): Promise<ExitCode> {
  const { commandHelp, groupHelp } = await import("./help.ts");
  const view = viewOf(invocation);
  invocation.terminal.stdout.write(await (command ? commandHelp(command, view) : groupHelp(registry, path, view)));
  return EXIT.ok;
}

async function runCommand(
  registry: Registry,
  entry: RegistryEntry,
  args: readonly string[],
  early: Invocation,
): Promise<ExitCode> {
  const command = onCommandLine(await loadCommand(entry));
  const tokens = readTokens(declare(entry.alias ?? entry.name, command), args);
  if (!tokens.ok) return presentRefusal(early, ((await registry.reserved([entry.name, ...args])) ?? tokens).refusal);
  const last = (flag: string): string | boolean | undefined => tokens.value.flags.get(flag)?.at(-1);
  if (last("help")) return printHelp(registry, { path: entry.name, command: entry }, early);
  const format = String(last("format") ?? formatsOf(command)[0] ?? "human");
  const invocation = { ...early, format, pretty: last("pretty") === true, noColor: last("no-color") === true };
  const fault = arityFault(command, tokens.value.positionals) ?? formatFault(command, format, last("quiet") === true);
  const input = fault ?? readInput(command, tokens.value);
  if (input.ok) return execute(command, input.value, invocation);
  return presentRefusal(input.refusal.code === "JPS-INVOCATION-ARGUMENTS" ? early : invocation, input.refusal);
}

async function dispatch(
  registry: Registry,
  args: readonly string[],
  terminal: Terminal,
  asksHelp = false,
): Promise<ExitCode> {
  const known = spellings(registry);
  const match = matchCommand(known, args);
  const { path, command, rest, strays } = match;
  const [stray] = strays;
  if (!command && stray === "help") {
    const others = [...args.slice(0, -strays.length), ...strays.slice(1)];
    return dispatch(registry, others, terminal, true);
  }
  const early = unparsed(command?.name ?? path, args, terminal);
  // A command that is also a group takes no argument, so a word after it is a mistyped member of the group.
  const mistyped = stray !== undefined && (!command || [...known.keys()].some((name) => name.startsWith(`${path} `)));
  if (command && !asksHelp && !mistyped) return runCommand(registry, command, rest, early);
  if (mistyped) {
    const reserved = await registry.reserved([path, ...strays]);
    if (reserved) return presentRefusal({ ...early, name: reserved.name }, reserved.refusal);
    const typed = `${path} ${stray}`.trimStart();
    return presentRefusal(early, badArguments(`unknown command ${quote(typed)}`, suggestCommand(known, typed)).refusal);
  }
  if (path === "" && rest.some((arg) => arg === "-v" || arg === "--version")) {
    terminal.stdout.write(`${TOOL.name} ${TOOL.version}\n`);
    return EXIT.ok;
  }
  const unknown = asksHelp ? undefined : rest.find((arg) => !["-h", "--help", "--pretty", "--no-color"].includes(arg));
  if (unknown === undefined) return printHelp(registry, match, early);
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
  registry: Registry,
  args: readonly string[],
  terminal: Terminal,
): Promise<ExitCode> {
  const exit = await dispatch(registry, args, terminal).catch((error: unknown) =>
    reportFault(error, unparsed("", args, terminal)),
  );
  return exit === EXIT.ok ? exit : (matchCommand(spellings(registry), args).command?.faultExit ?? exit);
}
