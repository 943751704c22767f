// A table of a thousand rows has some fifty thousand variants, too many to compile each whole. But a variant changes one
// rule, and on any one input only a few rules act. So it is tried on a slice of the pack: the changed rule, and those that
// act on that input. The inputs worth trying are those that meet the rule's other tests: the rows of the matrix that do,
// and a few that are made from an input on which the rule decides, by moving it across the changed test.

import { decisionKey } from "../../evaluate/disposition.ts";
import type { Table, Row as TableRow, TestCell } from "../../formula/table.ts";
import { tokensOf } from "../../json/pointer.ts";
import type { Row } from "../../matrix/matrix.ts";
import type { Pack, Rule } from "../../pack/pack.ts";
import { withTable } from "../../source/with-table.ts";
import { type AnalysisContext, contextOf } from "../context.ts";
import { type Box, BoxIndex, intersection } from "../geometry/box.ts";
import { Budget } from "../logic/budget.ts";
import { type Choice, type Claim, not, type Point } from "../logic/logic.ts";
import { positionsOf } from "../logic/runs.ts";
import type { Truths } from "../logic/truths.ts";
import { Replay } from "../replay.ts";
import { withValue } from "../space/moves.ts";
import { casesOf, type Witness, witnessAt } from "../space/witness.ts";
import { onlyRows } from "./formula-variants.ts";
import { firstFailing } from "./rows.ts";
import { VariantFilter } from "./variant-filter.ts";
import type { LocalChange } from "./variants.ts";

const MOST_LISTED = 24;
const MOST_NEIGHBOURS = 12;

/** The pack with only the rules at these positions, and those that an exception names. */
export function onlyRules(pack: Pack, kept: readonly number[]): Pack {
  const named = new Set(pack.exceptions.flatMap((each) => ("targetRule" in each ? each.targetRule : [])));
  const positions =
    named.size === 0
      ? kept
      : [...pack.rules.entries()].flatMap(([at, { id }]) => (named.has(id) || kept.includes(at) ? at : []));
  return { ...pack, rules: positions.map((at) => pack.rules[at] as Rule) };
}

/** A pack's rules, or the rows of one of its tables. */
interface Clauses {
  /** For each, its separate tests. */
  readonly tests: (index: number) => readonly Truths[];
  /** Where each can act. Everywhere else the pack would decide alike without it. */
  readonly acting: readonly Claim[];
  readonly index: BoxIndex<Choice>;
}

/** What all the changes to one test of one clause have in common. */
interface Neighbourhood {
  readonly key: string;
  readonly rows: readonly number[];
  readonly home: Witness | undefined;
  /** The pointer of the input that the test reads, if it is just one. */
  readonly pointer: string | undefined;
  readonly inputs: () => Iterable<Witness>;
}

export class Slices {
  private readonly context: AnalysisContext;
  private readonly rows: readonly Row[];
  private readonly cases: readonly Witness[];
  private readonly caseIndex: BoxIndex<Choice>;
  private readonly filter: VariantFilter;
  private readonly clauses = new Map<Table | undefined, Clauses>();
  private readonly points = new WeakMap<Witness, Box<Choice> | undefined>();
  private last: Neighbourhood | undefined;

  constructor(pack: Pack, rows: readonly Row[]) {
    // Nothing here is a search, so the work is bounded by the number of variants.
    const budget = new Budget(Number.POSITIVE_INFINITY);
    this.context = contextOf(pack, budget);
    this.rows = rows;
    this.cases = casesOf(rows);
    this.caseIndex = new BoxIndex(this.cases.map((each) => this.boxAt(each)));
    this.filter = new VariantFilter(pack, budget);
  }

  /** The first row that fails under the change, or else an input on which it shows, if one is at hand. */
  judge(change: LocalChange): { readonly noticedBy: Row } | { readonly witness: Witness } | undefined {
    const { rows, home, pointer, inputs } = this.neighbourhoodOf(change);
    const mayDiffer = this.mayDiffer(change);
    for (const at of rows) {
      const row = this.rows[at] as Row;
      const input = this.cases[at] as Witness;
      if (mayDiffer(input) && firstFailing([row], new Replay(change.only(this.actingOn(input, change))).evaluator))
        return { noticedBy: row };
    }
    const moved =
      home && pointer !== undefined && change.value !== undefined
        ? withValue(home.facts, tokensOf(pointer), change.value)
        : undefined;
    const shows = (input: Witness): boolean =>
      this.boxAt(input) !== undefined && mayDiffer(input) && this.differs(input, change);
    const atBound = home && moved !== undefined ? { facts: moved, evidence: home.evidence } : undefined;
    if (atBound && shows(atBound)) return { witness: atBound };
    for (const witness of inputs()) if (shows(witness)) return { witness };
    return undefined;
  }

  private mayDiffer({ table, index, part, row, clause }: LocalChange): (input: Witness) => boolean {
    const { replay, model } = this.context;
    if (!table || !row) return this.filter.mayDifferIn(model.pack.rules[index] as Rule, (clause as () => Rule)());
    const was = replay.rowTruth(table, table.rows[index] as TableRow);
    const is = replay.rowTruth(table, row());
    return (input) => (part === undefined ? was(input) === "true" : was(input) !== is(input));
  }

  private differs(input: Witness, change: LocalChange): boolean {
    const { pack } = this.context.model;
    const kept = this.actingOn(input, change);
    const original = change.table ? withTable(pack, onlyRows(change.table, kept)) : onlyRules(pack, kept);
    const before = new Replay(original).answer(input);
    const after = new Replay(change.only(kept)).answer(input);
    return before.ok && after.ok && decisionKey(before.value) !== decisionKey(after.value);
  }

  private actingOn(input: Witness, { table, index }: LocalChange): number[] {
    const acting = this.clausesOf(table).index.meeting(this.boxAt(input) ?? new Map());
    return [...new Set([...acting, index])].sort((a, b) => a - b);
  }

  /** Undefined for an input that the pack refuses, which no change to a rule can alter. */
  private boxAt(input: Witness): Box<Choice> | undefined {
    if (this.points.has(input)) return this.points.get(input);
    const { space } = this.context;
    const point = space.pointOf(input);
    const box = point && new Map(space.dimensions.map(({ choice }) => [choice, [point(choice), point(choice) + 1]]));
    this.points.set(input, box);
    return box;
  }

  private clausesOf(table: Table | undefined): Clauses {
    const known = this.clauses.get(table);
    if (known) return known;
    const { space, model, conditions } = this.context;
    const encoding = table && conditions.prepared?.formulas.table(table);
    const acting = encoding ? encoding.rows.map(({ isFalse }) => not(isFalse)) : model.rules.map(({ acts }) => acts);
    const tests = (index: number): Truths[] => {
      if (encoding)
        return (encoding.table.rows[index] as TableRow).tests.map((cell: TestCell, column) =>
          encoding.cell(cell, column),
        );
      const { when } = model.pack.rules[index] as Rule;
      return (when.op === "all" ? when.conditions : [when]).map((part) => conditions.of(part));
    };
    const clauses = { tests, acting, index: new BoxIndex(acting.map((claim) => space.hulls.of(claim).box)) };
    this.clauses.set(table, clauses);
    return clauses;
  }

  /** Variants come clause by clause and test by test, so one is all that need be kept. */
  private neighbourhoodOf({ table, index, part }: LocalChange): Neighbourhood {
    const key = `${table?.pointer} ${index} ${part}`;
    if (this.last?.key === key) return this.last;
    const { space, finder } = this.context;
    const tests = this.clausesOf(table).tests(index);
    const others = tests.filter((_, at) => at !== part);
    const reach = space.hulls.ofAll(others.map(({ isFalse }) => not(isFalse))).box;
    const own = space.hulls.ofAll(tests.map(({ isTrue }) => isTrue)).box;
    const home = own && finder.pick(own);
    const read = [
      ...space.logic.choicesIn((part === undefined ? tests : tests.slice(part, part + 1)).map(({ isTrue }) => isTrue)),
    ];
    const dimension = read.length === 1 && read[0] ? space.dimensionOf(read[0]) : undefined;
    const meaning = dimension && "variable" in dimension ? dimension.variable.meaning : undefined;
    const made: Witness[] = [];
    const points = home ? this.pointsNear(home, own, read, others, table) : [][Symbol.iterator]();
    this.last = {
      key,
      rows: reach ? this.caseIndex.meeting(reach) : [],
      home: home && witnessAt(space, home),
      pointer:
        dimension && "path" in dimension ? dimension.path : meaning?.kind === "input" ? meaning.pointer : undefined,
      *inputs() {
        for (let at = 0; ; at++) {
          const next = at < made.length ? undefined : points.next();
          if (next?.done) return;
          if (next) made.push(witnessAt(space, next.value));
          yield made[at] as Witness;
        }
      },
    };
    return this.last;
  }

  /** The likeliest first: at home, just across each bound, at each listed value, in each neighbour, and with no value. */
  private *pointsNear(
    home: Point,
    own: Box<Choice>,
    read: readonly Choice[],
    others: readonly Truths[],
    table: Table | undefined,
  ): Generator<Point> {
    const { space, finder } = this.context;
    const moved =
      (choice: Choice, position: number): Point =>
      (each) =>
        each === choice ? position : home(each);
    yield home;
    for (const choice of read) {
      const side = own.get(choice) ?? [];
      const edges = side.flatMap((end) => [end, end - 1]).filter((position) => position > 0 && position < choice.size);
      const listed = choice.size <= MOST_LISTED ? positionsOf([1, choice.size]) : [];
      for (const position of new Set([...edges.slice(0, MOST_LISTED), ...listed])) yield moved(choice, position);
    }
    const { acting, index } = this.clausesOf(table);
    const beam = intersection([space.complete, space.hulls.ofAll(others.map(({ isTrue }) => isTrue)).box ?? own]);
    for (const neighbour of beam ? index.meeting(beam).slice(0, MOST_NEIGHBOURS) : []) {
      const shared = intersection([beam ?? own, space.hulls.of(acting[neighbour] as Claim).box ?? own]);
      if (shared) yield finder.pick(shared);
    }
    for (const choice of read) yield moved(choice, 0);
  }
}
