// A table as boxes. Each column is an axis whose positions are "null" and then the classes of value that its cells tell
// apart. A cell that is not of constants, such as `<= window`, is an axis of its own with two positions: it fails, or it
// holds. The axes know nothing of each other, so a box of the grid may still be one that no input reaches.

import { SCALAR_READERS } from "../../formula/prepare.ts";
import type { Checked, Test } from "../../formula/syntax.ts";
import type { Column, Constant, PlainTest, TestCell } from "../../formula/table.ts";
import { spellScalar, spellTest } from "../../formula/table-words.ts";
import type { Scalar } from "../../formula/value.ts";
import { type JsonObject, setMember } from "../../json/value.ts";
import { domainOf } from "../formulas/free.ts";
import type { Symbolic, Symbolics } from "../formulas/symbolic.ts";
import type { TableEncoding } from "../formulas/table.ts";
import { type Box, sideOf } from "../geometry/box.ts";
import { type Claim, NEVER, not } from "../logic/logic.ts";
import { complement, has, intersect, isSubset, type Runs, runsOf, unite } from "../logic/runs.ts";
import { scaleTerm } from "../region/terms.ts";
import { either } from "../region/words.ts";
import { type Domain, isOrderedType, type Range, Scale } from "../values/scale.ts";

interface ValueAxis {
  readonly size: number;
  readonly column: number;
  readonly scale: Scale;
}

interface CellAxis {
  readonly size: 2;
  readonly column: number;
  readonly cell: TestCell;
}

export type GridAxis = ValueAxis | CellAxis;

const NULL: Runs = [0, 1];
const FAILS: Runs = [0, 1];
const HOLDS: Runs = [1, 2];
const OPPOSITES = { "=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;

function isPlain({ plain }: TestCell, { type }: Column): boolean {
  return plain !== undefined && type !== "other" && (isOrderedType(type) || plain.intervals.length === 0);
}

/** The values that a column can have, as far as that is evident. */
function domainsOf({ cases }: Symbolic): readonly Domain[] {
  const terms = cases.map(({ term }) => term).filter(({ kind }) => kind !== "gap");
  const constants = terms.flatMap((term) => (term.kind === "constant" ? [term.value] : []));
  if (constants.length > 0 && constants.length === terms.length) return [domainOf("=", constants)];
  const [only] = terms;
  return terms.length === 1 && only?.kind === "variable" ? only.variable.domains : [];
}

function valuesIn(side: Runs): Runs {
  return intersect(side, [1, Infinity]).map((end) => end - 1);
}

function spellRange({ only, low, high }: Range): string {
  if (only !== undefined) return spellScalar(only);
  if (low && high) {
    return `${low.isIncluded ? "[" : "("}${spellScalar(low.value)}..${spellScalar(high.value)}${high.isIncluded ? "]" : ")"}`;
  }
  if (low) return `${low.isIncluded ? ">=" : ">"} ${spellScalar(low.value)}`;
  return high ? `${high.isIncluded ? "<=" : "<"} ${spellScalar(high.value)}` : "not(null)";
}

/** A cell's text, as the tests that it lists and whether it negates them. */
interface Listing {
  readonly isNegated: boolean;
  readonly tests: readonly string[];
}

function spellListing({ isNegated, tests }: Listing): string {
  return isNegated ? `not(${tests.join(", ")})` : tests.join(", ");
}

function listingOf(scale: Scale, values: Runs): Listing {
  if (isOrderedType(scale.type)) return { isNegated: false, tests: scale.rangesOf(values).map(spellRange) };
  const { isNegated, named } = scale.namesOf(values);
  return { isNegated, tests: named.map(spellScalar) };
}

/** The same values, as all but some. A condition on `?` serves where no plain test does. */
function exclusionsOf({ isNegated, tests }: Listing): readonly string[] {
  return isNegated ? tests : [`not(? in (${tests.join(", ")}))`];
}

function listingOfCell({ text, tests: cell }: TestCell, holds: boolean): Listing {
  const tests: readonly Test<Checked>[] = cell.kind === "any" ? [] : cell.tests;
  const isNegated = (cell.kind === "tests" && cell.negated) === holds;
  return { isNegated, tests: tests.map((test) => spellTest(test, text)) };
}

/** The one comparison that says the opposite of a listing, if there is one. */
function opposite({ text, tests: cell }: TestCell): string | undefined {
  const [only, ...others] = cell.kind === "any" ? [] : cell.tests;
  if (only?.kind !== "compare" || others.length > 0 || only.operator === "=") return undefined;
  return spellTest({ ...only, operator: OPPOSITES[only.operator] }, text);
}

export class Grid {
  readonly axes: GridAxis[] = [];
  /** For each row. A side is empty where a cell admits nothing. */
  readonly rows: readonly Box<GridAxis>[];
  private readonly encoding: TableEncoding;
  private readonly symbolics: Symbolics;
  private readonly words = new Map<string, readonly string[]>();
  private readonly claims = new Map<string, Claim>();

  constructor(encoding: TableEncoding, symbolics: Symbolics) {
    const { columns, rows } = encoding.table;
    this.encoding = encoding;
    this.symbolics = symbolics;
    const sides = columns.map((column, index) => this.addColumn(column, index));
    this.rows = rows.map(({ tests }) => {
      const box = new Map<GridAxis, Runs>();
      for (const [column, cell] of tests.entries()) {
        const side = sides[column]?.get(cell);
        if (side) box.set(side.axis, side.runs);
      }
      return box;
    });
  }

  /** Every value, and null in the columns that `mayBeNull` names and whose cells all have an answer for it. */
  whole(mayBeNull: (isMissing: Claim) => boolean): Box<GridAxis> {
    const { rows } = this.encoding.table;
    const sideFor = (axis: GridAxis): Runs => {
      if ("cell" in axis) return [0, 2];
      const isAnswered = rows.every(({ tests }) => tests[axis.column]?.whenMissing !== "unknown");
      return [isAnswered && mayBeNull(this.claimOn(axis, NULL)) ? 0 : 1, axis.size];
    };
    return new Map(this.axes.map((axis) => [axis, sideFor(axis)]));
  }

  /** What an input must meet to lie in a part of `whole`. */
  claimsFor(box: Box<GridAxis>, whole: Box<GridAxis>): Claim[] {
    return this.narrowed(box, whole).map(([axis, side]) => this.claimOn(axis, side));
  }

  /** An input has no position on some axis of `whole`. */
  isUnplaced(whole: Box<GridAxis>): Claim {
    const { logic } = this.symbolics;
    const placed = this.axes.map((axis) =>
      "cell" in axis
        ? logic.any([this.claimOn(axis, FAILS), this.claimOn(axis, HOLDS)])
        : this.claimOn(axis, sideOf(whole, axis)),
    );
    return not(logic.all(placed));
  }

  describe(box: Box<GridAxis>, whole: Box<GridAxis>): string {
    const parts = this.narrowed(box, whole).flatMap(([axis, side]) => {
      const { header } = this.encoding.table.columns[axis.column] as Column;
      if ("scale" in axis) return this.wordsOn(axis, side, header);
      const test = this.cellFor([[axis, side]], false);
      return /^[<>!]/.test(test) && !test.includes(",") ? `${header} ${test}` : `${header} fits ${test}`;
    });
    return parts.length === 1 ? (parts[0] as string).replace(/^\((.*)\)$/s, "$1") : parts.join(" and ") || "always";
  }

  /** The cells of a row that holds on just this part of `whole`, by header. */
  cells(box: Box<GridAxis>, whole: Box<GridAxis>): JsonObject {
    const narrowed = this.narrowed(box, whole);
    const cells: Record<string, string> = {};
    for (const [index, { header, testsNull }] of this.encoding.table.columns.entries()) {
      const own = narrowed.filter(([{ column }]) => column === index);
      // Where rows test for null, `-` would overlap them.
      const hasNull = [...box].some(([axis, side]) => axis.column === index && "scale" in axis && has(side, 0));
      let name = header;
      for (let turn = 2; Object.hasOwn(cells, name); turn++) name = `${header} (${turn})`;
      setMember(cells, name, this.cellFor(own, testsNull && !hasNull));
    }
    return cells;
  }

  /** The findings of a large table share most of their sides. */
  private wordsOn({ column, scale }: ValueAxis, side: Runs, header: string): readonly string[] {
    const key = `${column} ${side}`;
    const words = this.words.get(key) ?? either(scaleTerm(header, scale, valuesIn(side), has(side, 0)));
    this.words.set(key, words);
    return words;
  }

  private narrowed(box: Box<GridAxis>, whole: Box<GridAxis>): [GridAxis, Runs][] {
    const sides = this.axes.map((axis): [GridAxis, Runs] => [axis, sideOf(box, axis)]);
    return sides.filter(([axis, side]) => !isSubset(sideOf(whole, axis), side));
  }

  /** A comma means "or", so several demands on one column can only be written as what the value is not. */
  private cellFor(sides: readonly (readonly [GridAxis, Runs])[], excludesNull: boolean): string {
    const { dialect } = this.encoding.table;
    const listings = sides.map(([axis, side]) =>
      "cell" in axis ? listingOfCell(axis.cell, has(side, 1)) : this.listingOn(axis, side),
    );
    const [first] = listings;
    const [axis] = sides[0] ?? [];
    // Only in DMN does a negation of values hold for null.
    const nulls = excludesNull && (dialect === "dmn" || !first) ? ["null"] : [];
    if (!first) return excludesNull ? "not(null)" : "-";
    if (listings.length === 1) {
      const flipped = first.isNegated && axis && "cell" in axis ? opposite(axis.cell) : undefined;
      return (
        flipped ??
        spellListing({ ...first, tests: first.isNegated ? [...new Set([...first.tests, ...nulls])] : first.tests })
      );
    }
    const excluded = sides.flatMap(([own, side], index) => {
      const listing = listings[index] as Listing;
      if ("cell" in own) return (!listing.isNegated && opposite(own.cell)) || exclusionsOf(listing);
      const others = this.listingOn(own, complement(unite(side, NULL), own.size));
      return listing.isNegated || others.isNegated ? exclusionsOf(listing) : others.tests;
    });
    return spellListing({ isNegated: true, tests: [...new Set([...excluded, ...nulls])] });
  }

  private listingOn({ scale, size }: ValueAxis, side: Runs): Listing {
    if (isSubset([1, size], side)) return { isNegated: true, tests: ["null"] };
    const { isNegated, tests } = listingOf(scale, valuesIn(side));
    if (!has(side, 0)) return { isNegated, tests };
    // In our own formats a negation is false for null, so the two cannot share a list.
    if (isNegated && this.encoding.table.dialect !== "dmn")
      return { isNegated: false, tests: ["null", ...exclusionsOf({ isNegated: false, tests })] };
    return { isNegated, tests: isNegated ? tests : ["null", ...tests] };
  }

  private addColumn(column: Column, index: number): Map<TestCell, { axis: GridAxis; runs: Runs }> {
    const cells = [...new Set(this.encoding.table.rows.map(({ tests }) => tests[index] as TestCell))].filter(
      (cell) => !cell.isAnything,
    );
    const plain = cells.filter((cell) => isPlain(cell, column));
    const sides = new Map<TestCell, { axis: GridAxis; runs: Runs }>();
    if (column.type !== "other" && plain.length > 0) {
      const read = SCALAR_READERS[column.type === "integer" ? "decimal" : column.type] as (
        constant: Constant,
      ) => Scalar;
      const constantsOf = ({ values, intervals }: PlainTest): Constant[] => [
        ...values,
        ...intervals.flatMap(({ low, high }) => [low?.value ?? [], high?.value ?? []].flat()),
      ];
      const constants = [...new Set(plain.flatMap((cell) => constantsOf(cell.plain as PlainTest)))];
      const values = new Map(constants.map((constant) => [constant, read(constant)]));
      const domains = domainsOf(this.encoding.subjects[index] as Symbolic);
      const scale = new Scale(column.type, [...values.values()], domains, this.symbolics.logic.budget);
      const axis = { size: scale.classes.length + 1, column: index, scale };
      this.axes.push(axis);
      for (const cell of plain)
        sides.set(cell, { axis, runs: runsFor(cell, scale, (constant) => values.get(constant) as Scalar) });
    }
    for (const cell of cells.filter((each) => !sides.has(each))) {
      const axis: CellAxis = { size: 2, column: index, cell };
      this.axes.push(axis);
      sides.set(cell, { axis, runs: HOLDS });
    }
    return sides;
  }

  private claimOn(axis: GridAxis, side: Runs): Claim {
    if ("cell" in axis) {
      const { isTrue, isFalse } = this.encoding.cell(axis.cell, axis.column);
      return has(side, 1) ? isTrue : isFalse;
    }
    const key = `${axis.column} ${side}`;
    const claim = this.claims.get(key) ?? this.valueClaim(axis, side);
    this.claims.set(key, claim);
    return claim;
  }

  private valueClaim({ scale, column }: ValueAxis, side: Runs): Claim {
    const { symbolics } = this;
    const { logic } = symbolics;
    const subject = this.encoding.subjects[column] as Symbolic;
    const values = valuesIn(side);
    const isNull = has(side, 0) ? symbolics.isMissing(subject) : NEVER;
    if (!isOrderedType(scale.type)) {
      const { isNegated, named } = scale.namesOf(values);
      const { isTrue, isFalse } = symbolics.among(subject, named);
      return logic.any([isNull, isNegated ? isFalse : isTrue]);
    }
    const ranges = scale.rangesOf(values).map(({ only, low, high }) => {
      if (only !== undefined) return symbolics.among(subject, [only]).isTrue;
      const above = low && symbolics.compare(low.isIncluded ? ">=" : ">", subject, symbolics.of(low.value)).isTrue;
      const below = high && symbolics.compare(high.isIncluded ? "<=" : "<", subject, symbolics.of(high.value)).isTrue;
      return logic.all([symbolics.isKnown(subject), above ?? [], below ?? []].flat());
    });
    return logic.any([isNull, ...ranges]);
  }
}

function runsFor(
  { plain, whenMissing }: TestCell,
  scale: Scale,
  valueOfConstant: (constant: Constant) => Scalar,
): Runs {
  const { negated, values, intervals } = plain as PlainTest;
  const all: Runs = [0, scale.classes.length];
  const listed = new Set(values.flatMap((value) => scale.where("=", valueOfConstant(value))[0] ?? []));
  const ranges = intervals.map(({ low, high }) =>
    intersect(
      low ? scale.where(low.inclusive ? ">=" : ">", valueOfConstant(low.value)) : all,
      high ? scale.where(high.inclusive ? "<=" : "<", valueOfConstant(high.value)) : all,
    ),
  );
  const passing = ranges.reduce(unite, runsOf([...listed].sort((a, b) => a - b)));
  const side = (negated ? complement(passing, scale.classes.length) : passing).map((end) => end + 1);
  return whenMissing === "true" ? unite(NULL, side) : side;
}
