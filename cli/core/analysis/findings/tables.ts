import { abbreviate, listed, quote } from "../../diagnostic/text.ts";
import {
  givesList,
  isFirstHit,
  isSingleHit,
  type OutputCell,
  type Row,
  rowName,
  rowPointer,
  type Table,
} from "../../formula/table.ts";
import type { Pack } from "../../pack/pack.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import type { Formulas } from "../formulas/encode.ts";
import type { TableEncoding } from "../formulas/table.ts";
import { type Box, BoxIndex, intersection } from "../geometry/box.ts";
import { merged, uncovered } from "../geometry/uncovered.ts";
import { attempt, Budget, WORK_BUDGET } from "../logic/budget.ts";
import { ALWAYS, type Choice, type Claim, not } from "../logic/logic.ts";
import type { Truths } from "../logic/truths.ts";
import type { Found } from "../space/finder.ts";
import type { Witness } from "../space/witness.ts";
import { Grid, type GridAxis } from "../tables/grid.ts";
import { isAlive } from "./idle.ts";

/** Before they are merged. A table that leaves more is hardly a table yet. */
const MOST_PIECES = 20_000;
const MOST_MASKS_NAMED = 8;

/** Every table that the author wrote. Those that give the Decision's outputs have its rows, and so its findings. */
export function tablesOf({ tables }: Pack): Table[] {
  const formulas = tables?.formulas.filter(({ isOutputOfDecision }) => !isOutputOfDecision) ?? [];
  return tables?.decision ? [...formulas, tables.decision] : formulas;
}

export class TableSearch {
  private readonly context: AnalysisContext;
  private readonly table: Table;
  private readonly isDecision: boolean;
  private readonly encoding: TableEncoding;
  private readonly grid: Grid;
  private readonly symbolics: Formulas["symbolics"];
  /** The inputs for which the table is consulted at all. */
  private readonly reached: Claim;
  /** The rows, by where they are not false. */
  private readonly index: BoxIndex<Choice>;

  constructor(context: AnalysisContext, formulas: Formulas, table: Table) {
    const { space, model } = context;
    this.context = context;
    this.table = table;
    this.isDecision = table === model.pack.tables?.decision;
    this.encoding = formulas.table(table);
    this.symbolics = formulas.symbolics;
    this.grid = new Grid(this.encoding, formulas.symbolics);
    this.reached = this.isDecision
      ? space.logic.all([not(model.lacksEvidence), not(model.isUnsureOfEvidence)])
      : ALWAYS;
    this.index = new BoxIndex(this.encoding.rows.map(({ isFalse }) => space.hulls.of(not(isFalse)).box));
  }

  *gaps(): Generator<AnalysisFinding> {
    const { space, finder, doubts } = this.context;
    const { table, grid } = this;
    if (table.fallback || givesList(table.hitPolicy) || table.hitPolicy === "collect count") return;
    const within = [space.logic.inside(space.complete), this.reached];
    const whole = grid.whole((isMissing) => finder.possible([...within, isMissing]));
    // The grid cannot tell where a row is false if it has no place in it.
    const unplaced = this.encoding.rows.filter((_, row) => !intersection([whole, grid.rows[row] as Box<GridAxis>]));
    const falsehoods = space.logic.all(unplaced.map(({ isFalse }) => isFalse));
    const pieces: Box<GridAxis>[] = [];
    const tried = attempt(() => {
      for (const piece of uncovered(whole, grid.rows, new Budget(WORK_BUDGET / 2))) {
        if (pieces.push(piece) > MOST_PIECES) return false;
      }
      return true;
    });
    if (!tried.exact || !tried.value)
      doubts.set("gap", `the table ${quote(table.name)} has too many gaps to list them all`);
    const result = this.isDecision ? "there is no outcome" : `${quote(table.name)} is unknown`;
    const boxes: Claim[] = [];
    for (const box of merged(pieces, space.budget)) {
      const claims = [...grid.claimsFor(box, whole), falsehoods];
      const found = this.withoutARow([...claims, ...within]);
      if (!found) continue;
      boxes.push(space.logic.all(claims));
      yield {
        kind: "gap",
        severity: "warning",
        pointer: table.pointer,
        table: table.name,
        when: grid.describe(box, whole),
        cells: grid.cells(box, whole),
        witness: this.confirmed(found.witness, []),
        message: `no row of ${quote(table.name)} holds for some complete inputs, so ${result} for them`,
      };
    }
    // Where a column is unknown, an input lies in no box, and yet other columns may make every row false.
    const isUnplaced = grid.isUnplaced(whole);
    if (doubts.has("gap") || !finder.outside([isUnplaced, ...within], [])) return;
    const found = finder.findOutside(
      [isUnplaced, ...within],
      [...boxes, ...this.encoding.rows.map(({ isFalse }) => not(isFalse))],
    );
    if (!found) return;
    yield {
      kind: "gap",
      severity: "warning",
      pointer: table.pointer,
      table: table.name,
      witness: this.confirmed(found.witness, []),
      message: `no row of ${quote(table.name)} holds for some complete inputs on which one of its columns is unknown, so ${result} for them`,
    };
  }

  *deadRows(): Generator<AnalysisFinding> {
    const { finder } = this.context;
    const { table } = this;
    const rank = new Map(table.order.map((row, position) => [row, position]));
    const isBefore = (one: number, other: number): boolean => (rank.get(one) as number) < (rank.get(other) as number);
    for (const [row, { id }] of table.rows.entries()) {
      const claims = [this.truthsOf(row).isTrue, this.reached];
      const near = isFirstHit(table.hitPolicy) ? this.near(row) : [];
      const earlier = near.filter((other) => isBefore(other, row)).sort((a, b) => (isBefore(a, b) ? -1 : 1));
      const stops = earlier.map((other) => not(this.truthsOf(other).isFalse));
      if (isAlive(this.context, "dead-rule", id, claims, stops)) continue;
      const masks = earlier.filter((_, at) => finder.outside([...claims, stops[at] as Claim], stops.slice(0, at)));
      const witness = masks.length > 0 ? finder.findOutside(claims, [])?.witness : undefined;
      const names = masks.slice(0, MOST_MASKS_NAMED).map((mask) => rowName(table, mask));
      const more = masks.length > names.length ? [`${masks.length - names.length} more`] : [];
      const why =
        masks.length > 0 ? `is masked by ${listed([...names, ...more])}` : "holds for no input that the pack accepts";
      yield {
        kind: "dead-rule",
        severity: "warning",
        pointer: rowPointer(table, row),
        table: table.name,
        rules: [id],
        ...(masks.length > 0 && { maskedBy: masks.map((mask) => (table.rows[mask] as Row).id) }),
        ...(witness && !witness.assumes && { witness: this.confirmed(witness, [row]) }),
        message: `${rowName(table, row)} of ${quote(table.name)} ${why}`,
      };
    }
  }

  /** Conflicts, and under `unique` also the overlaps of rows that agree. */
  *pairs(): Generator<AnalysisFinding> {
    const { hitPolicy, rows } = this.table;
    if (!isSingleHit(hitPolicy) || isFirstHit(hitPolicy)) return;
    const whole = this.grid.whole(() => true);
    for (const one of rows.keys()) {
      for (const other of this.near(one)) {
        const finding = other > one && this.pair(one, other, whole);
        if (finding) yield finding;
      }
    }
  }

  private pair(one: number, other: number, whole: Box<GridAxis>): AnalysisFinding | undefined {
    const { space, finder } = this.context;
    const { table, encoding, grid } = this;
    const [first, second] = [one, other].map((row) => table.rows[row]) as [Row, Row];
    const both = [this.truthsOf(one).isTrue, this.truthsOf(other).isTrue, this.reached];
    const agreements = first.values.map((cell, at) =>
      encoding.agree(encoding.output(cell), encoding.output(second.values[at] as OutputCell)),
    );
    const differing = finder.findOutside([...both, not(space.logic.all(agreements))], []);
    const found = differing ?? (table.hitPolicy === "unique" ? finder.findOutside(both, []) : undefined);
    if (!found) return undefined;
    const outputs = differing ? table.outputs.flatMap((_, at) => (agreements[at] === ALWAYS ? [] : at)) : [];
    const gives = ({ values }: Row): string => abbreviate(outputs.map((at) => values[at]?.text || "null").join(", "));
    const names = [one, other].map((row) => rowName(table, row));
    const shared = intersection([grid.rows[one], grid.rows[other]] as Box<GridAxis>[]) ?? whole;
    return {
      kind: differing ? "conflict" : "overlap",
      severity: "warning",
      pointer: rowPointer(table, other),
      table: table.name,
      rules: [first.id, second.id],
      when: grid.describe(shared, whole),
      witness: this.confirmed(found.witness, [one, other]),
      message: differing
        ? `${names[0]} (${gives(first)}) and ${names[1]} (${gives(second)}) of ${quote(table.name)} can both hold, and they differ`
        : `${listed(names)} of ${quote(table.name)} can both hold, which \`unique\` forbids even though they agree`,
    };
  }

  /** The grid supposes that every column has a value, which one that an edge feeds may lack. */
  private withoutARow(claims: readonly Claim[]): Found | undefined {
    const { space, finder } = this.context;
    const found = finder.findOutside(claims, []);
    const { rows, subjects } = this.encoding;
    const known = subjects.map((subject) => this.symbolics.isKnown(subject));
    if (!found || known.every(space.logic.truthsAt(found.point))) return found;
    return finder.findOutside(
      claims,
      rows.map(({ isFalse }) => not(isFalse)),
    );
  }

  private truthsOf(row: number): Truths {
    return this.encoding.rows[row] as Truths;
  }

  /** The rows that may not be false where this one holds. */
  private near(row: number): number[] {
    const { hulls, budget } = this.context.space;
    const { box } = hulls.of(this.truthsOf(row).isTrue);
    budget.spend(this.table.rows.length >> 2);
    return box ? this.index.meeting(box) : [];
  }

  private confirmed(witness: Witness, rows: readonly number[]): Witness {
    return this.context.replay.confirmRows(witness, this.table, rows);
  }
}
