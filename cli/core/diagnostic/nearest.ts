import { abbreviate, quote } from "./text.ts";

const LONGEST_NAME = 64;

/** Edits between two names, where swapping neighbours is one edit. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? (older[j - 2] ?? i + j) + 1 : i + j;
      const replaced = (above[j - 1] ?? 0) + (a[i - 1] === b[j - 1] ? 0 : 1);
      row.push(Math.min((above[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1, replaced, swapped));
    }
    [older, above] = [above, row];
  }
  return above[b.length] ?? 0;
}

/** The candidate that `typed` is most likely a slip for. */
export function nearest(typed: string, candidates: Iterable<string>): string | undefined {
  if (typed.length > LONGEST_NAME) return undefined;
  let best: string | undefined;
  let toBeat = Math.max(1, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - typed.length) >= toBeat) continue;
    const edits = distance(typed.toLowerCase(), candidate.toLowerCase());
    if (edits < toBeat) [best, toBeat] = [candidate, edits];
  }
  return best;
}

export function didYouMean(typed: string, candidates: Iterable<string>): string | undefined {
  const match = nearest(typed, candidates);
  return match === undefined ? undefined : `did you mean ${quote(match)}?`;
}

/** The likely slip, or else what there is to choose from. */
export function choiceHint(typed: string, known: Iterable<string>): string {
  const names = [...known].sort();
  return didYouMean(typed, names) ?? `it has ${abbreviate(names.join(", "), 200) || "none"}`;
}
