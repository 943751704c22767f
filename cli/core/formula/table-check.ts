import { choiceHint, didYouMean, nearest } from "../diagnostic/nearest.ts";
import { count, quote } from "../diagnostic/text.ts";
import { pointerTo } from "../json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject, member } from "../json/value.ts";
import type { FormulaReader } from "./formulas.ts";
import { type Cell, type Checked, operandsOfTest } from "./syntax.ts";
import {
  type Column,
  columnPointer,
  givesList,
  HIT_POLICIES,
  type HitPolicy,
  isSingleHit,
  type OutputCell,
  type Row,
  rowPointer,
  type Table,
  type TestCell,
  testPointer,
  valuePointer,
} from "./table.ts";
import { columnTypeOf, outputCellOf, testCellOf, testsNull } from "./table-cells.ts";
import { ANY, hasOrder, INTEGER, itemOf, listOf, NULL, type Type, typeInWords, unify } from "./type.ts";

// A formula may be a table:
//
//   "window": { "hit": "unique", "columns": ["tier"], "outputs": ["window"],
//               "rows": [{ "id": "gold", "tests": ["\"gold\""], "values": ["60"], "why": "…" }] }

interface RowJson {
  readonly id?: string;
  readonly why?: string;
  readonly tests: readonly string[];
  readonly values: readonly string[];
}

interface TableJson {
  /** The name of the Decision table, if this gives one of its outputs. */
  readonly of?: string;
  readonly hit?: HitPolicy;
  readonly columns: readonly string[];
  readonly labels?: readonly string[];
  readonly outputs: readonly string[];
  readonly order?: readonly string[];
  readonly default?: readonly string[];
  readonly rows: readonly RowJson[];
}

const MEMBERS = ["of", "hit", "columns", "labels", "outputs", "order", "default", "rows"];
const ROW_MEMBERS = ["id", "why", "tests", "values"];
const BLANK: Checked = { kind: "literal", value: null, type: NULL, start: 0, end: 0 };
const DASHED_RANGE = /^\d+(?:\.\d+)?-\d+(?:\.\d+)?$/;
const SLASHED_DATE = /^\d+\/\d\d?\/\d+$/;
const WORDS = /^\p{L}[\p{L}\p{N}_ -]*$/u;
/** A shorter word is one edit from too many others. */
const SHORTEST_SLIP = 4;

function hasShape(json: JsonObject, pointer: string, reader: FormulaReader): boolean {
  const before = reader.faults.length;
  const known = (object: JsonObject, at: string, names: readonly string[]): void => {
    for (const name of Object.keys(object).filter((name) => !names.includes(name))) {
      reader.fault(
        at + pointerTo([name]),
        `a table has no member ${quote(name)} here`,
        choiceHint(name, names),
        "name",
      );
    }
    for (const name of ["of", "id", "why"].filter((name) => typeof (member(object, name) ?? "") !== "string")) {
      reader.fault(`${at}/${name}`, `${quote(name)} must be a string`);
    }
  };
  const strings = (object: JsonObject, at: string, name: string, length?: number): number | undefined => {
    const list = member(object, name);
    if (isArray(list) && list.every((item) => typeof item === "string") && list.length === (length ?? list.length)) {
      return list.length;
    }
    const wanted = length === undefined ? "strings" : `${count(length, "string")}, one for each column`;
    return reader.fault(`${at}/${name}`, `${quote(name)} must be an array of ${wanted}`);
  };
  known(json, pointer, MEMBERS);
  const hit = Object.hasOwn(json, "hit") ? json.hit : "unique";
  if (!HIT_POLICIES.some((policy) => policy === hit)) {
    reader.fault(`${pointer}/hit`, "this is not a hit policy", choiceHint(String(hit), HIT_POLICIES));
  }
  const columns = strings(json, pointer, "columns");
  const outputs = strings(json, pointer, "outputs");
  if (outputs === 0) reader.fault(`${pointer}/outputs`, "a table needs an output");
  for (const name of ["labels", "order", "default"].filter((name) => Object.hasOwn(json, name))) {
    strings(json, pointer, name, name === "labels" ? columns : outputs);
  }
  const rows = member(json, "rows");
  if (!isArray(rows)) reader.fault(`${pointer}/rows`, "`rows` must be an array");
  for (const [index, row] of (isArray(rows) ? rows : []).entries()) {
    const at = rowPointer({ pointer }, index);
    if (!isObject(row)) reader.fault(at, "a row must be an object with `tests` and `values`");
    else {
      known(row, at, ROW_MEMBERS);
      strings(row, at, "tests", columns);
      strings(row, at, "values", outputs);
    }
  }
  return reader.faults.length === before;
}

class TableChecker {
  private readonly name: string;
  private readonly json: TableJson;
  private readonly hitPolicy: HitPolicy;
  private readonly at: { readonly pointer: string };
  private readonly reader: FormulaReader;
  private isFaulty = false;

  constructor(name: string, json: TableJson, pointer: string, reader: FormulaReader) {
    this.name = json.of ?? name;
    this.json = json;
    this.hitPolicy = json.hit ?? "unique";
    this.at = { pointer };
    this.reader = reader;
  }

  check(): Checked | undefined {
    const { json, name, hitPolicy, reader } = this;
    this.checkNames();
    const columns = json.columns.map((text, index) => this.checkColumn(text, index));
    const outputs = json.outputs.map((_, index) => this.checkOutput(index));
    if (this.isFaulty) return undefined;
    const type = this.resultType(outputs.map((output) => output.type));
    const rows = json.rows.map(
      ({ id, why }, index): Row => ({
        id: id ?? `row-${index + 1}`,
        isNamed: id !== undefined,
        ...(why && { why }),
        tests: columns.map((column) => column?.cells[index] as TestCell),
        values: outputs.map(({ cells }) => cells[index] as OutputCell),
      }),
    );
    const order = this.orderOf(
      rows,
      outputs.map((output) => output.type),
    );
    if (this.isFaulty) return undefined;
    const table: Table = {
      name,
      pointer: this.at.pointer,
      dialect: reader.dialect,
      isOutputOfDecision: json.of !== undefined,
      hitPolicy,
      columns: columns.map((column) => column?.column as Column),
      outputs: json.outputs,
      rows,
      order,
      ...(json.default && { fallback: outputs.map(({ cells }) => cells.at(-1) as OutputCell) }),
    };
    return { kind: "table", table, type, start: 0, end: 0 };
  }

  private fault(pointer: string, message: string, hint?: string): undefined {
    this.isFaulty = true;
    return this.reader.fault(pointer, message, hint);
  }

  /** Starts the message of each fault that `check` finds at `pointer` with the place in the author's words. */
  private placed<T>(pointer: string, place: () => string, check: () => T | undefined): T | undefined {
    const { faults } = this.reader;
    const before = faults.length;
    const checked = check();
    this.isFaulty ||= checked === undefined;
    for (let index = before; index < faults.length; index++) {
      const fault = faults[index];
      if (fault?.pointer === pointer) faults[index] = { ...fault, message: `${place()}: ${fault.message}` };
    }
    return checked;
  }

  private cellWords(row: number, header: string): string {
    const which = row < this.json.rows.length ? `row ${row + 1}` : "the default";
    return `${which} of ${quote(this.name)}, column ${quote(header)}`;
  }

  private checkNames(): void {
    const { json, hitPolicy } = this;
    const { pointer } = this.at;
    const isDmnOnly = hitPolicy === "priority" || hitPolicy === "output order";
    if (this.reader.dialect === "jpack" && (isDmnOnly || json.default || json.order)) {
      const what = isDmnOnly ? `the hit policy ${quote(hitPolicy)}` : "a default or an order of outputs";
      this.fault(
        `${pointer}/hit`,
        `${what} is only for DMN models`,
        "put the rows in order, and use `first` or `collect`",
      );
    }
    for (const [index, output] of json.outputs.entries()) {
      if (json.outputs.indexOf(output) === index) continue;
      this.fault(`${pointer}/outputs/${index}`, `${quote(this.name)} has two outputs called ${quote(output)}`);
    }
    const rowOfId = new Map<string, number>();
    for (const [index, { id = `row-${index + 1}` }] of json.rows.entries()) {
      const earlier = rowOfId.get(id);
      rowOfId.set(id, index);
      if (earlier === undefined) continue;
      const message = `rows ${earlier + 1} and ${index + 1} of ${quote(this.name)} are both called ${quote(id)}`;
      this.fault(`${rowPointer(this.at, index)}/id`, message, "give each row its own name");
    }
  }

  private checkColumn(text: string, index: number): { column: Column; cells: TestCell[] } | undefined {
    const { reader, json } = this;
    const header = json.labels?.[index] || text;
    const pointer = columnPointer(this.at, index);
    const place = (): string => `the header ${quote(header)} of ${quote(this.name)}`;
    const expression = this.placed(pointer, place, () => reader.expression(text, pointer));
    if (expression === undefined) return undefined;

    const listedTexts = reader.listedTexts(expression);
    const parsed = new Map<string, Cell<Checked>>();
    const written = json.rows.map(({ tests }) => tests[index] as string);
    for (const [row, cell] of written.entries()) {
      if (parsed.has(cell)) continue;
      const at = testPointer(this.at, row, index);
      const read = (): Cell<Checked> | undefined => this.checkCell(cell, at, expression, listedTexts);
      const tests = this.placed(at, () => this.cellWords(row, header), read);
      if (tests) parsed.set(cell, tests);
    }
    const context = { dialect: reader.dialect, testsNull: [...parsed.values()].some(testsNull), bodyOf: reader.bodyOf };
    const cells = new Map(Array.from(parsed, ([cell, tests]) => [cell, testCellOf(cell, tests, context)]));
    const column: Column = {
      header,
      text,
      expression,
      type: columnTypeOf(expression.type),
      ...(expression.kind === "input" && { fact: expression.pointer }),
      ...(expression.kind === "formula" && { fact: pointerTo([expression.name]) }),
      ...(expression.kind === "evidence" && { evidence: expression.id }),
      testsNull: context.testsNull,
    };
    return { column, cells: written.map((cell) => cells.get(cell) as TestCell) };
  }

  private checkCell(
    text: string,
    pointer: string,
    subject: Checked,
    listedTexts: readonly string[] | undefined,
  ): Cell<Checked> | undefined {
    const { reader } = this;
    const cell = reader.cell(text, pointer, subject.type, listedTexts);
    if (cell?.kind !== "tests") return cell;
    if (subject.kind === "evidence" && testsNull(cell)) {
      return this.fault(pointer, "evidence is never `null`", "write `true` for present, or `false` for absent");
    }
    if (reader.dialect === "dmn" || subject.type.kind !== "text") return cell;
    for (const operand of cell.tests.flatMap(operandsOfTest)) {
      const word = text.slice(operand.start, operand.end);
      if (operand.kind !== "literal" || operand.value !== word || listedTexts?.includes(word)) continue;
      const slip = this.slipFor(word);
      if (slip === undefined) continue;
      return this.fault(
        pointer,
        `${quote(word)} could be a text, or a slip for ${quote(slip)}`,
        `write "${word}" for the text`,
      );
    }
    return cell;
  }

  /** A misspelt name of a set would otherwise be a text that nothing equals, and its row would never hold. */
  private slipFor(word: string): string | undefined {
    const { formulas, inputs } = this.reader;
    if (word.toLowerCase() === "null") return "null";
    const lists = [...inputs].flatMap(([name, type]) => (itemOf(type).kind === "text" ? [name] : []));
    const names = [...formulas, ...lists];
    const slip =
      names.find((name) => name.toLowerCase() === word.toLowerCase()) ??
      (word.length < SHORTEST_SLIP ? undefined : nearest(word, names));
    return slip !== undefined && (inputs.has(slip) || this.reader.isWrittenAsList(slip)) ? slip : undefined;
  }

  private checkValue(text: string, pointer: string): Checked | undefined {
    const { reader } = this;
    if (["", "-"].includes(text.trim())) return BLANK;
    if (reader.dialect === "jpack" && DASHED_RANGE.test(text)) {
      return this.fault(pointer, `${quote(text)} would be a subtraction`, `write "${text}" for the text`);
    }
    if (reader.dialect === "jpack" && SLASHED_DATE.test(text)) {
      return this.fault(pointer, `${quote(text)} would be a division`, 'write a date as date("2026-03-01")');
    }
    const checked = reader.expression(text, pointer);
    const fault = reader.faults.at(-1);
    if (checked === undefined && fault?.pointer === pointer && WORDS.test(text)) {
      const hint =
        didYouMean(text, [...reader.formulas, ...reader.inputs.keys()]) ??
        `an output is a formula: write "${text}" for the text`;
      if (!fault.hint?.startsWith("break the cycle")) reader.faults[reader.faults.length - 1] = { ...fault, hint };
    }
    return checked;
  }

  /** The default, if there is one, is the last of the cells. */
  private checkOutput(index: number): { type: Type; cells: OutputCell[] } {
    const { json } = this;
    const written = [...json.rows.map(({ values }) => values), ...(json.default ? [json.default] : [])];
    const cells = new Map<string, OutputCell>();
    let type: Type = NULL;
    for (const [row, values] of written.entries()) {
      const text = values[index] as string;
      if (cells.has(text)) continue;
      const pointer =
        row < json.rows.length ? valuePointer(this.at, row, index) : `${this.at.pointer}/default/${index}`;
      const place = (): string => this.cellWords(row, json.outputs[index] as string);
      const expression = this.placed(pointer, place, () => this.checkValue(text, pointer));
      if (expression === undefined) continue;
      cells.set(text, outputCellOf(text, expression));
      // DMN has no static types, so there a column may give several.
      const both: Type | undefined = unify(type, expression.type) ?? (this.reader.dialect === "dmn" ? ANY : undefined);
      if (both) type = both;
      else
        this.fault(
          pointer,
          `${place()}: this is ${typeInWords(expression.type)}, but a row above gives ${typeInWords(type)}`,
        );
    }
    return { type, cells: written.map((values) => cells.get(values[index] as string) as OutputCell) };
  }

  private resultType(types: readonly Type[]): Type {
    const { hitPolicy, json } = this;
    const [first = NULL] = types;
    const members = new Map(json.outputs.map((name, index) => [name, types[index] as Type]));
    const row: Type = types.length === 1 ? first : { kind: "record", members };
    if (isSingleHit(hitPolicy)) return row;
    if (givesList(hitPolicy)) return listOf(row);
    const isCount = hitPolicy === "collect count";
    const isNumber = row.kind === "number" || row.kind === "null";
    if (isCount ? json.default && !isNumber : hitPolicy === "collect sum" ? !isNumber : !hasOrder(row)) {
      const gives = `${quote(this.name)} gives ${typeInWords(row)}`;
      const message = `${quote(hitPolicy)} needs one output column of numbers, but ${gives}`;
      this.fault(`${this.at.pointer}/hit`, message);
    }
    return isCount && !json.default ? INTEGER : (unify(isCount ? INTEGER : NULL, row) ?? row);
  }

  /** The position of each row's value among those that its output lists. A blank comes last. */
  private ranks(rows: readonly Row[], output: number, type: Type): number[] | undefined {
    const { reader, json } = this;
    const text = json.order?.[output];
    if (!text) return undefined;
    const pointer = `${this.at.pointer}/order/${output}`;
    const header = json.outputs[output] as string;
    const cell = this.placed(
      pointer,
      () => `the values of ${quote(header)}`,
      () => reader.cell(text, pointer, type),
    );
    const plain = cell && testCellOf(text, cell, { dialect: "dmn", testsNull: false, bodyOf: reader.bodyOf }).plain;
    if (cell && (!plain || plain.negated || plain.intervals.length > 0)) {
      return this.fault(pointer, `the values of ${quote(header)} give no order, unless they are a list of literals`);
    }
    return rows.map(({ values }, row) => {
      const constant = values[output]?.constant;
      const rank = constant === undefined || constant === null ? -1 : (plain?.values.indexOf(constant) ?? 0);
      if (rank >= 0 || constant === null) return rank < 0 ? Number.MAX_SAFE_INTEGER : rank;
      const place = this.cellWords(row, header);
      const message = `${place}: under ${quote(this.hitPolicy)} this must be one of the column's values, ${quote(text)}`;
      return this.fault(valuePointer(this.at, row, output), message) ?? 0;
    });
  }

  private orderOf(rows: readonly Row[], types: readonly Type[]): number[] {
    const order = rows.map((_, index) => index);
    if (this.hitPolicy !== "priority" && this.hitPolicy !== "output order") return order;
    const ranks = types.map((type, output) => this.ranks(rows, output, type)).filter((each) => each !== undefined);
    if (ranks.length === 0 && !this.isFaulty) {
      this.fault(
        `${this.at.pointer}/hit`,
        `${quote(this.hitPolicy)} needs an output of ${quote(this.name)} to list its values`,
      );
    }
    return order.sort((a, b) => ranks.map((rank) => (rank[a] as number) - (rank[b] as number)).find(Boolean) ?? 0);
  }
}

/** Undefined if it is faulty, which has then been reported. */
export function checkTable(
  name: string,
  json: JsonObject,
  pointer: string,
  reader: FormulaReader,
): Checked | undefined {
  if (!hasShape(json, pointer, reader)) return undefined;
  return new TableChecker(name, json as Json as unknown as TableJson, pointer, reader).check();
}
