import { describeProblem, type Result } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { JsonLimits } from "../../core/json/limits.ts";
import { readJson } from "../../core/json/read.ts";
import { sourceFromText } from "../../core/json/source.ts";
import { skipSpace, valueEnd } from "../../core/json/spans.ts";
import { isObject, type Json } from "../../core/json/value.ts";

/** Well-formed JSON that the strict reader refused, for a repeated member or a limit. */
export class Flawed {
  readonly text: string;
  readonly problem: string;

  constructor(text: string, problem: string) {
    this.text = text;
    this.problem = problem;
  }
}

export type Member = readonly [name: string, value: Json | Flawed];

function readPart(text: string, limits: JsonLimits): Json | Flawed {
  const read: Result<Json> = readJson(sourceFromText("", text), limits);
  return read.ok ? read.value : new Flawed(text, describeProblem({ ...read.refusal, location: undefined }));
}

/** An object's members as they were written, repeats included, or undefined for any other value. */
export function membersOf(value: Json | Flawed | undefined, limits: JsonLimits): Member[] | undefined {
  if (!(value instanceof Flawed)) return isObject(value) ? Object.entries(value) : undefined;
  const { text } = value;
  let at = skipSpace(text, 0);
  if (text[at] !== "{") return undefined;
  const members: Member[] = [];
  while (text[at] !== "}") {
    const name = skipSpace(text, at + 1);
    const nameEnd = valueEnd(text, name);
    const start = skipSpace(text, skipSpace(text, nameEnd) + 1);
    const end = valueEnd(text, start);
    members.push([JSON.parse(text.slice(name, nameEnd)), readPart(text.slice(start, end), limits)]);
    at = skipSpace(text, end);
  }
  return members;
}

/** Upper case first, so that letters such as the long s fold too. */
export function foldCase(name: string): string {
  return name.toUpperCase().toLowerCase();
}

/** A repeated name, or one that a reader who ignores case would take for a reserved one. */
export function ambiguity(members: readonly Member[], reserved: readonly string[]): string | undefined {
  const seen = new Set<string>();
  for (const [name] of members) {
    if (seen.has(name)) return `the member ${quote(name)} appears twice`;
    seen.add(name);
    const meant = reserved.includes(name) ? undefined : reserved.find((word) => foldCase(word) === foldCase(name));
    if (meant) return `the member ${quote(name)} must be spelled ${quote(meant)}`;
  }
  return undefined;
}
