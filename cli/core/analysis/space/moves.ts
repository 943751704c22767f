// Small changes to a real input, for the search in `realize.ts` and for trying a changed formula near the known cases.

import { Decimal } from "../../formula/decimal.ts";
import type { Input, InputTree } from "../../formula/extension.ts";
import { SCALAR_READERS } from "../../formula/prepare.ts";
import { CalendarDate, DateTime } from "../../formula/time.ts";
import { type Scalar, toJson } from "../../formula/value.ts";
import { selectTokens, tokensOf } from "../../json/pointer.ts";
import { isArray, isObject, type Json, setMember } from "../../json/value.ts";
import { exampleOf } from "../formulas/inputs.ts";
import type { Sources } from "../formulas/variable.ts";
import { admitter, constantsOf, measureOf, valueAt } from "../values/scale.ts";

/** A declared place in some facts, whether or not they have a value there. */
export interface Place {
  readonly tokens: readonly string[];
  readonly tree: InputTree;
}

const MOST_ITEMS_VARIED = 4;
const LONGEST_MADE = 2000;
/** A list is made longer than this only to reach a count, since nobody would read it. */
const LONGEST_GUESSED = 10;
const DAY = 86_400;

/** A copy of the facts with the value put there, or without it if it is undefined. */
export function withValue(
  facts: Json | undefined,
  tokens: readonly string[],
  value: Json | undefined,
): Json | undefined {
  const [name, ...rest] = tokens;
  if (name === undefined) return value;
  if (value === undefined && !isObject(facts) && !isArray(facts)) return facts;
  const inner = withValue(facts === undefined ? undefined : selectTokens(facts, [name]), rest, value);
  if (isArray(facts) && Number(name) < facts.length) return facts.with(Number(name), inner ?? null);
  const object: Record<string, Json> = {};
  for (const [key, own] of isObject(facts) || isArray(facts) ? Object.entries(facts) : []) setMember(object, key, own);
  if (inner === undefined) delete object[name];
  else setMember(object, name, inner);
  return object;
}

function* placesUnder(facts: Json, { tokens, tree }: Place): Generator<Place> {
  if (tree.kind === "record") {
    for (const [name, own] of tree.members) yield* placesUnder(facts, { tokens: [...tokens, name], tree: own });
    return;
  }
  yield { tokens, tree };
  const items = selectTokens(facts, tokens);
  if (tree.kind !== "list" || !isArray(items)) return;
  for (let index = Math.max(0, items.length - MOST_ITEMS_VARIED); index < items.length; index++) {
    yield* placesUnder(facts, { tokens: [...tokens, String(index)], tree: tree.item });
  }
}

/** The lists and single values under these pointers. */
export function placesOf(facts: Json, root: InputTree, pointers: Iterable<string>): Place[] {
  return [...pointers].flatMap((pointer) => {
    const tokens = tokensOf(pointer);
    const step = (outer: InputTree | undefined, name: string) =>
      outer?.kind === "record" ? outer.members.get(name) : undefined;
    const tree = tokens.reduce(step, root);
    return tree ? [...placesUnder(facts, { tokens, tree })] : [];
  });
}

export function scalarAt(facts: Json, { tokens, tree }: Place): Scalar | undefined {
  return tree.kind === "input" ? SCALAR_READERS[tree.input.type](selectTokens(facts, tokens)) : undefined;
}

/** The whole numbers among the constants, and the ones after them, which are the likely lengths and time spans. */
function countsIn(constants: readonly Scalar[]): number[] {
  const wholes = constants.flatMap((value) => (value instanceof Decimal ? (value.abs().toInteger() ?? []) : []));
  return [...new Set(wholes.flatMap((whole) => [whole, whole + 1]))];
}

function textsFor(constants: readonly Scalar[]): string[] {
  const texts = constants.filter((value) => typeof value === "string");
  const matches = texts.map((text) => text.replace(/\*+|\?/g, "a"));
  const derived = texts.flatMap((text) => [text.toLowerCase(), `https://${text}/`, `a${text}`, `${text}a`]);
  const lengths = countsIn(constants).flatMap((length) => (length <= LONGEST_MADE ? "a".repeat(length) : []));
  return [...matches, ...texts, texts.join(""), ...derived, ...lengths, "other", ""];
}

function numbersFor(present: Scalar | undefined, constants: readonly Scalar[]): Decimal[] {
  const near = [...constants, present].filter((value) => value instanceof Decimal);
  const round = [0, 1, 2, 10, 1000, 1_000_000, -1].map(Decimal.integer);
  return [...near.flatMap((value) => [value, value.plus(Decimal.ONE), value.minus(Decimal.ONE)]), ...round];
}

/** Around each of `moments`, by as many years, months, days and minutes as the formulas mention. */
function momentsFor(type: "date" | "date-time", moments: readonly Scalar[], constants: readonly Scalar[]): Scalar[] {
  const spans = [0, 1, ...countsIn(constants)].flatMap((count) => [count * 365.25, count * 30.5, count, count / 1440]);
  return [...moments, ...constants].flatMap((moment) => {
    const second =
      moment instanceof CalendarDate ? moment.epochDay * DAY : moment instanceof DateTime && moment.epochSecond;
    if (second === false) return [];
    return [...spans, 3650].flatMap((days) =>
      [-1, 1].flatMap((direction) => {
        const moved =
          type === "date"
            ? Math.floor(second / DAY) + direction * Math.ceil(days)
            : second + direction * Math.round(days * DAY);
        return (Number.isSafeInteger(moved) && valueAt(type, Decimal.integer(moved))) || [];
      }),
    );
  });
}

function scalarsFor(
  { type, domain }: Input,
  present: Scalar | undefined,
  others: readonly Scalar[],
  hints: readonly Scalar[],
): Scalar[] {
  const constants = [...constantsOf(domain), ...hints];
  const candidates = (): Scalar[] => {
    if (type === "boolean") return [true, false];
    if (type === "text") return textsFor([...constants, ...others.filter((other) => typeof other === "string")]);
    if (type === "date" || type === "date-time") return momentsFor(type, others, constants);
    return numbersFor(present, [...constants, ...others]).filter((value) => valueAt(type, measureOf(value)));
  };
  const distinct = new Map(candidates().map((value) => [String(value), value]));
  distinct.delete(String(present));
  return [...distinct.values()].filter(admitter([domain]));
}

function listsFor(item: InputTree, present: Json | undefined, hints: readonly Scalar[], count?: Scalar): Json[] {
  const items = isArray(present) ? present : [];
  const last = items.at(-1) ?? exampleOf(item);
  const wanted = countsIn(count === undefined ? [] : [count]).filter((length) => length <= LONGEST_MADE);
  const lengths = [...countsIn(hints).filter((length) => length <= LONGEST_GUESSED), ...wanted];
  const resized = lengths.map((length) => Array.from({ length }, (_, index) => items[index] ?? last));
  return [[...items, last], [...items, exampleOf(item)], ...resized, items.slice(0, -1), items.slice(1), []];
}

/** Other values that each place might have, given the constants that the formulas hold it against. */
export function valuesFor(
  facts: Json,
  places: readonly Place[],
  { constants }: Pick<Sources, "constants">,
  count?: Scalar,
): Json[][] {
  const hints = [...constants];
  const others = places.flatMap((place) => scalarAt(facts, place) ?? []).slice(0, 2 * MOST_ITEMS_VARIED);
  return places.map((place) => {
    const { tokens, tree } = place;
    if (tree.kind === "list") return listsFor(tree.item, selectTokens(facts, tokens), hints, count);
    return tree.kind === "input" ? scalarsFor(tree.input, scalarAt(facts, place), others, hints).map(toJson) : [];
  });
}
