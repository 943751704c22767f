import type { Problem } from "../diagnostic/finding.ts";
import { type Failure, ok, type Result } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import type { Inputs } from "../evaluate/admit.ts";
import { tokensOf } from "../json/pointer.ts";
import { type Json, setMember } from "../json/value.ts";
import { factUses } from "../pack/fact-uses.ts";
import type { Pack } from "../pack/pack.ts";
import { brokenCell, type CellReader, type ColumnContext, cellReader, Misfit, readAvailability } from "./cells.ts";
import type { Layout } from "./header.ts";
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

interface Column {
  readonly index: number;
  /** The objects that lead to the value, and its name in the last of them. */
  readonly parents: readonly string[];
  readonly name: string;
  readonly read: CellReader;
  /** Given if the column takes any text. */
  readonly literals?: readonly unknown[] | undefined;
}

const MOST_NOTES_A_COLUMN = 20;
const MOST_LONE = 3;

type Branch = Record<string, Json>;

function place(root: Branch, { parents, name }: Column, value: Json): void {
  let branch = root;
  for (const parent of parents) {
    if (!Object.hasOwn(branch, parent)) setMember<Json>(branch, parent, {});
    branch = branch[parent] as Branch;
  }
  setMember(branch, name, value);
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

  constructor(origin: Origin, header: SheetRow, layout: Layout, packs: readonly Pack[]) {
    this.origin = origin;
    this.header = header;
    this.layout = layout;
    this.notes = [...layout.notes];
    this.given = [...layout.facts.values(), ...layout.evidence.values(), layout.own.get("expect") ?? -1];
    const numeric: number[] = [];
    this.columns = packs.map((pack) => ({
      facts: factUses(pack).flatMap((use) => {
        const index = layout.facts.get(use.path);
        if (index === undefined) return [];
        if (use.types.includes("decimal-string") || use.types.includes("number")) numeric.push(index);
        const parents = tokensOf(use.path);
        const name = parents.pop() ?? "";
        const literals = use.types.every((type) => type === "string" || type === "null") ? use.values : undefined;
        return { index, parents, name, literals, read: cellReader(use, this.contextOf(index)) };
      }),
      evidence: pack.evidenceRequirements.flatMap(({ id }) => {
        const index = layout.evidence.get(id);
        return index === undefined ? [] : { index, parents: [], name: id, read: readAvailability };
      }),
    }));
    this.shapes = new RowShapes(origin, header, layout, numeric);
    // A file of one column shows no separator.
    this.marks = new DecimalMarks(numeric, header.cells.length > 1 ? origin.separator : undefined);
  }

  private contextOf(index: number): ColumnContext {
    return {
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
  *readEach(rows: readonly SheetRow[]): Generator<CaseRow> {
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

  inputsOf(row: SheetRow): Result<readonly Inputs[]> {
    const inputs: Inputs[] = [];
    for (const columns of this.columns) {
      const facts: Branch = {};
      const evidence: Branch = {};
      const failure = this.fill(facts, columns.facts, row) ?? this.fill(evidence, columns.evidence, row);
      if (failure) return failure;
      inputs.push({ facts, evidence: columns.evidence.length > 0 ? evidence : undefined });
    }
    return ok(inputs);
  }

  private fill(root: Branch, columns: readonly Column[], row: SheetRow): Failure | undefined {
    for (const column of columns) {
      const cell = row.cells[column.index];
      if (cell === undefined || cell === "") continue;
      const value = column.read(cell);
      if (value instanceof Misfit) return this.refuseCell(row, column.index, value);
      place(root, column, value);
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
