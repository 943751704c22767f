import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import type { LoadedPack } from "../evaluate/admit.ts";
import { DOCUMENT_BYTES } from "../json/limits.ts";
import { sourceFromText } from "../json/source.ts";
import { stringify } from "../json/stringify.ts";
import { type SheetToWrite, writeWorkbook } from "../sheet/xlsx/write.ts";
import { identityOf } from "./document.ts";
import type { PackFormat, TableFormat } from "./format.ts";
import type { PageText } from "./page.ts";
import { readTableSource } from "./read.ts";
import { SETTINGS_SHEET } from "./workbook.ts";
import { writeMarkdown } from "./write-markdown.ts";
import { pageOfDraft } from "./write-page.ts";

/** What a spreadsheet program allows as a sheet's name. */
const SHEET_NAME = /^[^[\]:*?/\\']{1,31}$/;

function bytesOf(text: string): Uint8Array {
  return sourceFromText("", text).bytes;
}

function sheetsOf({ settings, title, question, sections }: PageText): SheetToWrite[] {
  const lowerCase = sections.map(({ heading }) => heading.toLowerCase());
  const tables = sections.map(({ heading, table }, index): SheetToWrite => {
    const fits = SHEET_NAME.test(heading) && lowerCase.indexOf(heading.toLowerCase()) === index;
    return { name: heading, rows: fits ? table : [[heading], ...table], headings: fits ? [0] : [0, 1] };
  });
  const about = [["title", title], ...(question ? [["question", question]] : []), ...settings];
  return [{ name: SETTINGS_SHEET, rows: about }, ...tables];
}

/** A pack that was written as tables, in another format. For JSON it must be valid. */
export function convertPack(
  { source, document }: LoadedPack,
  from: TableFormat,
  to: Exclude<PackFormat, "dmn">,
): Result<Uint8Array> {
  if (to === "json") {
    const indented = bytesOf(`${stringify(document, { indent: true })}\n`);
    return ok(indented.length <= DOCUMENT_BYTES ? indented : bytesOf(`${stringify(document)}\n`));
  }
  const read = readTableSource(source, from);
  if (!read.ok) return read;
  const { draft, reading } = read.value;
  if (draft === undefined) {
    const [fault] = "diagnostics" in reading ? reading.diagnostics : [];
    return refuse("CONVERT-SOURCE", EXIT.failed, fault?.message ?? "", {
      hint: fault?.hint,
      location: fault?.location,
    });
  }
  const page = pageOfDraft(draft, identityOf(draft));
  return to === "xlsx" ? writeWorkbook(sheetsOf(page)) : ok(bytesOf(writeMarkdown(page)));
}
