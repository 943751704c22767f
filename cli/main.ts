import { runCommandLine } from "./argv/run.ts";
import { processTerminal } from "./argv/terminal.ts";
import { commands } from "./commands.ts";

process.exitCode = await runCommandLine(commands, process.argv.slice(2), processTerminal());
