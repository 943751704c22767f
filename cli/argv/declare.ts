import { cac, type Command as Declaration } from "cac";
import { listed } from "../core/diagnostic/text.ts";
import type { Command } from "../door/command.ts";
import type { Field } from "../door/field.ts";
import { formatsOf } from "./execute.ts";

export interface Spelled {
  readonly key: string;
  readonly field: Field<unknown>;
  /** As the field declares it. */
  readonly usage: string;
}

export function argvFields({ input }: Command): { readonly flags: Spelled[]; readonly positionals: Spelled[] } {
  const spelled = Object.entries(input).flatMap(([key, field]) =>
    field.argv ? { key, field, usage: field.argv.name } : [],
  );
  return {
    flags: spelled.filter(({ usage }) => usage.startsWith("-")),
    positionals: spelled.filter(({ usage }) => !usage.startsWith("-")),
  };
}

/** `id` for `--id <id>`. cac's own name for it is camel-cased, and loses a leading `no-`. */
export function flagName(usage: string): string {
  return /--([^ ]+)/.exec(usage)?.[1] ?? usage;
}

/** The cac declaration that parsing and help are both derived from. */
export function declare(name: string, command: Command): Declaration {
  const { flags, positionals } = argvFields(command);
  const usage = [name, ...positionals.map((positional) => positional.usage)].join(" ");
  const declaration = cac("jpack").command(usage, command.summary).example(command.example);
  for (const { usage, field } of flags) declaration.option(usage, field.help);
  const formats = formatsOf(command);
  if (formats.length > 0) declaration.option("--format <format>", listed(formats, "or"));
  return declaration
    .option("--pretty", "Indent JSON")
    .option("--no-color", "Use no colour")
    .option("-h, --help", "Show this help");
}
