import { abbreviate, quote } from "../../diagnostic/text.ts";
import type { Span } from "../../formula/syntax.ts";
import type { Row, Table } from "../../formula/table.ts";
import { showValue } from "../../json/stringify.ts";
import type { Json } from "../../json/value.ts";
import type { Condition, Exception, Pack, Rule } from "../../pack/pack.ts";
import { type Edit, editsOf, type Precision, precisionIn } from "./edits.ts";
import type { FormulaEdit } from "./formula-edits.ts";
import { formulaVariants } from "./formula-variants.ts";
import { onlyRules } from "./slices.ts";

/** A change to just one rule, or one row of a table. */
export interface LocalChange {
  readonly table?: Table;
  readonly index: number;
  /** Which of its tests changes, unless it is what the rule gives. */
  readonly part: number | undefined;
  /** Where a bound moves to. */
  readonly value: string | undefined;
  /** What it becomes. */
  readonly clause?: () => Rule;
  readonly row?: () => Row;
  /** The changed pack, with only the rules or rows at these positions. */
  readonly only: (kept: readonly number[]) => Pack;
}

/** A pack with one change. Nothing of it is built until it is asked for. */
export interface Variant {
  readonly id: string;
  readonly kind:
    | Edit["kind"]
    | FormulaEdit<unknown>["kind"]
    | "outcome-swapped"
    | "on-unknown-changed"
    | "value-set-entry-removed";
  /** What it changes, by id: `rules/large`. */
  readonly declaration: string;
  /** The changed part, in the pack's document. */
  readonly pointer: string;
  /** The changed part of a formula or cell. */
  readonly span?: Span;
  readonly local?: LocalChange;
  readonly change: () => string;
  /** Undefined where the change gives an invalid pack. */
  readonly make: (() => Pack) | undefined;
}

/** One declaration, by id and by position. */
interface Place {
  readonly declaration: string;
  readonly pointer: string;
}

function at(
  { declaration, pointer }: Place,
  path: string,
  kind: Variant["kind"],
  qualifier?: string,
): Omit<Variant, "change" | "make"> {
  return {
    id: `${declaration}${path}:${kind}${qualifier ? `:${qualifier}` : ""}`,
    kind,
    declaration,
    pointer: pointer + path,
  };
}

function* edited(
  place: Place,
  path: string,
  edits: Iterable<Edit>,
  rebuild: (when: Condition) => Pack,
): Generator<Variant> {
  for (const { kind, path: inner, qualifier, change, apply } of edits) {
    yield { ...at(place, path + inner, kind, qualifier), change, make: apply && (() => rebuild(apply())) };
  }
}

function* swapped(
  pack: Pack,
  place: Place,
  path: string,
  outcome: string,
  rebuild: (outcome: string) => Pack,
): Generator<Variant> {
  for (const { id } of pack.outcomes) {
    const change = (): string => `the outcome ${abbreviate(outcome)} becomes ${abbreviate(id)}`;
    if (id !== outcome) yield { ...at(place, path, "outcome-swapped", id), change, make: () => rebuild(id) };
  }
}

function* clauseVariants(pack: Pack, list: "rules" | "exceptions", precision: Precision): Generator<Variant> {
  const clauses: readonly (Rule | Exception)[] = pack[list];
  for (const [index, clause] of clauses.entries()) {
    const place = { declaration: `${list}/${clause.id}`, pointer: `/${list}/${index}` };
    const rebuild = (part: Partial<Rule>): Pack => ({ ...pack, [list]: clauses.with(index, { ...clause, ...part }) });
    const onUnknown = clause.onUnknown === "ignore" ? "escalate" : "ignore";
    const variants: Iterable<Variant>[] = [
      edited(place, "/when", editsOf(clause.when, precision), (when) => rebuild({ when })),
      "outcome" in clause ? swapped(pack, place, "/outcome", clause.outcome, (outcome) => rebuild({ outcome })) : [],
      [
        {
          ...at(place, "/onUnknown", "on-unknown-changed"),
          change: () => `onUnknown ${clause.onUnknown} becomes ${onUnknown}`,
          make: () => rebuild({ onUnknown }),
        },
      ],
    ];
    for (const group of variants)
      for (const variant of group) yield list === "rules" ? localTo(index, clause, variant) : variant;
  }
}

function localTo(index: number, { when }: Rule | Exception, variant: Variant): Variant {
  const { make, pointer, kind, id } = variant;
  if (!make) return variant;
  const [, , , member, , conjunct] = pointer.split("/");
  const part = member !== "when" ? undefined : when.op === "all" ? Number(conjunct) : 0;
  const value = kind === "bound-moved" ? id.slice(id.lastIndexOf(":") + 1) : undefined;
  const local = {
    index,
    part,
    value,
    clause: () => make().rules[index] as Rule,
    only: (kept: readonly number[]) => onlyRules(make(), kept),
  };
  return { ...variant, local };
}

function withSet(pack: Pack, id: string, values: readonly Json[]): Pack {
  const swap = (when: Condition): Condition => {
    if (when.op === "not") return { op: "not", condition: swap(when.condition) };
    if (when.op === "all" || when.op === "any") return { op: when.op, conditions: when.conditions.map(swap) };
    return when.op === "fact" && when.operator === "in" && when.valueSet === id ? { ...when, value: values } : when;
  };
  return {
    ...pack,
    ...(pack.applicability && { applicability: swap(pack.applicability) }),
    rules: pack.rules.map((rule) => ({ ...rule, when: swap(rule.when) })),
    exceptions: pack.exceptions.map((exception) => ({ ...exception, when: swap(exception.when) })),
    valueSets: pack.valueSets.map((set) => (set.id === id ? { id, values } : set)),
  };
}

function* setVariants(pack: Pack): Generator<Variant> {
  for (const [position, { id, values }] of pack.valueSets.entries()) {
    const place = { declaration: `valueSets/${id}`, pointer: `/valueSets/${position}` };
    for (const [index, value] of values.entries()) {
      yield {
        ...at(place, `/entries/${index}`, "value-set-entry-removed"),
        change: () => `${showValue(value)} is removed from the set ${quote(id)}`,
        make: values.length > 1 ? () => withSet(pack, id, values.toSpliced(index, 1)) : undefined,
      };
    }
  }
}

/** In the pack's own order. */
export function* variantsOf(pack: Pack): Generator<Variant> {
  if (pack.facts) yield* formulaVariants(pack, pack.facts);
  // Rules that were made from a table are varied as its rows.
  if (pack.tables?.decision || pack.tables?.onlyComputes) return;
  const precision = precisionIn(pack);
  const root = (name: string): Place => ({ declaration: name, pointer: `/${name}` });
  if (pack.applicability) {
    const edits = editsOf(pack.applicability, precision);
    yield* edited(root("applicability"), "", edits, (applicability) => ({ ...pack, applicability }));
  }
  yield* clauseVariants(pack, "rules", precision);
  yield* clauseVariants(pack, "exceptions", precision);
  yield* setVariants(pack);
  if (pack.fallbackOutcome === undefined) return;
  yield* swapped(pack, root("fallbackOutcome"), "", pack.fallbackOutcome, (fallbackOutcome) => ({
    ...pack,
    fallbackOutcome,
  }));
}
