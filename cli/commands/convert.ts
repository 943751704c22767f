import { defineCommand } from "../door/command.ts";
import { document, required, text } from "../door/field.ts";
import { writtenFormats } from "../report/written.ts";
import { convert } from "../workspace/convert.ts";

export const command = defineCommand({
  summary: "Write a Markdown, xlsx or DMN pack as Markdown, xlsx or JSON. Every form gives the same answers.",
  example: "jpack convert packs/discounts.pack.md --write discounts.pack.xlsx",
  writes: ["new-file"],
  input: {
    source: required(document({ argv: "<source>", help: "A pack file, or the id of one of the project's packs" })),
    write: required(
      text({ argv: "--write <file>", help: "The file to create, whose ending gives its format; - prints JSON" }),
    ),
  },
  run: convert,
  formats: writtenFormats,
});
