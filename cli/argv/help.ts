import { loadCommand, type Registry, type RegistryEntry } from "../door/command.ts";
import { columns, indent, page } from "../report/layout.ts";
import type { View } from "../report/view.ts";
import { argvFields, declare } from "./declare.ts";
import { onCommandLine } from "./execute.ts";

function titled(title: string, rows: readonly (readonly string[])[], view: View): string[] {
  return rows.length === 0 ? [] : [view.strong(title), ...indent(columns(rows))];
}

export async function commandHelp(entry: RegistryEntry, view: View): Promise<string> {
  const { name } = entry;
  const command = onCommandLine(await loadCommand(entry));
  const { rawName, description, options, examples } = declare(entry.alias ?? name, command);
  return page(
    [description],
    [
      `${view.strong("Usage:")} jpack ${rawName} [flags]`,
      ...(entry.alias ? [`${view.strong("Also:")}  jpack ${name}`] : []),
    ],
    titled(
      "Arguments",
      argvFields(command).positionals.map(({ usage, field }) => [usage, field.help]),
      view,
    ),
    titled(
      "Flags",
      options.map((option) => [option.rawName, option.description]),
      view,
    ),
    titled(
      "Example",
      examples.map((example) => [String(example)]),
      view,
    ),
  );
}

/** The commands whose long name starts with `group`, or all of them. */
export async function groupHelp({ sections }: Registry, group: string, view: View): Promise<string> {
  const blocks = Object.entries(sections).map(async ([heading, commands]) => {
    const members = commands.filter(({ name }) => group === "" || name.startsWith(`${group} `));
    const rows = members.map(async (entry) => [
      group === "" ? (entry.alias ?? entry.name) : entry.name,
      (await loadCommand(entry)).summary,
    ]);
    return titled(heading, await Promise.all(rows), view);
  });
  return page(
    group === "" ? ["jpack tests, proves and evaluates Judgment Packs."] : [],
    [`${view.strong("Usage:")} jpack <command> [flags]`],
    ...(await Promise.all(blocks)),
    ["`jpack help <command>` gives a command's flags and an example."],
  );
}
