import { count, sanitize } from "../core/diagnostic/text.ts";
import type { PrintedMembers } from "../workspace/documents.ts";
import type { Report } from "../workspace/workspace.ts";
import type { Formats } from "./formats.ts";

export function describeWritten({ writtenTo = "", bytes }: PrintedMembers): string {
  return `Wrote ${sanitize(writtenTo)} (${count(bytes, "byte")})\n`;
}

/** For a document that went to a file. Any other is printed in place of the report. */
export const writtenFormats: Formats<Report & PrintedMembers> = { human: describeWritten };
