import { count, sanitize } from "../core/diagnostic/text.ts";
import type { Report } from "../operations/operation.ts";
import type { PrintedMembers } from "../operations/printed.ts";
import type { Formats } from "./formats.ts";

export function describeWritten({ writtenTo = "", bytes }: PrintedMembers): string {
  return `Wrote ${sanitize(writtenTo)} (${count(bytes, "byte")})\n`;
}

/** For a document that went to a file. Any other is printed in place of the report. */
export const formats: Formats<Report & PrintedMembers> = { human: describeWritten };
