import { all, fact, rule } from "../../evaluate/testing/packs.ts";
import { dice } from "./dice.ts";
import { documentWith, outcomes } from "./packs.ts";

/** The whole numbers, or the names, from `from` up to but not including `to`. */
interface Side {
  readonly from: number;
  readonly to: number;
}

interface Column {
  readonly name: string;
  readonly size: number;
  readonly isNumeric: boolean;
}

export interface GrownTable {
  readonly columns: readonly Column[];
  readonly rows: readonly { readonly sides: readonly Side[]; readonly outcome: string }[];
}

const GRADES = ["a", "b", "c", "d", "e", "f", "g"];

/**
 * A table to the recipe of Calvanese et al. (BPM 2016): the leaves of a decision tree, which are complete and apart,
 * and then `noise` percent of them widened on one column and as many narrowed.
 */
export function grownTable(rowCount: number, columnCount: number, noise = 10, seed = 0): GrownTable {
  const { below, pick, chance, times } = dice(seed);
  const columns = times(columnCount, columnCount, (index): Column => {
    const isNumeric = index % 3 !== 1;
    return { name: `${isNumeric ? "amount" : "label"}${index}`, size: isNumeric ? 1000 : 4 + index, isNumeric };
  });
  const leaves: Side[][] = [columns.map(({ size }) => ({ from: 0, to: size }))];
  while (leaves.length < rowCount) {
    const leaf = below(leaves.length);
    const column = below(columnCount);
    const sides = leaves[leaf] as Side[];
    const { from, to } = sides[column] as Side;
    if (to - from < 2) continue;
    const cut = from + 1 + below(to - from - 1);
    leaves[leaf] = sides.with(column, { from, to: cut });
    leaves.push(sides.with(column, { from: cut, to }));
  }
  const rows = leaves.map((sides) => {
    const column = below(columnCount);
    const { from, to } = sides[column] as Side;
    const step = 1 + ((to - from) >> 2);
    const wider = { from: Math.max(0, from - step), to: Math.min((columns[column] as Column).size, to + step) };
    const narrower = { from, to: Math.max(from + 1, to - step) };
    const side = chance(2 * noise) ? pick([wider, narrower]) : { from, to };
    return { sides: sides.with(column, side), outcome: pick(GRADES) };
  });
  return { columns, rows };
}

function labels({ from, to }: Side): string[] {
  return Array.from({ length: to - from }, (_, step) => `v${from + step}`);
}

function testsOf(side: Side, { name, size, isNumeric }: Column): object[] {
  if (!isNumeric) return side.to - side.from < size ? [fact(`/${name}`, "in", labels(side))] : [];
  const low = side.from > 0 ? [fact(`/${name}`, "greater-than-or-equal", String(side.from))] : [];
  return side.to < size ? [...low, fact(`/${name}`, "less-than", String(side.to))] : low;
}

export function asJson({ columns, rows }: GrownTable, onUnknown = "escalate") {
  const rules = rows.map(({ sides, outcome }, index) => {
    const tests = sides.flatMap((side, column) => testsOf(side, columns[column] as Column));
    return rule(`r${index}`, tests.length > 0 ? all(...tests) : { op: "literal", value: true }, outcome, onUnknown);
  });
  return documentWith({ outcomes: outcomes(...GRADES), rules });
}

function cellOf(side: Side, { size, isNumeric }: Column): string {
  if (side.to - side.from === size) return "-";
  if (!isNumeric) return JSON.stringify(labels(side)).slice(1, -1).replaceAll(",", ", ");
  if (side.from === 0) return `< ${side.to}`;
  return side.to === size ? `>= ${side.from}` : `[${side.from}..${side.to})`;
}

export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

export function asMarkdown({ columns, rows }: GrownTable, hitPolicy = "unique"): string {
  const inputs = columns.map((column) => [
    column.name,
    column.isNumeric ? "decimal" : `text ${cellOf({ from: 0, to: column.size }, { ...column, size: 0 })}`,
  ]);
  const cells = rows.map(({ sides, outcome }, index) => [
    `r${index}`,
    ...sides.map((side, column) => cellOf(side, columns[column] as Column)),
    outcome,
  ]);
  const decision = markdownTable(["Rule", ...columns.map(({ name }) => name), "-> outcome"], cells);
  return `# Grades\n\n## Inputs\n\n${markdownTable(["Input", "Type"], inputs)}\n## Decision (${hitPolicy})\n\n${decision}`;
}
