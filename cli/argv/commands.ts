import type { Entry, Report } from "../operations/operation.ts";
import { sections } from "../operations/table.ts";
import type { Formats } from "../report/formats.ts";
import { formatTable } from "../report/table.ts";
import type { Command, CommandEntry, Sections } from "./command.ts";
import { withBatchesAndGates } from "./evaluate/hook.ts";
import { commandFor } from "./operation-command.ts";
import { watchable } from "./watchable.ts";

type Extension = (command: Command, args: readonly string[] | undefined) => Command | Promise<Command>;

/** What only a command line can add to an operation. */
const EXTENSIONS: Readonly<Record<string, Extension>> = {
  "packs test": watchable,
  "experimental graph test": watchable,
  check: watchable,
  "experimental evaluate": withBatchesAndGates,
};

function entryFor(name: string, { alias, load }: Entry): CommandEntry {
  return {
    alias,
    async load(args) {
      const [{ operation }, renderers] = await Promise.all([load(), formatTable[name]?.()]);
      // Each area's FormatTable has already tied these renderers to this operation's report.
      const command = commandFor(operation, (renderers?.formats ?? {}) as Formats<Report>);
      return EXTENSIONS[name]?.(command, args) ?? command;
    },
  };
}

export const operationCommands: Sections = sections.map(([heading, table]) => [
  heading,
  Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, entryFor(name, entry)])),
]);
