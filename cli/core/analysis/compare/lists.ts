import { givesList, type Row, type Table } from "../../formula/table.ts";
import { toJson } from "../../formula/value.ts";
import { groupBy } from "../../json/group-by.ts";
import { type Json, setMember } from "../../json/value.ts";
import { tablesOf } from "../findings/tables.ts";
import { constantOf } from "../formulas/free.ts";
import type { Symbolic } from "../formulas/symbolic.ts";
import type { TableEncoding } from "../formulas/table.ts";
import { type Claim, NEVER, not } from "../logic/logic.ts";
import type { Truths } from "../logic/truths.ts";
import type { Model } from "../model.ts";
import type { RegionFinder } from "../region/finder.ts";
import { describeRegion } from "../region/words.ts";
import type { Replay } from "../replay.ts";
import type { WitnessFinder } from "../space/finder.ts";
import type { Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";

/** Who gains, or who loses, one value of a `collect` table. */
export interface ListChange {
  readonly table: string;
  readonly change: "gained" | "lost";
  /** As the table gives it. A cell that is not a constant stands as its text. */
  readonly value: Json;
  /** The rows that give it, in the version that has it. */
  readonly rules: readonly string[];
  readonly when: string;
  readonly witness: Witness;
}

export interface Version {
  readonly model: Model;
  readonly replay: Replay;
}

export interface ComparisonContext {
  readonly space: Space;
  readonly finder: WitnessFinder;
  readonly regions: RegionFinder;
  readonly old: Version;
  readonly next: Version;
}

interface ListTable extends Version {
  readonly encoding: TableEncoding;
  /** The rows that give each value. */
  readonly rows: ReadonlyMap<Symbolic, readonly number[]>;
}

function listTable(version: Version, name: string): ListTable | undefined {
  const table = tablesOf(version.model.pack).find((each) => each.name === name && givesList(each.hitPolicy));
  const encoding = table && version.model.conditions.prepared?.formulas.table(table);
  if (!encoding) return undefined;
  return { ...version, encoding, rows: groupBy(table.rows.keys(), (row) => encoding.resultOf(table.rows[row] as Row)) };
}

function valueOfRow(encoding: TableEncoding, { outputs }: Table, { values }: Row): Json {
  const cells = values.map((cell) => {
    const constant = constantOf(encoding.output(cell));
    return constant === undefined ? cell.text : toJson(constant);
  });
  const record: Record<string, Json> = {};
  for (const [index, name] of outputs.entries()) setMember(record, name, cells[index] ?? null);
  return outputs.length === 1 ? (cells[0] ?? null) : record;
}

function* changesIn(
  context: ComparisonContext,
  change: ListChange["change"],
  has: ListTable,
  lacks: ListTable,
): Generator<ListChange> {
  const { space, finder, regions } = context;
  const { logic } = space;
  const { table } = has.encoding;
  const truths = ({ encoding, rows }: ListTable, value: Symbolic): Truths[] =>
    (rows.get(value) ?? []).map((row) => encoding.rows[row] as Truths);
  for (const [value, rows] of has.rows) {
    const others = truths(lacks, value);
    const own = truths(has, value).filter(({ isTrue }) => !others.some((other) => other.isTrue === isTrue));
    const moves: Claim = logic.all([
      logic.any(own.map(({ isTrue }) => isTrue)),
      ...others.map(({ isFalse }) => isFalse),
    ]);
    const found =
      moves === NEVER
        ? undefined
        : finder.findOutside([moves], [not(has.encoding.isSettled), not(lacks.encoding.isSettled)]);
    if (!found) continue;
    const holds = logic.truthsAt(found.point);
    const giving = rows.filter((row) => holds((has.encoding.rows[row] as Truths).isTrue));
    has.replay.confirmRows(found.witness, table, giving);
    lacks.replay.confirmRows(found.witness, { ...lacks.encoding.table, order: lacks.rows.get(value) ?? [] }, []);
    yield {
      table: table.name,
      change,
      value: valueOfRow(has.encoding, table, table.rows[rows[0] as number] as Row),
      rules: rows
        .filter((row) => own.includes(has.encoding.rows[row] as Truths))
        .map((row) => (table.rows[row] as Row).id),
      when: describeRegion(space, regions.regionOf(moves, [], found.point)),
      witness: found.witness,
    };
  }
}

export function* listChanges(context: ComparisonContext): Generator<ListChange> {
  for (const { name } of tablesOf(context.next.model.pack)) {
    const before = listTable(context.old, name);
    const after = listTable(context.next, name);
    if (!before || !after) continue;
    yield* changesIn(context, "gained", after, before);
    yield* changesIn(context, "lost", before, after);
  }
}
