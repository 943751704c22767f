import { diffArrays } from "diff";
import type { Location } from "../diagnostic/diagnostic.ts";
import { spelledOut } from "../diagnostic/escape.ts";
import { abbreviate, listed } from "../diagnostic/text.ts";
import { isDecimal } from "../json/decimal.ts";
import { stringify } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";

/** One thing that was edited, for a reader who does not read JSON. */
export interface Edit {
  /** Into the new version or, for something removed, into the old one. */
  readonly pointer: string;
  readonly old?: Json | undefined;
  readonly new?: Json | undefined;
  /** Whatever an author wrote stands between backticks, holds none, and is printable. Only numbers stand bare. */
  readonly message: string;
  /** In the file that `pointer` is of. */
  readonly location?: Location;
}

const LONGEST_TEXT = 200;
/** Two texts that are both shorter than this are quoted whole. */
const SHORT_TEXT = 48;
const MOST_REPLACEMENTS = 3;
const WORDS_OF_CONTEXT = 3;
/** Aligning takes time by the square of the differences. Past this many, a list counts as rewritten. */
export const MOST_ALIGNED = 2000;

/** An author's text, for use inside a message. */
export function named(text: string): string {
  const line = abbreviate(text.replace(/\s*[\r\n]\s*/g, " "), LONGEST_TEXT).replaceAll("`", "'");
  const printable = line.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, spelledOut);
  return printable.trim() === printable && printable !== "" ? `\`${printable}\`` : `\`"${printable}"\``;
}

/** A fact's value. Text keeps its quotes only where it could be taken for something else. */
export function valueWords(value: Json): string {
  return named(
    typeof value === "string" && !/^(?:[-\d"[{]|(?:true|false|null)$)/.test(value) ? value : stringify(value),
  );
}

function textWords(text: string): string {
  return isDecimal(text) && text.length < SHORT_TEXT ? text : named(text);
}

/** A run of text that two versions share, or that one of them has in place of the other's. */
export type Stretch = { readonly same: string } | { readonly old: string; readonly new: string };

function wordsOf(text: string): string[] {
  return text.match(/"[^"]{0,40}"|\d+(?:[.-]\d+)*|[\p{L}\p{M}\p{N}_]+|[<>!]=|\s+|./gsu) ?? [];
}

/** Two texts, aligned word by word. */
export function stretchesOf(old: string, next: string): Stretch[] {
  const changes = diffArrays(wordsOf(old), wordsOf(next), { maxEditLength: MOST_ALIGNED });
  if (!changes) return [{ old, new: next }];
  const stretches: Stretch[] = [];
  for (const [index, { added, removed, value }] of changes.entries()) {
    const text = value.join("");
    const last = stretches.at(-1);
    const open = last && "old" in last ? last : undefined;
    // A space that two rewritten words happen to share does not part them.
    const isBridge = open && text.trim() === "" && index < changes.length - 1;
    if (!added && !removed && !isBridge) {
      stretches.push({ same: text });
      continue;
    }
    if (open) stretches.pop();
    stretches.push({ old: (open?.old ?? "") + (added ? "" : text), new: (open?.new ?? "") + (removed ? "" : text) });
  }
  return stretches;
}

/** Each replacement with a few of the words around it. */
function replacements(stretches: readonly Stretch[]): string[] {
  const wordsAt = (index: number): string[] => {
    const stretch = stretches[index];
    return stretch && "same" in stretch ? (stretch.same.match(/\s*\S+\s*|\s+/g) ?? []) : [];
  };
  return stretches.flatMap((stretch, index) => {
    if ("same" in stretch) return [];
    const before = wordsAt(index - 1)
      .slice(-WORDS_OF_CONTEXT)
      .join("");
    const after = wordsAt(index + 1)
      .slice(0, WORDS_OF_CONTEXT)
      .join("");
    const [old, next] = [stretch.old, stretch.new].map((text) => named((before + text + after).trim()));
    return `${old} became ${next}`;
  });
}

/** A long text is cut down to what changed in it, so that the change is never what gets cut. */
export function describeRewording(subject: string, old: string, next: string): string {
  const isShort = old.length < SHORT_TEXT && next.length < SHORT_TEXT;
  const found = isShort ? [] : replacements(stretchesOf(old, next));
  const fitsWhole = old.length <= LONGEST_TEXT && next.length <= LONGEST_TEXT;
  if (found.length === 0 || (found.length > MOST_REPLACEMENTS && fitsWhole)) {
    return `${subject} went from ${textWords(old)} to ${textWords(next)}`;
  }
  const more = found.length > MOST_REPLACEMENTS ? [`${found.length - MOST_REPLACEMENTS} more parts changed`] : [];
  return `in ${subject}, ${listed([...found.slice(0, MOST_REPLACEMENTS), ...more])}`;
}

/** The edit of any member, of which `subject` is the name in words. */
export function memberEdit(subject: string, pointer: string, old: Json | undefined, next: Json | undefined): Edit {
  const textOf = (value: Json): string => (typeof value === "string" ? value : stringify(value));
  const sides = { pointer, old, new: next };
  if (old === undefined) return { ...sides, message: `${subject} was added: ${textWords(textOf(next ?? null))}` };
  if (next === undefined) return { ...sides, message: `${subject} was removed; it was ${textWords(textOf(old))}` };
  const show = typeof old === typeof next ? textOf : stringify;
  return { ...sides, message: describeRewording(subject, show(old), show(next)) };
}

/** The positions of one item in the old and the new list. One is undefined if it was added or removed. */
export interface Pairing {
  readonly old?: number | undefined;
  readonly next?: number | undefined;
}

/** Pairs the items of two lists by each key in turn, the surest first. The new list's come first, in its order. */
export function pairUp<T>(
  old: readonly T[],
  next: readonly T[],
  keys: readonly ((item: T) => string | undefined)[],
): Pairing[] {
  const partners = new Map<number, number>();
  const unpaired = new Set(old.keys());
  for (const keyOf of keys) {
    const waiting = new Map<string | undefined, number[]>();
    for (const index of [...unpaired].reverse()) {
      const key = keyOf(old[index] as T);
      const others = waiting.get(key);
      if (others) others.push(index);
      else if (key !== undefined) waiting.set(key, [index]);
    }
    for (const [index, item] of next.entries()) {
      const partner = partners.has(index) || unpaired.size === 0 ? undefined : waiting.get(keyOf(item))?.pop();
      if (partner !== undefined && unpaired.delete(partner)) partners.set(index, partner);
    }
  }
  return [
    ...next.map((_, index) => ({ old: partners.get(index), next: index })),
    ...Array.from(unpaired, (index) => ({ old: index })),
  ];
}

/** The fewest pairings that must have moved for the others to keep their order. */
export function movedAmong(pairings: readonly Pairing[]): Set<Pairing> {
  const kept = pairings.filter(({ old, next }) => old !== undefined && next !== undefined);
  const before = kept.toSorted((a, b) => (a.old ?? 0) - (b.old ?? 0));
  const changes = diffArrays(before, kept, { maxEditLength: MOST_ALIGNED });
  return new Set(
    changes?.flatMap(({ added, value }) => (added ? value : [])) ??
      kept.filter((each, index) => each !== before[index]),
  );
}
