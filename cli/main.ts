import { runCommandLine } from "./argv/run.ts";
import { registry } from "./commands/registry.ts";
import { processTerminal } from "./host/terminal.ts";

process.exitCode = await runCommandLine(registry, process.argv.slice(2), processTerminal());
