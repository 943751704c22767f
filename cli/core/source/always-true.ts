import { quote } from "../diagnostic/text.ts";
import type { Cell, Checked } from "../formula/syntax.ts";
import { testPointer } from "../formula/table.ts";
import { compareScalars } from "../formula/value.ts";
import { pointerTo } from "../json/pointer.ts";
import { FACTS_EXTENSION, type Pack } from "../pack/pack.ts";

export interface CellWarning {
  readonly pointer: string;
  readonly message: string;
  readonly hint: string;
}

const MOST_WARNINGS = 100;

/** For `>= 5, < 10`, the range `[5..10)` that its author most likely meant. */
function rangeMeant(cell: Cell<Checked>, text: string): string | undefined {
  const bounds = (cell.kind === "any" ? [] : cell.tests).flatMap((test) => {
    if (test.kind !== "compare" || test.value.kind !== "literal" || test.value.value === null) return [];
    const written = text.slice(test.value.start, test.value.end);
    return { operator: test.operator, isInclusive: test.operator.endsWith("="), value: test.value.value, written };
  });
  for (const low of bounds.filter(({ operator }) => operator.startsWith(">"))) {
    for (const high of bounds.filter(({ operator }) => operator.startsWith("<"))) {
      const order = compareScalars(low.value, high.value);
      if (order > 0 || (order === 0 && !low.isInclusive && !high.isInclusive)) continue;
      return `${low.isInclusive ? "[" : "("}${low.written}..${high.written}${high.isInclusive ? "]" : ")"}`;
    }
  }
  return undefined;
}

/** The cells and domains whose two bounds let every value through, because a comma means "or". */
export function alwaysTrueCells({ facts, tables }: Pack): CellWarning[] {
  const warnings: CellWarning[] = [];
  const check = (cell: Cell<Checked>, text: string, place: () => readonly [pointer: string, words: string]): void => {
    const range = cell.kind === "tests" && warnings.length < MOST_WARNINGS ? rangeMeant(cell, text) : undefined;
    if (cell.kind === "any" || range === undefined) return;
    const [pointer, words] = place();
    const message = `${words}: ${quote(text)} is ${cell.negated ? "never" : "always"} true, because a comma means "or"`;
    warnings.push({ pointer, message, hint: `for both bounds at once, write ${range}` });
  };
  for (const { name, domain, declaration } of facts?.inputs ?? []) {
    check(domain, declaration, () => [
      pointerTo(["extensions", FACTS_EXTENSION, "inputs", name]),
      `the input ${quote(name)}`,
    ]);
  }
  for (const table of [...(tables?.formulas ?? []), ...(tables?.decision ? [tables.decision] : [])]) {
    for (const [row, { tests }] of table.rows.entries()) {
      for (const [column, cell] of tests.entries()) {
        check(cell.tests, cell.text, () => [
          testPointer(table, row, column),
          `row ${row + 1} of ${quote(table.name)}, column ${quote(table.columns[column]?.header ?? "")}`,
        ]);
      }
    }
  }
  return warnings;
}
