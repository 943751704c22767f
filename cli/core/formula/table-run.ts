import { quote } from "../diagnostic/text.ts";
import type { Compiler, Evaluate, EvaluateTest, Frame } from "./compile.ts";
import { Decimal } from "./decimal.ts";
import { type Signature, signatureFor } from "./functions.ts";
import { ITEM_COST } from "./limits.ts";
import { isFirstHit, type OutputCell, type Row, type Table, type TestCell } from "./table.ts";
import { gather, isList, keyOf, RecordValue, Unknown, unknownIn, type Value } from "./value.ts";

/** The positions of the rows that hold, in the order in which they are tried, or why that is not known. */
export type FindRows = (frame: Frame) => readonly number[] | Unknown;

/** Equal cells of a column are one object, and share one closure. */
function once<Key, Made>(make: (key: Key) => Made): (key: Key) => Made {
  const made = new Map<Key, Made>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}

function compileCell({ tests: cell, whenMissing }: TestCell, compiler: Compiler): EvaluateTest {
  if (cell.kind === "any") return () => true;
  const passes = compiler.tests(cell.tests);
  return (subject, frame) => {
    if (whenMissing !== "unknown" && subject instanceof Unknown && subject.isMissing) return whenMissing === "true";
    const result = passes(subject, frame);
    return result instanceof Unknown ? result : result !== cell.negated;
  };
}

export function rowFinder(table: Table, { subjects, testOf }: TableCells): FindRows {
  const rows = table.order.map((position) => {
    const cells = (table.rows[position] as Row).tests.map((cell, column) => ({ cell, column }));
    const tests = cells
      .filter(({ cell }) => !cell.isAnything)
      .map(({ cell, column }) => ({ column, passes: testOf(cell) }));
    return { position, tests };
  });
  const stopsAtFirst = isFirstHit(table.hitPolicy);
  const cost = rows.length * (1 + subjects.length);
  return (frame) => {
    frame.spend(cost);
    const values = subjects.map((subject) => subject(frame));
    const holding: number[] = [];
    let unknown: Unknown | undefined;
    nextRow: for (const { position, tests } of rows) {
      let open: Unknown | undefined;
      for (const { column, passes } of tests) {
        const result = passes(values[column] as Value, frame);
        if (result === false) continue nextRow;
        if (result !== true) open = gather(open, result);
      }
      if (open) unknown = gather(unknown, open);
      else holding.push(position);
      if (stopsAtFirst) break;
    }
    return unknown ?? holding;
  };
}

/** A table's headers and cells, each to be evaluated by itself. */
export interface TableCells {
  readonly subjects: readonly Evaluate[];
  readonly testOf: (cell: TestCell) => EvaluateTest;
}

export function compileCells({ columns }: Table, compiler: Compiler): TableCells {
  const subjects = columns.map(({ expression }) => compiler.expression(expression));
  return { subjects, testOf: once((cell: TestCell) => compileCell(cell, compiler)) };
}

/** A missing part equals only a null, or the same absent input. */
function keyWithGaps(value: Value): string {
  if (value instanceof Unknown) return `null ${JSON.stringify(value.input)}`;
  if (value instanceof RecordValue) return keyWithGaps(value.names.toSorted().map((name) => value.member(name)));
  return isList(value) ? `[${value.map(keyWithGaps).join()}]` : keyOf(value);
}

/** The one value that all of these are, or `differing`. */
function agreed(values: readonly Value[], differing: Unknown, frame: Frame): Value {
  const [first = differing] = values;
  const hasParts = isList(first) || first instanceof RecordValue;
  if (!hasParts && values.every((value) => value === first)) return first;
  const counts = (gap: Unknown): boolean => (hasParts ? !gap.isMissing : gap !== Unknown.NULL);
  const gaps = values.map((value) => unknownIn(value, frame, counts));
  return (
    gaps.reduce(gather, undefined) ??
    (values.every((value) => keyWithGaps(value) === keyWithGaps(first)) ? first : differing)
  );
}

export function compileTable(table: Table, compiler: Compiler): Evaluate {
  const { hitPolicy, outputs, dialect } = table;
  const findRows = rowFinder(table, compileCells(table, compiler));
  const valueOfCell = once(({ expression }: OutputCell) => compiler.expression(expression));
  const rows = table.rows.map(({ values }) => values.map(valueOfCell));
  const fallback = table.fallback?.map(valueOfCell);
  const noRow = Unknown.because(`no row of ${quote(table.name)} holds`);
  const differing = Unknown.because(`rows of ${quote(table.name)} that differ both hold`);
  const several = Unknown.because(`more than one row of ${quote(table.name)} holds`);

  const joined = (values: readonly Value[]): Value =>
    outputs.length === 1 ? (values[0] as Value) : new RecordValue(outputs, values);
  const resultOf = (cells: readonly Evaluate[] | undefined, frame: Frame): Value => {
    frame.spend(outputs.length * ITEM_COST);
    return cells ? joined(cells.map((cell) => cell(frame))) : noRow;
  };
  const single = (holding: readonly number[], frame: Frame): Value => {
    if (holding.length < 2) return resultOf(holding.length === 0 ? fallback : rows[holding[0] as number], frame);
    if (dialect === "dmn" && hitPolicy === "unique") return several;
    const columns = outputs.map((_, output) => holding.map((row) => rows[row]?.[output]?.(frame) ?? noRow));
    const values = columns.map((column) => agreed(column, differing, frame));
    // DMN has no result at all where rows differ, and ours keeps the outputs on which they agree.
    const gap = dialect === "dmn" ? values.find((value) => value instanceof Unknown && !value.isMissing) : undefined;
    return gap ?? joined(values);
  };
  const listed = (holding: readonly number[], frame: Frame): Value[] =>
    (holding.length === 0 && fallback ? [fallback] : holding.map((row) => rows[row])).map((cells) =>
      resultOf(cells, frame),
    );
  const aggregate = (name: string): typeof single => {
    const { apply } = signatureFor(name, 1) as Signature;
    return (holding, frame) => {
      const values = listed(holding, frame);
      return values.length === 0
        ? noRow
        : (values.reduce(gather, undefined) ?? apply([values] as never, frame, dialect));
    };
  };
  const combiner = (): typeof single => {
    switch (hitPolicy) {
      case "unique":
      case "any":
      case "first":
      case "priority":
        return single;
      case "collect":
      case "rule order":
      case "output order":
        return listed;
      case "collect count":
        return (holding, frame) =>
          holding.length === 0 && fallback ? resultOf(fallback, frame) : Decimal.integer(holding.length);
      case "collect sum":
      case "collect min":
      case "collect max":
        return aggregate(hitPolicy.slice("collect ".length));
    }
  };
  const combine = combiner();
  return (frame) => {
    const holding = findRows(frame);
    return holding instanceof Unknown ? holding : combine(holding, frame);
  };
}
