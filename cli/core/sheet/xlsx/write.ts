import { strToU8, zipSync } from "fflate/browser";
import { EXIT, ok, type Result, refuse } from "../../diagnostic/result.ts";
import { count, quote } from "../../diagnostic/text.ts";
import { columnLetters } from "../sheet.ts";

export interface SheetToWrite {
  /** It is shortened, and numbered, as far as a spreadsheet program requires. */
  readonly name: string;
  /** An empty text is a blank cell. */
  readonly rows: readonly (readonly string[])[];
  /** The rows to show in bold, counted from 0. */
  readonly headings?: readonly number[];
  /** Texts to offer in a drop-down list under the first row of one column. Others can still be typed. */
  readonly choices?: { readonly column: number; readonly texts: readonly string[] };
}

const LONGEST_CELL = 32_767;
const LONGEST_NAME = 31;
const LONGEST_CHOICES = 255;
const NARROWEST = 10;
const WIDEST = 60;
const LAST_COLUMN = 16_384;

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/** Each has the format "Text", so that `1-5` or `007` also stays as typed when the owner edits it. */
const STYLE = { plain: 1, heading: 2, wrapped: 3 };
const STYLES = `<styleSheet xmlns="${MAIN}">
<fonts count="2">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="4">
<xf xfId="0"/>
<xf xfId="0" numFmtId="49" applyNumberFormat="1"/>
<xf xfId="0" numFmtId="49" applyNumberFormat="1" fontId="1" applyFont="1"/>
<xf xfId="0" numFmtId="49" applyNumberFormat="1" applyAlignment="1"><alignment wrapText="1"/></xf>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>`;

/** What XML cannot hold, and a `_` that would be read as the start of the escape for it. */
const UNWRITABLE = /[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|_(?=x[0-9A-Fa-f]{4})/gu;

function escapeXml(text: string): string {
  return text
    .replace(UNWRITABLE, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function sheetNames(sheets: readonly SheetToWrite[]): string[] {
  const taken = new Set(["history"]);
  return sheets.map(({ name }) => {
    const allowed = name.replace(/[[\]:*?/\\'\p{Cc}]/gu, " ").trim() || "Sheet";
    for (let copy = 1; ; copy++) {
      const suffix = copy === 1 ? "" : ` ${copy}`;
      const candidate = allowed.slice(0, LONGEST_NAME - suffix.length).replace(/[\ud800-\udbff]$/, "") + suffix;
      if (taken.has(candidate.toLowerCase())) continue;
      taken.add(candidate.toLowerCase());
      return candidate;
    }
  });
}

function columnsXml({ rows }: SheetToWrite): string {
  const widths: number[] = [];
  for (const row of rows) {
    // A row of one cell is a title or a remark, which may run on over the blank cells beside it.
    for (const [index, text] of row.entries()) {
      widths[index] = Math.max(widths[index] ?? NARROWEST, row.length > 1 ? Math.min(WIDEST, text.length + 2) : 0);
    }
  }
  const column = (first: number, last: number, width: number): string =>
    `<col min="${first}" max="${last}" width="${width}" customWidth="1" style="${STYLE.plain}"/>`;
  const used = widths.map((width, index) => column(index + 1, index + 1, width));
  const rest = widths.length < LAST_COLUMN ? column(widths.length + 1, LAST_COLUMN, NARROWEST) : "";
  return `<cols>${used.join("")}${rest}</cols>`;
}

function rowXml(row: readonly string[], number: number, isHeading: boolean): string {
  const cells = row.map((text, index) => {
    if (text === "") return "";
    const style = isHeading ? STYLE.heading : text.includes("\n") ? STYLE.wrapped : STYLE.plain;
    const content = `<is><t xml:space="preserve">${escapeXml(text)}</t></is>`;
    return `<c r="${columnLetters(index)}${number}" s="${style}" t="inlineStr">${content}</c>`;
  });
  return `<row r="${number}">${cells.join("")}</row>`;
}

function choicesXml({ rows, choices }: SheetToWrite): string {
  if (choices === undefined || rows.length < 2) return "";
  const list = choices.texts.join(",");
  if (list.length > LONGEST_CHOICES || choices.texts.some((text) => /[",]/.test(text))) return "";
  const letters = columnLetters(choices.column);
  const opening = `<dataValidation type="list" allowBlank="1" sqref="${letters}2:${letters}${rows.length}">`;
  return `<dataValidations count="1">${opening}<formula1>"${escapeXml(list)}"</formula1></dataValidation></dataValidations>`;
}

function worksheetXml(sheet: SheetToWrite): string {
  const headings = new Set(sheet.headings);
  const rows = sheet.rows.map((row, index) => rowXml(row, index + 1, headings.has(index))).join("");
  return `<worksheet xmlns="${MAIN}">${columnsXml(sheet)}<sheetData>${rows}</sheetData>${choicesXml(sheet)}</worksheet>`;
}

function relationsXml(relations: readonly (readonly [type: string, target: string])[]): string {
  const entries = relations.map(
    ([type, target], index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${entries.join("")}</Relationships>`;
}

function contentTypesXml(worksheets: readonly string[]): string {
  return [
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
    '<Default Extension="xml" ContentType="application/xml"/>',
    `<Override PartName="/xl/workbook.xml" ContentType="${CONTENT}.sheet.main+xml"/>`,
    `<Override PartName="/xl/styles.xml" ContentType="${CONTENT}.styles+xml"/>`,
    ...worksheets.map((part) => `<Override PartName="/xl/${part}" ContentType="${CONTENT}.worksheet+xml"/>`),
    "</Types>",
  ].join("");
}

function workbookXml(names: readonly string[]): string {
  const entries = names.map(
    (name, index) => `<sheet name="${escapeXml(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  return `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets>${entries.join("")}</sheets></workbook>`;
}

/** An .xlsx workbook in which every cell is text, and none a formula. The same sheets give the same bytes. */
export function writeWorkbook(sheets: readonly SheetToWrite[]): Result<Uint8Array> {
  const tooLong = sheets.flatMap(({ rows }) => rows.flat()).find((text) => text.length > LONGEST_CELL);
  if (tooLong !== undefined) {
    const message = `${quote(tooLong)} is longer than the ${count(LONGEST_CELL, "character")} that a cell holds`;
    return refuse("RESOURCE-TABLE-BYTE-LIMIT", EXIT.io, message, { hint: "write another format than .xlsx" });
  }
  const worksheets = sheets.map((sheet, index) => ({ part: `worksheets/sheet${index + 1}.xml`, sheet }));
  const parts: [name: string, xml: string][] = [
    ["[Content_Types].xml", contentTypesXml(worksheets.map(({ part }) => part))],
    ["_rels/.rels", relationsXml([["officeDocument", "xl/workbook.xml"]])],
    ["xl/workbook.xml", workbookXml(sheetNames(sheets))],
    [
      "xl/_rels/workbook.xml.rels",
      relationsXml([...worksheets.map(({ part }) => ["worksheet", part] as const), ["styles", "styles.xml"]]),
    ],
    ["xl/styles.xml", STYLES],
  ];
  for (const { part, sheet } of worksheets) parts.push([`xl/${part}`, worksheetXml(sheet)]);
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  const files = Object.fromEntries(parts.map(([name, xml]) => [name, strToU8(declaration + xml)]));
  // An archive records local time, so a local date is written alike in every time zone.
  return ok(zipSync(files, { mtime: new Date(2000, 0, 1, 12) }));
}
