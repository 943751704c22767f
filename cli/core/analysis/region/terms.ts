import { abbreviate, sanitize } from "../../diagnostic/text.ts";
import { AVAILABILITIES } from "../../evaluate/evidence.ts";
import { NOT_DECIMAL } from "../../evaluate/thresholds.ts";
import { describePath } from "../../evaluate/words.ts";
import { toJson } from "../../formula/value.ts";
import { equalityKey, showValue } from "../../json/stringify.ts";
import type { Json } from "../../json/value.ts";
import { ORDERS, type TypedDimension } from "../formulas/variable.ts";
import { has, intersect, isSubset, positionsOf, type Runs, runsBetween, spansOf, unite } from "../logic/runs.ts";
import type { Dimension, FactDimension } from "../space/space.ts";
import type { ValueClass, ValueClasses } from "../values/classes.ts";
import { isOrderedType, type Scale } from "../values/scale.ts";

const MOST_VALUES = 6;
const MOST_SPANS = 6;

/** Ways for one dimension to be right, each a list of things that must all hold. */
type Term = readonly (readonly string[])[];

/** By the name of a value set, if they are just its members. */
function valuesOf({ sets }: ValueClasses, chosen: readonly ValueClass[]): string {
  const operands = chosen.flatMap((each) => each.operands);
  const keys = new Set(operands.map(equalityKey));
  for (const [id, members] of operands.length > 1 ? sets : []) {
    const own = new Set(members.map(equalityKey));
    if (own.size === keys.size && [...own].every((key) => keys.has(key))) return `in the set ${abbreviate(id)}`;
  }
  return oneOf(operands);
}

/** In brackets if there are several, since the phrase may come to stand beside an `and`. */
function isAnyOf(name: string, states: readonly string[]): string {
  const phrase = `${name} is ${states.join(" or ")}`;
  return states.length > 1 ? `(${phrase})` : phrase;
}

function oneOf(all: readonly Json[]): string {
  const shown = all.slice(0, MOST_VALUES).map(showValue).join(", ");
  if (all.length === 1) return shown;
  return `one of ${shown}${all.length > MOST_VALUES ? ` (or ${all.length - MOST_VALUES} more)` : ""}`;
}

/** What holds of the decimals from rank `from` to rank `to`. */
function span(name: string, thresholds: readonly string[], from: number, to: number): string[] {
  const at = (rank: number): string => abbreviate(thresholds[rank >> 1] ?? "");
  if (from === to && from % 2 === 1) return [`${name} = ${at(from)}`];
  const low = from === 0 ? [] : [from % 2 === 1 ? `${name} >= ${at(from)}` : `${name} > ${at(from - 1)}`];
  const high = to === 2 * thresholds.length ? [] : [`${name} ${to % 2 === 1 ? "<=" : "<"} ${at(to)}`];
  return low.length + high.length === 0 ? [`${name} is a decimal string`] : [...low, ...high];
}

/** The ranks whose decimals lie at these positions, but for those spelled as an operand. */
function ranksIn({ list, rankStarts }: ValueClasses, side: Runs): Runs {
  const firstFrom = (position: number): number => {
    const { kind, rank } = list[position] as ValueClass;
    return rank === NOT_DECIMAL ? rankStarts.length - 1 : kind === "decimal" ? rank : rank + 1;
  };
  const decimals = intersect(side, runsBetween(1, rankStarts.at(-1) as number));
  return spansOf(decimals).reduce(
    (ranks: Runs, [from, to]) => unite(ranks, runsBetween(firstFrom(from), firstFrom(to))),
    [],
  );
}

function factTerm({ path, classes }: FactDimension, side: Runs): Term {
  const { list, thresholds, operandPositions, rankStarts } = classes;
  const name = describePath(path);
  const operands = (isChosen: boolean): ValueClass[] =>
    operandPositions
      .filter((position) => has(side, position) === isChosen)
      .map((position) => list[position] as ValueClass);
  const left = operands(false);
  const ranks = ranksIn(classes, side);
  const missing = has(side, 0);
  const other = has(side, list.length - 1);
  const is = (...states: (string | false)[]): string =>
    isAnyOf(
      name,
      states.filter((state) => state !== false),
    );
  const values = (chosen: readonly ValueClass[]): string => valuesOf(classes, chosen);
  const unless = (excluded: readonly ValueClass[]): string[] =>
    excluded.length > 0 ? [is(`not ${values(excluded)}`)] : [];

  if (other && isSubset(runsBetween(0, rankStarts.length - 1), ranks)) {
    return [[left.length === 0 ? is("present") : is(missing && "missing", `not ${values(left)}`)]];
  }
  const ways: string[][] = [];
  for (const [from, end] of spansOf(ranks)) {
    if (ways.length === MOST_SPANS) {
      ways.push([`${name} lies in further ranges`]);
      break;
    }
    const to = end - 1;
    ways.push([...span(name, thresholds, from, to), ...unless(left.filter(({ rank }) => rank >= from && rank <= to))]);
  }
  const named = operands(true).filter(({ rank }) => !(rank === NOT_DECIMAL ? other : has(ranks, rank)));
  const exceptions = other ? unless(left.filter(({ rank }) => rank === NOT_DECIMAL)) : [];
  const states = [
    missing && "missing",
    named.length > 0 && values(named),
    other && !exceptions[0] && "not a decimal string",
  ];
  if (states.some(Boolean)) ways.push([is(...states)]);
  if (exceptions[0]) ways.push([is("not a decimal string"), ...exceptions]);
  return ways;
}

const STATUS_WORDS: Readonly<Record<string, string>> = {
  null: "null",
  absent: "missing",
  sparse: "known but for a missing part",
  flawed: "known but for an unknown part",
};

function typedTerm({ variable, scale }: TypedDimension, side: Runs): Term {
  const { meaning, offset, label } = variable;
  const values = intersect(side, [offset, Infinity]).map((end) => end - offset);
  const isMissing = offset > 0 && has(side, 0);
  if (meaning.kind === "input" || meaning.kind === "value") return scaleTerm(label, scale, values, isMissing);
  if (meaning.kind === "order") {
    const signs = positionsOf(side)
      .map((position) => ORDERS[position])
      .join("");
    const operator = signs === "<>" ? "!=" : signs === "=>" ? ">=" : signs;
    return [[sanitize(`${meaning.left.label} ${operator} ${meaning.right.label}`)]];
  }
  const states = positionsOf(values).map((position) => String(scale.classes[position]?.sample));
  const words =
    states.length === scale.classes.length ? ["present"] : states.map((state) => STATUS_WORDS[state] ?? state);
  return [[isAnyOf(sanitize(label), isMissing ? ["missing", ...words] : words)]];
}

/** Words for some classes of a scale. */
export function scaleTerm(label: string, scale: Scale, values: Runs, isMissing: boolean): Term {
  const name = sanitize(label);
  const { classes } = scale;
  const missing = isMissing ? [[`${name} is missing`]] : [];
  if (values.length === 0) return missing;
  if (isSubset([0, classes.length], values)) return [[`${name} is present`]];
  if (!isOrderedType(scale.type)) {
    const { isNegated, named } = scale.namesOf(values);
    return [...missing, [`${name} is ${isNegated ? "not " : ""}${oneOf(named.map(toJson))}`]];
  }
  const ways = scale.rangesOf(values).map(({ low, high, only }) => {
    if (only !== undefined) return [`${name} = ${abbreviate(String(only))}`];
    const from = low ? [`${name} ${low.isIncluded ? ">=" : ">"} ${abbreviate(String(low.value))}`] : [];
    return high ? [...from, `${name} ${high.isIncluded ? "<=" : "<"} ${abbreviate(String(high.value))}`] : from;
  });
  const further = ways.length > MOST_SPANS ? [[`${name} lies in further ranges`]] : [];
  return [...missing, ...ways.slice(0, MOST_SPANS), ...further];
}

export function termOf(dimension: Dimension, side: Runs): Term {
  if ("variable" in dimension) return typedTerm(dimension, side);
  if ("path" in dimension) return factTerm(dimension, side);
  const states = positionsOf(side).map((position) => AVAILABILITIES[position] ?? "");
  return [[isAnyOf(`evidence ${abbreviate(dimension.requirement)}`, states)]];
}
