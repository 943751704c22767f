/** One of `count` parts of a run, counting from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** Which rows to run. */
export interface Selection {
  readonly row: string | undefined;
  readonly shard: Shard | undefined;
}

function rowMatcher(pattern: string): (id: string) => boolean {
  const asGlob = pattern
    .replace(/[.+^${}()|[\]\\]/g, "\\$&")
    .replace(/\*+/g, ".*")
    .replaceAll("?", ".");
  const readings = [new RegExp(`^${asGlob}$`, "s")];
  // In `large-*` the star is a glob's, and as a regular expression it would match `largest` too.
  if (/[.^$|()[\]{}+\\]/.test(pattern)) {
    try {
      readings.push(new RegExp(pattern));
    } catch {
      // Not a regular expression: the other two readings stand.
    }
  }
  return (id) => id.includes(pattern) || readings.some((reading) => reading.test(id));
}

export interface Selected<E> {
  readonly entry: E;
  /** Must be asked of each row once, in order. */
  readonly select: ((id: string) => boolean) | undefined;
}

/**
 * The entries of a run, and the rows of each. Shards take whole entries, so that each reads less; with more shards
 * than tested entries, those that share an entry take its rows in turn. Untested entries go to the first shard.
 */
export function selectRuns<E>(
  entries: readonly E[],
  isTested: (entry: E) => boolean,
  { row, shard = { index: 1, count: 1 } }: Selection,
): Selected<E>[] {
  const matches = row === undefined ? undefined : rowMatcher(row);
  const tested = entries.filter(isTested).length;
  const [mine, lanes] = [shard.index - 1, Math.min(shard.count, tested)];
  let position = 0;
  return entries.flatMap((entry): Selected<E>[] => {
    if (!isTested(entry)) return mine === 0 ? [{ entry, select: matches }] : [];
    const lane = position++ % lanes;
    if (lane !== mine % lanes) return [];
    const sharers = Math.ceil((shard.count - lane) / lanes);
    let seen = 0;
    const inTurn = (id: string): boolean => (matches?.(id) ?? true) && seen++ % sharers === Math.floor(mine / lanes);
    return [{ entry, select: sharers > 1 ? inTurn : matches }];
  });
}

interface RowsAndCoverage {
  readonly rows?: readonly { readonly status: string }[] | undefined;
  readonly coverage?: readonly { readonly status: string }[] | undefined;
}

/** Leaves out the rows that passed and the probes that are covered. The summary still counts every row. */
export function withoutSuccesses<T extends RowsAndCoverage>(tested: T): T {
  const rows = tested.rows?.filter(({ status }) => status !== "passed");
  return { ...tested, rows, coverage: tested.coverage?.filter(({ status }) => status !== "covered") };
}
