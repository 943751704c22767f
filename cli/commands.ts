import type { Sections } from "./argv/command.ts";
import { operationCommands } from "./argv/commands.ts";

/** Every command of the executable. */
export const commands: Sections = [...operationCommands];
