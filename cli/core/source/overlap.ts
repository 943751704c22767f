import type { Column, Constant, PlainTest, Table, TestCell } from "../formula/table.ts";
import { compareDecimals, parseDecimal } from "../json/decimal.ts";
import { compareText } from "../json/order.ts";

// A column's constants cut its values into steps. With the constants 5 and 10, step 0 is everything below 5, step 1
// is 5, step 2 lies between them, step 3 is 10 and step 4 is everything above. A cell is then runs of steps.

/** The first and last step of each run, in order. */
type Runs = readonly (readonly [first: number, last: number])[];

/** A cell that may be true for a missing value has this step. */
const MISSING = -1;

function constantsOf({ values, intervals }: PlainTest): Constant[] {
  return [...values, ...intervals.flatMap(({ low, high }) => [low?.value ?? [], high?.value ?? []].flat())];
}

function stepsOf({ type }: Column, cells: ReadonlySet<TestCell>): Map<Constant, number> {
  const constants = [...new Set([...cells].flatMap(({ plain }) => (plain ? constantsOf(plain) : [])))];
  const sorted =
    type === "integer" || type === "decimal"
      ? constants
          .map((constant) => ({ constant, number: parseDecimal(String(constant)) }))
          .sort((a, b) => compareDecimals(a.number, b.number))
          .map(({ constant }) => constant)
      : constants.sort((a, b) => compareText(String(a), String(b)));
  return new Map(sorted.map((constant, index) => [constant, 2 * index + 1]));
}

function runsOf({ negated, values, intervals }: PlainTest, steps: ReadonlyMap<Constant, number>): Runs {
  const top = 2 * steps.size;
  const step = (constant: Constant): number => steps.get(constant) as number;
  const runs = [
    ...values.map((value) => [step(value), step(value)] as const),
    ...intervals.map(({ low, high }) => {
      const first = low ? step(low.value) + (low.inclusive ? 0 : 1) : 0;
      return [first, high ? step(high.value) - (high.inclusive ? 0 : 1) : top] as const;
    }),
  ]
    .filter(([first, last]) => first <= last)
    .sort(([a], [b]) => a - b);
  if (!negated) return runs;
  const gaps: [number, number][] = [];
  let next = 0;
  for (const [first, last] of [...runs, [top + 1, top + 1] as const]) {
    if (first > next) gaps.push([next, first - 1]);
    next = Math.max(next, last + 1);
  }
  return gaps;
}

/** Undefined for a cell that may hold for any value. */
function runsByRow({ rows }: Table, column: Column, index: number): (Runs | undefined)[] {
  const cells = rows.map(({ tests }) => tests[index] as TestCell);
  // The text of a date-time does not sort as its instant does.
  if (column.type === "date-time" || column.type === "other") return cells.map(() => undefined);
  const distinct = new Set(cells);
  const steps = stepsOf(column, distinct);
  const known = new Map<TestCell, Runs>();
  const isEverTrueForMissing = cells.some((cell) => !cell.isAnything && cell.whenMissing === "true");
  for (const cell of distinct) {
    if (cell.plain === undefined || cell.isAnything) continue;
    const missing: Runs = isEverTrueForMissing && cell.whenMissing !== "false" ? [[MISSING, MISSING]] : [];
    known.set(cell, [...missing, ...runsOf(cell.plain, steps)]);
  }
  return cells.map((cell) => known.get(cell));
}

function meet(a: Runs | undefined, b: Runs | undefined): boolean {
  if (a === undefined || b === undefined) return true;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const left = a[i] as Runs[number];
    const right = b[j] as Runs[number];
    if (left[1] < right[0]) i++;
    else if (right[1] < left[0]) j++;
    else return true;
  }
  return false;
}

/** False only for two rows of which each is false, and not merely unknown, whenever the other is true. */
export function overlapTest(table: Table): (a: number, b: number) => boolean {
  const columns = table.columns.map((column, index) => runsByRow(table, column, index));
  return (a, b) => {
    for (const runs of columns) if (!meet(runs[a], runs[b])) return false;
    return true;
  };
}
