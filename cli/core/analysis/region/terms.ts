import { abbreviate, listed } from "../../diagnostic/text.ts";
import { AVAILABILITIES } from "../../evaluate/evidence.ts";
import { NOT_DECIMAL } from "../../evaluate/thresholds.ts";
import { describePath } from "../../evaluate/words.ts";
import { showValue } from "../../json/stringify.ts";
import type { ValueClass } from "../space/classes.ts";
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

function factTerm({ path, classes: { list, thresholds } }: FactDimension, positions: readonly number[]): Term {
  const name = describePath(path);
  const chosen = new Set(positions.map((position) => list[position]));
  const operands = list.filter(({ kind }) => kind === "operand");
  const left = operands.filter((each) => !chosen.has(each));
  const ranks = new Set(list.filter((each) => each.kind === "decimal" && chosen.has(each)).map(({ rank }) => rank));
  const missing = chosen.has(list[0]);
  const other = chosen.has(list.at(-1));
  const is = (...states: (string | false)[]): string => `${name} is ${states.filter(Boolean).join(" or ")}`;
  const unless = (excluded: readonly ValueClass[]): string[] =>
    excluded.length > 0 ? [is(`not ${values(excluded)}`)] : [];

  if (other && ranks.size === (thresholds.length > 0 ? 2 * thresholds.length + 1 : 0)) {
    return [[left.length === 0 ? is("present") : is(missing && "missing", `not ${values(left)}`)]];
  }
  const ways: string[][] = [];
  for (const from of ranks) {
    if (ranks.has(from - 1)) continue;
    if (ways.length === MOST_SPANS) {
      ways.push([`${name} lies in further ranges`]);
      break;
    }
    let to = from;
    while (ranks.has(to + 1)) to++;
    ways.push([...span(name, thresholds, from, to), ...unless(left.filter(({ rank }) => rank >= from && rank <= to))]);
  }
  const named = operands.filter(
    (each) => chosen.has(each) && !(each.rank === NOT_DECIMAL ? other : ranks.has(each.rank)),
  );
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

export function termOf(dimension: Dimension, positions: readonly number[]): Term {
  if ("path" in dimension) return factTerm(dimension, positions);
  const states = positions.map((position) => AVAILABILITIES[position] ?? "");
  return [[`evidence ${abbreviate(dimension.requirement)} is ${listed(states, "or")}`]];
}
