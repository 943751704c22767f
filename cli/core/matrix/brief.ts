import type { Location } from "../diagnostic/diagnostic.ts";

/** The failing rows of one pack or graph that get an explanation. The rest are kept in brief. */
export const MOST_EXPLAINED = 200;
/** Rows that fail in more ways than this have too little in common to be worth the table. */
const MOST_SHARED = 4096;

/**
 * Gives a failing row its place without the excerpt. Many rows fail in the same way, so they share one copy of
 * everything but their id and their place.
 */
export function briefFailures(): <R extends { readonly id: string }>(row: R, location: Location) => R {
  const shared = new Map<string, object>();
  return (row, { excerpt: _excerpt, ...location }) => {
    const key = JSON.stringify({ ...row, id: "" });
    const like = (shared.get(key) as typeof row | undefined) ?? row;
    if (like === row && shared.size < MOST_SHARED) shared.set(key, row);
    return { ...like, id: row.id, location };
  };
}
