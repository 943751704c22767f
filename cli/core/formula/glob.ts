import type { Budget } from "./limits.ts";

/** The code points between two slashes. */
type Segment = ArrayLike<string>;

const NOT_LITERAL = /[*?/]+/;
const SURROGATE = /[\ud800-\udfff]/;
/** Steps of the match that take about as long as one unit of work. */
const STEPS_A_UNIT = 4;

/** Wildcard matching that only ever returns to the latest star, so it takes at most items × parts steps. */
function matches<Item>(
  items: ArrayLike<Item>,
  parts: ArrayLike<Item>,
  isStar: (part: Item | undefined) => boolean,
  fits: (item: Item, part: Item) => boolean,
  budget: Budget,
): boolean {
  let item = 0;
  let part = 0;
  let afterStar = -1;
  let itemAtStar = 0;
  for (let step = 0; item < items.length || isStar(parts[part]); step++) {
    if (step % STEPS_A_UNIT === 0) budget.spend(1);
    if (isStar(parts[part])) {
      afterStar = ++part;
      itemAtStar = item;
    } else if (part < parts.length && fits(items[item] as Item, parts[part] as Item)) {
      item++;
      part++;
    } else if (afterStar < 0) return false;
    else {
      part = afterStar;
      item = ++itemAtStar;
    }
  }
  return part === parts.length;
}

function isAnyCharacters(part: string | undefined): boolean {
  return part === "*";
}

function isAnySegments(part: Segment | undefined): boolean {
  return part?.length === 2 && part[0] === "*" && part[1] === "*";
}

function characterFits(character: string, part: string): boolean {
  return part === "?" || part === character;
}

/** A text with no surrogate is already indexed by code point. */
function segmentsOf(text: string, budget: Budget): Segment[] {
  const segments = text.split("/");
  const isAstral = SURROGATE.test(text);
  budget.spend(isAstral ? text.length : segments.length);
  return isAstral ? segments.map((segment) => [...segment]) : segments;
}

/** `*` and `?` stay between slashes. `**` between slashes is any number of segments, even none. */
export function matchesGlob(text: string, pattern: string, budget: Budget): boolean {
  const literals = pattern.split(NOT_LITERAL);
  budget.spend(literals.length);
  // Most paths miss most patterns, and nearly all of those lack the pattern's longest literal part.
  if (!text.includes(literals.reduce((longest, next) => (next.length > longest.length ? next : longest)))) return false;
  const segmentFits = (segment: Segment, part: Segment): boolean =>
    matches(segment, part, isAnyCharacters, characterFits, budget);
  return matches(segmentsOf(text, budget), segmentsOf(pattern, budget), isAnySegments, segmentFits, budget);
}
