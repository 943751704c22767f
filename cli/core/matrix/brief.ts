import type { Location } from "../diagnostic/diagnostic.ts";
import { CAUSE, type Problem } from "../diagnostic/finding.ts";

type Failing = { readonly id: string } & Pick<Problem, typeof CAUSE>;

/** The failing rows of one pack or graph that get an explanation. The rest are kept in brief. */
export const MOST_EXPLAINED = 200;
/** The first of each pack are explained whatever the others took, since the human report shows them. */
const ALWAYS_EXPLAINED = 20;
const MOST_EXPLAINED_IN_A_RUN = 1000;
/** Rows that fail in more ways than this have too little in common to be worth the table. */
const MOST_SHARED = 4096;

/**
 * Gives a failing row its place without the excerpt. Many rows fail in the same way, so they share one copy of
 * everything but their id and their place.
 */
export function briefFailures(): <R extends Failing>(row: R, location: Location) => R {
  const shared = new Map<string, Failing>();
  return (row, { file, line, column }) => {
    const key = JSON.stringify({ ...row, id: "", location: null });
    // Parsing leaves out the members that are undefined, each of which would take room in every copy.
    const like: typeof row = shared.get(key) ?? JSON.parse(key);
    if (shared.size < MOST_SHARED) shared.set(key, like);
    const brief = { ...like, id: row.id, location: { file, line, column } };
    return row[CAUSE] ? { ...brief, [CAUSE]: row[CAUSE] } : brief;
  };
}

/** Says which failing rows of a run over many packs are explained. Each explanation takes as much room as twenty rows. */
export class ExplanationBudget {
  private left = MOST_EXPLAINED_IN_A_RUN;

  /** `earlier` rows of the same pack have failed. */
  allows(earlier: number): boolean {
    return earlier < ALWAYS_EXPLAINED || (earlier < MOST_EXPLAINED && this.left-- > 0);
  }
}
