import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { document, required, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { type DeclareReport, declare } from "../../workspace/declare.ts";
import { configField } from "../fields.ts";

/** For a pack that went to a file. Any other is printed in place of the report. */
const formats: Formats<DeclareReport> = {
  human: ({ writtenTo = "", inputs }) =>
    `Wrote ${sanitize(writtenTo)}, with ${count(Object.keys(inputs).length, "input")} declared.\n`,
};

export const command = defineCommand({
  summary:
    "Print a pack with its inputs declared from how its rules use them, so that null and JSON numbers pass no check.",
  example: "jpack packs declare refunds --write refunds.typed.pack.json",
  writes: ["new-file"],
  input: {
    pack: required(document({ argv: "<pack>", help: "A pack file, or the id of one of the project's packs" })),
    write: text({ argv: "--write <file>", help: "Create this file instead of printing the pack" }),
    config: configField,
  },
  run: declare,
  formats,
});
