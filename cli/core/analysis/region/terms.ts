import { abbreviate, listed } from "../../diagnostic/text.ts";
import { AVAILABILITIES } from "../../evaluate/evidence.ts";
import { NOT_DECIMAL } from "../../evaluate/thresholds.ts";
import { describePath } from "../../evaluate/words.ts";
import { showValue } from "../../json/stringify.ts";
import { has, intersect, isSubset, positionsOf, type Runs, runsBetween, spansOf, unite } from "../geometry/runs.ts";
import type { ValueClass, ValueClasses } from "../space/classes.ts";
import type { Dimension, FactDimension } from "../space/space.ts";

const MOST_VALUES = 6;
const MOST_SPANS = 6;

/** Ways for one dimension to be right, each a list of things that must all hold. */
type Term = readonly (readonly string[])[];

function values(classes: readonly ValueClass[]): string {
  const all = classes.flatMap(({ operands }) => operands);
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
  const is = (...states: (string | false)[]): string => `${name} is ${states.filter(Boolean).join(" or ")}`;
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

export function termOf(dimension: Dimension, side: Runs): Term {
  if ("path" in dimension) return factTerm(dimension, side);
  const states = positionsOf(side).map((position) => AVAILABILITIES[position] ?? "");
  return [[`evidence ${abbreviate(dimension.requirement)} is ${listed(states, "or")}`]];
}
