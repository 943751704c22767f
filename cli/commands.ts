import type { Sections } from "./argv/command.ts";
import { operationCommands } from "./argv/commands.ts";
import { governCommands } from "./govern/commands.ts";

/** Every command of the executable. */
export const commands: Sections = [
  ...operationCommands,
  ["Agents", { mcp: { load: async () => (await import("./mcp/command.ts")).command }, ...governCommands }],
];
