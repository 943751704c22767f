import { ok, type Result } from "../../diagnostic/result.ts";
import type { Source } from "../../json/source.ts";
import type { DateSystem } from "../dates.ts";
import { foreignFormat } from "../file-kind.ts";
import { refuseSheet, refuseSize, type SheetRow, startOf } from "../sheet.ts";
import { damaged, Unreadable } from "./damage.ts";
import { type Format, formatOf } from "./stored.ts";
import { type Book, readWorksheet, richText } from "./worksheet.ts";
import { walkPart } from "./xml.ts";
import { Archive } from "./zip.ts";

export interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  readonly dateSystem: DateSystem;
  readonly rows: readonly SheetRow[];
}

/** A sheet of which only the first rows have been read. */
export interface OpenSheet extends Sheet {
  /** The others, once. If damage ends them early, the last is a row with that fault. */
  readonly rest: Iterable<SheetRow>;
}

interface Reading {
  readonly which: Which;
  readonly firstRows: number;
}

type Which = "visible" | "all";

interface Relation {
  /** The last segment of its type's URI. */
  readonly type: string;
  readonly part: string;
}

const RESAVE = "save it again as .xlsx or CSV";
const MOST_CELLS = 2 ** 25;

function resolve(folder: string, target: string): string {
  const segments: string[] = [];
  for (const segment of (target.startsWith("/") ? target : folder + target).split("/")) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return segments.join("/").toLowerCase();
}

/** The parts that `part` refers to, by id. The archive itself is the part named "". */
function relationsOf(archive: Archive, part: string): Map<string, Relation> {
  const folder = part.slice(0, part.lastIndexOf("/") + 1);
  const relations = new Map<string, Relation>();
  walkPart(archive, `${folder}_rels/${part.slice(folder.length)}.rels`, {
    open(name, attribute) {
      if (name !== "Relationship") return;
      const type = attribute("Type")?.split("/").at(-1) ?? "";
      relations.set(attribute("Id") ?? "", { type, part: resolve(folder, attribute("Target") ?? "") });
    },
  });
  return relations;
}

function partOf(relations: ReadonlyMap<string, Relation>, type: string): string | undefined {
  return [...relations.values()].find((relation) => relation.type === type)?.part;
}

function readFormats(archive: Archive, part: string): Format[] {
  const codes = new Map<number, string | undefined>();
  const ids: number[] = [];
  let section = "";
  let beforeAlternatives = 0;
  walkPart(archive, part, {
    open(name, attribute) {
      if (["numFmts", "cellStyleXfs", "cellXfs", "dxfs"].includes(name)) section = name;
      const id = Number(attribute("numFmtId") ?? 0);
      if (name === "numFmt" && section === "numFmts") codes.set(id, attribute("formatCode"));
      if (name === "xf" && section === "cellXfs") ids.push(id);
      if (name === "AlternateContent") beforeAlternatives = ids.length;
    },
    close(name) {
      // A style with no fallback still has its place, by which the later ones are numbered.
      if (name === "AlternateContent" && section === "cellXfs" && ids.length === beforeAlternatives) ids.push(0);
      if (name === section) section = "";
    },
  });
  return ids.map((id) => formatOf(id, codes.get(id)));
}

function mainPart(archive: Archive): string {
  if (archive.has("content.xml")) throw new Unreadable("the file is an OpenDocument file, not an .xlsx workbook");
  if (archive.has("index/document.iwa")) throw new Unreadable("the file is a Numbers document, not an .xlsx workbook");
  const part = archive.has("_rels/.rels") ? partOf(relationsOf(archive, ""), "officeDocument") : undefined;
  if (part === undefined) throw new Unreadable("the file is a zip archive, not an .xlsx workbook");
  if (part.endsWith(".bin")) throw new Unreadable("the file is a binary .xlsb workbook");
  if (/^(?:word|ppt)\//.test(part)) throw new Unreadable("the file is a Word or PowerPoint document");
  return part;
}

function* restOf(rows: Iterable<SheetRow>, after: number): Generator<SheetRow> {
  let next = after + 1;
  try {
    for (const row of rows) {
      next = row.row + 1;
      yield row;
    }
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const fault = { message: `from here on, no row was read: ${error.message}`, hint: RESAVE };
    yield { line: next, row: next, cells: [], fault };
  }
}

function opened(all: Generator<SheetRow>, firstRows: number): Pick<OpenSheet, "rows" | "rest"> {
  const rows: SheetRow[] = [];
  while (rows.length < firstRows) {
    const next = all.next();
    if (next.done) break;
    rows.push(next.value);
  }
  return { rows, rest: restOf(all, rows.at(-1)?.row ?? 0) };
}

function readSheets(archive: Archive, { which, firstRows }: Reading): OpenSheet[] {
  const main = mainPart(archive);
  const relations = relationsOf(archive, main);
  const wanted: { name: string; isHidden: boolean; part: string }[] = [];
  let dateSystem: DateSystem = 1900;
  let isUncomputed = false;
  walkPart(archive, main, {
    open(name, attribute) {
      const isSet = (flag: string): boolean => ["1", "true"].includes(attribute(flag) ?? "");
      if (name === "calcPr") isUncomputed = isSet("fullCalcOnLoad");
      if (name === "workbookPr" && isSet("date1904")) dateSystem = 1904;
      const isHidden = ["hidden", "veryHidden"].includes(attribute("state") ?? "");
      if (name !== "sheet" || (isHidden && which === "visible")) return;
      const relation = relations.get(attribute("id") ?? "");
      if (relation === undefined) throw damaged("one of its sheets is missing");
      if (relation.type === "worksheet") wanted.push({ name: attribute("name") ?? "", isHidden, part: relation.part });
    },
  });
  const strings: string[] = [];
  const shared = partOf(relations, "sharedStrings");
  const styles = partOf(relations, "styles");
  if (shared && archive.has(shared))
    walkPart(
      archive,
      shared,
      richText("si", (text) => strings.push(text)),
    );
  const formats = styles && archive.has(styles) ? readFormats(archive, styles) : [];
  const book: Book = { archive, strings, formats, dateSystem, isUncomputed, room: MOST_CELLS };
  return wanted.map(({ part, ...sheet }) => ({
    ...sheet,
    dateSystem,
    ...opened(readWorksheet(book, part), firstRows),
  }));
}

/** The sheets of an .xlsx workbook, in its order. */
export function readWorkbook(source: Source, which: Which = "visible"): Result<Sheet[]> {
  return openSheets(source, { which, firstRows: Number.POSITIVE_INFINITY });
}

/** The same, without holding a large sheet's rows. */
export function openSheets({ name, bytes }: Source, reading: Reading): Result<OpenSheet[]> {
  const foreign = foreignFormat(bytes);
  if (foreign) return refuseSheet("FORMAT", foreign, startOf(name));
  try {
    return ok(readSheets(new Archive(bytes), reading));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const { message, isLimit } = error;
    if (!isLimit) return refuseSheet("FORMAT", { message, hint: RESAVE }, startOf(name));
    return refuseSize({ message, hint: "save it as CSV" }, startOf(name));
  }
}
