import { columns, indent, page } from "../report/layout.ts";
import type { View } from "../report/view.ts";
import type { Sections } from "./command.ts";
import { argvFields, declare } from "./declare.ts";
import type { Named } from "./match.ts";

function titled(title: string, rows: readonly (readonly string[])[], view: View): string[] {
  return rows.length === 0 ? [] : [view.strong(title), ...indent(columns(rows))];
}

export async function commandHelp({ name, entry }: Named, view: View): Promise<string> {
  const command = await entry.load();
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
export async function groupHelp(sections: Sections, group: string, view: View): Promise<string> {
  const blocks = sections.map(async ([heading, commands]) => {
    const members = Object.entries(commands).filter(([name]) => group === "" || name.startsWith(`${group} `));
    const rows = members.map(async ([name, { alias, load }]) => [
      group === "" ? (alias ?? name) : name,
      (await load()).summary,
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
