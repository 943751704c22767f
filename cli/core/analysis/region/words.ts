import { count } from "../../diagnostic/text.ts";
import type { Box } from "../geometry/box.ts";
import type { Choice } from "../logic/logic.ts";
import { isSubset } from "../logic/runs.ts";
import type { Space } from "../space/space.ts";
import type { Region } from "./region.ts";
import { termOf } from "./terms.ts";

/** More than this is no longer read. */
const MOST_BOUNDS = 12;
const MOST_FACTORED = 16;
const MOST_PHRASES = 10;
const MOST_EXAMPLES = 2;

/** Phrases that must all hold. */
type Way = readonly string[];

/** Says that one of the ways holds. */
export function either(ways: readonly Way[]): Way {
  if (ways.length === 1) return ways[0] ?? [];
  return [`(${ways.map((way) => (way.length > 1 ? `(${way.join(" and ")})` : way.join(""))).join(" or ")})`];
}

/** The findings of a large table share most of their sides. */
const described = new WeakMap<Choice, Map<string, Way>>();

function describeBox(space: Space, box: Box<Choice>): Way {
  const narrowed = [...box].filter(([{ size }, side]) => !isSubset([0, size], side));
  const phrases = narrowed.flatMap(([choice, side]) => {
    const known = described.get(choice) ?? new Map<string, Way>();
    const key = side.join();
    const way = known.get(key) ?? either(termOf(space.dimensionOf(choice), side));
    described.set(choice, known.set(key, way));
    return way;
  });
  // Two free values may read alike, and `factor` would never get past a phrase that stands twice.
  return [...new Set(phrases)];
}

interface Factored {
  readonly way: Way;
  readonly phrases: number;
}

/** As `either`, with shared phrases said once: `ac or ad or bc or bd` becomes `(a or b) and (c or d)`. */
function factor(ways: readonly Way[]): Factored {
  if (ways.some(({ length }) => length === 0)) return { way: [], phrases: 0 };
  const groups: Factored[] = [];
  for (let left = ways; left.length > 0; ) {
    const pool = left;
    const uses = (phrase: string): Way[] => pool.filter((way) => way.includes(phrase));
    const phrases = [...new Set(pool.flat())];
    const commonest = phrases.reduce((best, phrase) => (uses(phrase).length > uses(best).length ? phrase : best));
    const rests = uses(commonest).map((way) => way.filter((phrase) => phrase !== commonest));
    const joined = (phrase: string, rest: Way): Way | undefined =>
      uses(phrase).find(
        (way) => way.length === rest.length + 1 && rest.every((each) => each !== phrase && way.includes(each)),
      );
    const heads = phrases.filter((phrase) => rests.every((rest) => joined(phrase, rest)));
    const said = heads.flatMap((head) => rests.map((rest) => joined(head, rest)));
    const tail = factor(rests);
    groups.push({ way: [...either(heads.map((head) => [head])), ...tail.way], phrases: heads.length + tail.phrases });
    left = pool.filter((way) => !said.includes(way));
  }
  return { way: either(groups.map(({ way }) => way)), phrases: groups.reduce((sum, { phrases }) => sum + phrases, 0) };
}

function describeAlternatives(space: Space, { alternatives, complete }: Region): Way {
  const boxes = alternatives.map((box) => describeBox(space, box));
  const ways = [...new Map(boxes.map((way) => [way.toSorted().join("\n"), way])).values()];
  const factored = complete && ways.length <= MOST_FACTORED ? factor(ways) : undefined;
  if (factored && (factored.phrases <= MOST_PHRASES || ways.length <= MOST_EXAMPLES)) return factored.way;
  return either([...ways.slice(0, MOST_EXAMPLES), ["in other ways"]]);
}

/** `/amount > 500 and /tier is "gold"`. Where that is not the whole story, the words say so. */
export function describeRegion(space: Space, region: Region): string {
  const { bounds, alternatives } = region;
  const parts = [...describeBox(space, new Map([...bounds].slice(0, MOST_BOUNDS)))];
  if (alternatives.length === 0)
    return [...parts, parts.length > 0 ? "further conditions" : "too many conditions to list (see the witness)"].join(
      " and ",
    );
  parts.push(...describeAlternatives(space, region));
  if (bounds.size > MOST_BOUNDS) parts.push(count(bounds.size - MOST_BOUNDS, "further condition"));
  const [first = "always"] = parts;
  return parts.length > 1 ? parts.join(" and ") : first.replace(/^\((.*)\)$/s, "$1");
}
