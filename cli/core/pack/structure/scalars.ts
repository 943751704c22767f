import { didYouMean } from "../../diagnostic/nearest.ts";
import { listed, quote } from "../../diagnostic/text.ts";
import { showValue } from "../../json/stringify.ts";
import type { Json, JsonObject } from "../../json/value.ts";
import { subject } from "../layer-faults.ts";
import { named, type Shape, wrongType } from "./shape.ts";

export const flag: Shape = {
  check(value, path, walk) {
    if (typeof value === "boolean") return;
    const hint = value === "true" || value === "false" ? `write ${value} without quotes` : undefined;
    wrongType("true or false", value, path, walk, hint);
  },
  schema: () => ({ type: "boolean" }),
  advise: () => "use true or false",
};

/** A string that meets every one of `rules`. */
export function string(...rules: readonly Shape<string>[]): Shape {
  return {
    check(value, path, walk) {
      if (typeof value !== "string") return wrongType("a string", value, path, walk);
      for (const rule of rules) rule.check(value, path, walk);
    },
    schema: (writer) => Object.assign({ type: "string" }, ...rules.map((rule) => rule.schema(writer))),
  };
}

export const nonEmpty: Shape<string> = {
  check(value, path, { faults }) {
    if (value === "") faults.add("MIN-LENGTH", path, () => ({ message: `${subject(path)} must not be empty` }));
  },
  schema: () => ({ minLength: 1 }),
};

export const text = named("text", string(nonEmpty));

export interface Grammar {
  readonly code: string;
  /** Completes "… is not". */
  readonly noun: string;
  readonly keywords: JsonObject;
  /** Agrees with `keywords`. A pattern with a repeated group would run out of stack on a long string. */
  accepts(text: string): boolean;
  hint(text: string): string;
}

export function matching({ code, noun, keywords, accepts, hint }: Grammar, part?: "name"): Shape<string> {
  return {
    check(value, path, { faults }) {
      if (accepts(value)) return;
      faults.add(code, path, () => ({ message: `${showValue(value)} is not ${noun}`, hint: hint(value), part }));
    },
    schema: () => keywords,
  };
}

/** What people write from habit, and the word that Core has for it. */
export type Synonyms = Readonly<Record<string, string>>;

export function suggestWord(typed: Json, words: readonly string[], synonyms: Synonyms = {}): string | undefined {
  if (typeof typed !== "string") return undefined;
  const lower = typed.toLowerCase();
  const meant = Object.hasOwn(synonyms, lower) ? synonyms[lower] : undefined;
  if (meant !== undefined && words.includes(meant)) return `did you mean ${quote(meant)}?`;
  return didYouMean(typed, words);
}

/** `absent` says what to do in place of a word that Core does not have. */
export function choice(words: readonly string[], synonyms?: Synonyms, absent?: ReadonlyMap<Json, string>): Shape {
  const advise = (): string => `use ${listed(words.map(quote), "or")}`;
  return {
    advise,
    check(value, path, { faults }) {
      if (typeof value === "string" && words.includes(value)) return;
      faults.add("ENUM", path, () => ({
        message: `${subject(path)} cannot be ${showValue(value)}`,
        hint: absent?.get(value) ?? suggestWord(value, words, synonyms) ?? advise(),
      }));
    },
    schema: () => ({ enum: words }),
  };
}
