import type { Problem } from "../diagnostic/finding.ts";
import { type Failure, ok, type Result } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import type { Inputs } from "../evaluate/admit.ts";
import { tokensOf } from "../json/pointer.ts";
import { type Json, setMember } from "../json/value.ts";
import { brokenCell, type CellReader, type ColumnContext, Misfit, readAvailability } from "./cells.ts";
import type { Fact, PackFacts } from "./facts.ts";
import { type Layout, type Names, nameKey } from "./header.ts";
import { DecimalMarks } from "./numbers.ts";
import { RowShapes } from "./row-shape.ts";
import { SeenIds } from "./seen-ids.ts";
import {
  type Cell,
  columnLetters,
  locateCell,
  type Origin,
  refuseSheet,
  refuseSize,
  type SheetRow,
  textOf,
} from "./sheet.ts";

export interface CaseRow {
  readonly id: string;
  readonly written: SheetRow;
  /** The row as each pack types it, in the order of the packs. */
  readonly inputs: Result<readonly Inputs[]>;
}

interface Column extends Pick<Fact, "path" | "literals"> {
  readonly index: number;
  readonly read: CellReader;
  /** It has no value of its own, and only shows that its item is there. */
  readonly isPresence?: boolean;
}

/** What becomes of a cell that cannot take its type. */
type OnMisfit = "refuse" | "keep";

const MOST_NOTES_A_COLUMN = 20;
const MOST_LONE = 3;

type Branch = Record<string, Json>;

const GAP = new Misfit("belongs to an item that comes after a blank one", "fill in the items of a list from the first");
const GIVEN_TWICE = new Misfit("belongs to a list that another cell gives whole", "leave one of the two blank");

/** Each list before its items, and those in order. */
function byPath({ path: a }: Column, { path: b }: Column): number {
  const at = a.findIndex((step, index) => step !== b[index]);
  const left = a[at];
  const right = b[at];
  if (left === undefined || right === undefined) return a.length - b.length;
  return typeof left === "number" && typeof right === "number" ? left - right : left < right ? -1 : 1;
}

/** `wholes` holds the lists that were read from one cell. */
function place(root: Branch, { path, isPresence }: Column, value: Json, wholes: readonly Json[]): Misfit | undefined {
  let branch = root;
  for (let depth = 0; depth < path.length; depth++) {
    const step = path[depth] as string | number;
    const next = path[depth + 1];
    if (typeof step === "number" && (!Array.isArray(branch) || wholes.includes(branch))) return GIVEN_TWICE;
    if (typeof step === "number" && step > Number(branch.length)) return GAP;
    if (next === undefined && !isPresence) setMember(branch, String(step), value);
    else if (!Object.hasOwn(branch, step)) setMember<Json>(branch, String(step), typeof next === "number" ? [] : {});
    branch = branch[step] as Branch;
  }
  return undefined;
}

/** A spreadsheet whose header is known. It types the rows below it. */
export class CaseSheet {
  readonly origin: Origin;
  readonly header: SheetRow;
  readonly layout: Layout;
  readonly shapes: RowShapes;
  readonly marks: DecimalMarks;
  /** For stderr, each once. Reading a row may add one. */
  readonly notes: string[];
  private readonly columns: readonly { readonly facts: Column[]; readonly evidence: Column[] }[];
  /** The columns that show a row to be a case. */
  readonly given: readonly number[];
  private readonly ids = new SeenIds();
  /** What has been noted of each column. */
  private readonly topics = new Map<number, Set<string>>();
  private lone = 0;

  constructor(origin: Origin, header: SheetRow, layout: Layout, names: Names) {
    this.origin = origin;
    this.header = header;
    this.layout = layout;
    this.notes = [...layout.notes];
    this.given = [
      ...layout.facts.values(),
      ...layout.items.keys(),
      ...layout.evidence.values(),
      layout.own.get("expect") ?? -1,
    ];
    this.columns = names.facts.map((facts) => ({
      facts: this.factColumns(facts),
      evidence: facts.evidence.flatMap((id) => {
        const index = layout.evidence.get(id);
        return index === undefined ? [] : { index, path: [id], read: readAvailability };
      }),
    }));
    const numeric = [
      ...[...layout.facts].filter(([pointer]) => names.facts.some((facts) => facts.at(pointer)?.isNumeric)),
      ...[...layout.expected].filter(([name]) => names.numericOutputs.has(nameKey(name))),
    ].map(([, index]) => index);
    this.shapes = new RowShapes(origin, header, layout, numeric);
    // A file of one column shows no separator.
    this.marks = new DecimalMarks(numeric, header.cells.length > 1 ? origin.separator : undefined);
  }

  private factColumns(facts: PackFacts): Column[] {
    const columns: Column[] = [];
    for (const [pointer, index] of this.layout.facts) {
      const fact = facts.at(pointer);
      if (fact)
        columns.push({ index, path: fact.path, literals: fact.literals, read: fact.readerFor(this.contextOf(index)) });
    }
    for (const [index, pointer] of this.layout.items) {
      const list = facts.at(pointer.slice(0, pointer.lastIndexOf("/")));
      const path = list && [...list.path, Number(tokensOf(pointer).at(-1))];
      // An item that is a plain value has no members to show it.
      if (path && !facts.at(pointer)) columns.push({ index, path, literals: [], read: textOf, isPresence: true });
    }
    return facts.inLists.length > 0 ? columns.sort(byPath) : columns;
  }

  contextOf(index: number): ColumnContext {
    return {
      dateSystem: this.origin.dateSystem,
      settle: () => this.marks.settle(index),
      note: (message, topic = message) => this.note(index, message, topic),
    };
  }

  private note(index: number, message: string, topic: string): void {
    const topics = this.topics.get(index) ?? new Set();
    if (topics.has(topic) || topics.size > MOST_NOTES_A_COLUMN) return;
    this.topics.set(index, topics.add(topic));
    const text = topics.size > MOST_NOTES_A_COLUMN ? "more cells are in doubt than are named here" : message;
    this.notes.push(`${this.origin.file}: in the column ${quote(this.layout.headers[index] ?? "")}, ${text}`);
  }

  /** Whether a cell is a value of its column's type or one of the pack's literals, and not just any text. */
  isTelling(index: number, cell: Cell): boolean {
    return this.columns.some(({ facts, evidence }) =>
      [...facts, ...evidence].some((column) => {
        if (column.index !== index) return false;
        const value = column.read(cell);
        return column.literals ? column.literals.includes(value) : !(value instanceof Misfit);
      }),
    );
  }

  /** The text of a row's `id`, `origin` or `expect` cell. */
  own(row: SheetRow, name: "id" | "origin" | "expect"): string {
    return textOf(row.cells[this.layout.own.get(name) ?? -1]);
  }

  refuseRow(row: SheetRow, { message, hint }: Problem, index = 0): Failure {
    const problem = { message: `row ${row.row}: ${message}`, hint };
    const location = locateCell(this.origin, row, index);
    return row.fault?.isLimit ? refuseSize(problem, location) : refuseSheet("ROW", problem, location);
  }

  refuseCell(row: SheetRow, index: number, { message, hint }: Problem): Failure {
    const column = `column ${columnLetters(index)} (${quote(this.layout.headers[index] ?? "")})`;
    const value = textOf(row.cells[index]);
    const problem = { message: `row ${row.row}, ${column}: ${value ? quote(value) : "the cell"} ${message}`, hint };
    return refuseSheet("CELL", problem, locateCell(this.origin, row, index));
  }

  /** The rows have been screened for their shape. */
  *readEach(rows: Iterable<SheetRow>): Generator<CaseRow> {
    for (const written of rows) {
      const id = this.own(written, "id") || String(written.line);
      const misshapen = written.fault && this.refuseRow(written, written.fault);
      if (!misshapen) this.noteIfLone(written);
      yield { id, written, inputs: misshapen ?? this.idFault(written, id) ?? this.inputsOf(written) };
    }
  }

  /** A case with no facts and a remark under the sheet look the same. */
  private noteIfLone({ row, cells }: SheetRow): void {
    if (this.given.some((index) => cells[index]) || ++this.lone > MOST_LONE) return;
    this.notes.push(`${this.origin.file}: row ${row} gives no fact; remove it if it is not a case`);
  }

  inputsOf(row: SheetRow, onMisfit: OnMisfit = "refuse"): Result<readonly Inputs[]> {
    const inputs: Inputs[] = [];
    for (const columns of this.columns) {
      const facts: Branch = {};
      const evidence: Branch = {};
      const failure =
        this.fill(facts, columns.facts, row, onMisfit) ?? this.fill(evidence, columns.evidence, row, onMisfit);
      if (failure) return failure;
      inputs.push({ facts, evidence: columns.evidence.length > 0 ? evidence : undefined });
    }
    return ok(inputs);
  }

  private fill(root: Branch, columns: readonly Column[], row: SheetRow, onMisfit: OnMisfit): Failure | undefined {
    const wholes: Json[] = [];
    for (const column of columns) {
      const cell = row.cells[column.index];
      if (cell === undefined || cell === "") continue;
      const read = column.read(cell);
      const value = read instanceof Misfit && onMisfit === "keep" ? (brokenCell(cell) ?? textOf(cell)) : read;
      if (value instanceof Misfit) return this.refuseCell(row, column.index, value);
      // `NULL` in the columns of a third member does not make one.
      if (value === null && column.path.some((step) => typeof step === "number")) continue;
      const misplaced = place(root, column, value, wholes);
      if (misplaced) return this.refuseCell(row, column.index, misplaced);
      if (Array.isArray(value)) wholes.push(value);
    }
    return undefined;
  }

  private idFault(row: SheetRow, id: string): Failure | undefined {
    const index = this.layout.own.get("id");
    if (index === undefined) return undefined;
    const broken = brokenCell(row.cells[index] ?? "");
    if (broken) return this.refuseCell(row, index, broken);
    const first = this.ids.claim(id, row.row);
    if (first === undefined) return undefined;
    return this.refuseRow(row, { message: `the row id ${quote(id)} is repeated: row ${first} has it too` }, index);
  }
}
