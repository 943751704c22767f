import { count, sanitize } from "../../diagnostic/text.ts";
import type { GraphSchemaReport } from "../../operations/graphs/schema.ts";
import type { Formats } from "../formats.ts";
import { page } from "../layout.ts";

export const formats: Formats<GraphSchemaReport> = {
  human: ({ schemaId, bytes, sha256, writtenTo }, view) =>
    page([
      view.strong(schemaId),
      `${count(bytes, "byte")}, SHA-256 ${sha256}`,
      writtenTo ? `Written to ${sanitize(writtenTo)}.` : "Print it with --write -, or save it with --write <file>.",
    ]),
};
