import { nearest } from "../diagnostic/nearest.ts";
import { HIT_POLICIES, type HitPolicy } from "../formula/table.ts";
import { sliceOf, trimmed, type Written } from "./written.ts";

export const LISTS = ["Inputs", "Formulas", "Outcomes"] as const;
export const DECISION = "Decision";

export type ListName = (typeof LISTS)[number];

/** A heading, such as `window (unique)`, in its parts. */
export interface Heading {
  readonly name: Written;
  /** What stands in the closing parentheses, in lower case. */
  readonly remark?: string | undefined;
  readonly hitPolicy?: HitPolicy | undefined;
}

const REMARK = /\(([^()]*)\)$/;

function remarkOf(text: string): string | undefined {
  return REMARK.exec(text)?.[1]?.trim().toLowerCase().replace(/\s+/g, " ");
}

export function readHeading(heading: Written): Heading {
  const remark = remarkOf(heading.text);
  if (remark === undefined) return { name: heading };
  const name = trimmed(sliceOf(heading, 0, heading.text.lastIndexOf("(")));
  return { name, remark, hitPolicy: HIT_POLICIES.find((policy) => policy === remark) };
}

export function isWord(text: string, word: string): boolean {
  return text.toLowerCase() === word.toLowerCase();
}

export function isOurHeading(text: string): boolean {
  return (
    HIT_POLICIES.some((policy) => policy === remarkOf(text)) || [...LISTS, DECISION].some((word) => isWord(text, word))
  );
}

/** The heading of ours that `name` may be a slip for. */
export function likelyHeading(name: string): string | undefined {
  return nearest(name, [...LISTS, DECISION]);
}
