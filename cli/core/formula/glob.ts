import type { Budget } from "./limits.ts";

/** Wildcard matching that only ever returns to the latest star, so it takes at most items × parts steps. */
function matches(
  items: readonly string[],
  parts: readonly string[],
  star: string,
  fits: (item: string, part: string) => boolean,
  budget: Budget,
): boolean {
  let item = 0;
  let part = 0;
  let afterStar = -1;
  let itemAtStar = 0;
  while (item < items.length) {
    budget.spend(1);
    if (parts[part] === star) {
      afterStar = ++part;
      itemAtStar = item;
    } else if (part < parts.length && fits(items[item] as string, parts[part] as string)) {
      item++;
      part++;
    } else if (afterStar < 0) return false;
    else {
      part = afterStar;
      item = ++itemAtStar;
    }
  }
  return parts.slice(part).every((rest) => rest === star);
}

/** `*` and `?` stay between slashes. `**` between slashes is any number of segments, even none. */
export function matchesGlob(text: string, pattern: string, budget: Budget): boolean {
  const characterFits = (character: string, part: string): boolean => part === "?" || part === character;
  const segmentFits = (segment: string, part: string): boolean => {
    budget.spend(segment.length + part.length);
    return segment === part || matches([...segment], [...part], "*", characterFits, budget);
  };
  budget.spend(text.length + pattern.length);
  return matches(text.split("/"), pattern.split("/"), "**", segmentFits, budget);
}
