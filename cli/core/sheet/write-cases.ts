// Writes inputs as a sheet for a policy's owner to fill in, which then reads back as a matrix.
import { ok, type Result } from "../diagnostic/result.ts";
import { isDecimal } from "../json/decimal.ts";
import { isAncestor, select, tokensOf } from "../json/pointer.ts";
import { sourceFromText } from "../json/source.ts";
import { equalityKey, stringify } from "../json/stringify.ts";
import { isArray, isObject, type Json, member } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import type { Subject } from "./facts.ts";
import { Names } from "./header.ts";
import { SheetReader } from "./reader.ts";
import { csvCell } from "./write-csv.ts";
import { writeWorkbook } from "./xlsx/write.ts";

export interface CaseToWrite {
  readonly id: string;
  readonly origin: string;
  readonly facts: Json;
  readonly evidenceAvailability?: Json;
  readonly rationale: string;
}

export interface WrittenCases {
  readonly bytes: Uint8Array;
  /** The ids of the cases that would not read back as they are, such as one whose fact is an empty text. */
  readonly leftOut: readonly string[];
}

/** `1.125` would be a thousand to some readers, and `1.1250` to none. */
const AMBIGUOUS_NUMBER = /^-?[1-9][0-9]{0,2}\.[0-9]{3}$/;

function cellOf(value: Json | undefined, isNumeric: boolean): string {
  if (value === undefined) return "";
  const text = typeof value === "string" ? value : stringify(value);
  return isNumeric && AMBIGUOUS_NUMBER.test(text) ? `${text}0` : text;
}

/** The dotted path, unless that could mean something else. */
function headerOf(pointer: string, names: Names): string {
  const dotted = tokensOf(pointer).join(".");
  const meaning = names.meaningOf(dotted);
  const isPlain = /^[\p{L}\p{N}_]/u.test(dotted) && dotted === dotted.trim();
  return isPlain && meaning.role === "fact" && meaning.fits.join() === pointer ? dotted : pointer;
}

function textOfRows(rows: readonly (readonly string[])[], separator: string): string {
  // Without the mark, Excel reads UTF-8 as the machine's old code page.
  return `\ufeff${rows.map((row) => `${row.map(csvCell).join(separator)}\n`).join("")}`;
}

/** Equal for two facts that no comparison can tell apart, but for one with a number's spelling. */
function factKey(value: Json | undefined, pack: Pick<Pack, "facts">, isNumeric: boolean): string {
  if (value === undefined || (value === null && pack.facts)) return "";
  const isNumber = isNumeric && !isArray(value) && !isObject(value) && (pack.facts || isDecimal(value));
  return isNumber ? cellOf(value, true) : equalityKey(value);
}

/** The nodes of a graph, which all read each row, and those of them that get a column of expectations. */
interface GraphColumns {
  readonly subjects: readonly Subject[];
  readonly nodes: readonly string[];
}

/** `name` decides the format, by its ending. For a graph, `pack` is that of its result node. */
export function writeCases(
  name: string,
  pack: Pack,
  cases: readonly CaseToWrite[],
  graph?: GraphColumns,
): Result<WrittenCases> {
  const subjects = graph?.subjects ?? [pack];
  const names = new Names(subjects);
  const facts = names.pointers.map((pointer) => ({
    pointer,
    isNumeric: names.facts.some((own) => own.at(pointer)?.isNumeric),
  }));
  // A sheet cannot give both a fact and a part of it.
  const columns = facts.filter(({ pointer }) => !names.pointers.some((other) => isAncestor(pointer, other)));
  const header = [
    "id",
    ...columns.map(({ pointer }) => headerOf(pointer, names)),
    ...names.evidence.map((id) => `evidence:${id}`),
    "expect",
    ...(pack.facts?.outputs ?? []).map((output) => `expect:${output.name}`),
    ...(graph?.nodes ?? []).map((node) => `expect:${node}`),
  ];
  const rowOf = (each: CaseToWrite): string[] => {
    const cells = [
      each.id,
      ...columns.map(({ pointer, isNumeric }) => cellOf(select(each.facts, pointer), isNumeric)),
      ...names.evidence.map((id) => cellOf(member(each.evidenceAvailability ?? {}, id), false)),
    ];
    return header.map((_, index) => cells[index] ?? "");
  };
  const remarks = ["origin", "why this case"];
  const rows = cases.map((each) => [...rowOf(each), each.origin, each.rationale]);

  const trial = sourceFromText(name, textOfRows([[...header, ...remarks], ...rows], ","));
  const reread = new SheetReader(name, subjects).push(trial.bytes, true);
  if (!reread.ok && cases.length > 0) return reread;
  const readBack = new Map(Array.from(reread.ok ? reread.value : [], ({ id, inputs }) => [id, inputs]));
  const survives = (each: CaseToWrite): boolean => {
    const inputs = readBack.get(each.id);
    const isReadBy = (subject: Subject, index: number): boolean => {
      const read = inputs?.ok ? inputs.value[index]?.facts : undefined;
      const own = graph ? facts.filter(({ pointer }) => names.facts[index]?.at(pointer)) : facts;
      const keyIn = (from: Json): string =>
        stringify(own.map(({ pointer, isNumeric }) => factKey(select(from, pointer), subject, isNumeric)));
      return read !== undefined && keyIn(read) === keyIn(each.facts);
    };
    return subjects.every(isReadBy);
  };
  const isKept = cases.map(survives);
  const leftOut = cases.filter((_, index) => !isKept[index]).map(({ id }) => id);
  const sheet = [[...header, ...remarks], ...rows.filter((_, index) => isKept[index])];

  if (!/\.xlsx$/i.test(name)) {
    return ok({ bytes: sourceFromText(name, textOfRows(sheet, /\.tsv$/i.test(name) ? "\t" : ",")).bytes, leftOut });
  }
  const texts = [...pack.outcomes.map(({ id }) => id), "unresolved", "not-applicable"];
  const choices = { column: header.indexOf("expect"), texts };
  const workbook = writeWorkbook([{ name: "Cases", rows: sheet, headings: [0], choices }]);
  return workbook.ok ? ok({ bytes: workbook.value, leftOut }) : workbook;
}
