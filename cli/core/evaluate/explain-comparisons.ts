import { nearest } from "../diagnostic/nearest.ts";
import { isDecimal } from "../json/decimal.ts";
import { pointerTo, selectTokens, tokensOf } from "../json/pointer.ts";
import { showValue } from "../json/stringify.ts";
import { describeType, isArray, isObject, type Json, typeOf } from "../json/value.ts";
import { type Condition, isOrdered, type Pack } from "../pack/pack.ts";
import { sitesOf } from "../pack/sites.ts";
import { AVAILABILITY_OF } from "./evidence.ts";
import type { ConditionResult, Observation } from "./observation.ts";
import type { Truth } from "./truth.ts";
import { describeCondition, describePath } from "./words.ts";

export interface ShownComparison {
  readonly condition: string;
  readonly result: Truth;
  readonly found: string;
}

const MOST_COMPARISONS = 12;
const MOST_SIBLINGS = 64;
const pathsOfPack = new WeakMap<Pack, readonly string[]>();
const namesOfObject = new WeakMap<object, readonly string[]>();

function reads(pack: Pack, pointer: string): boolean {
  if (pack.facts?.inputs.some((input) => `${input.pointer}/`.startsWith(`${pointer}/`))) return true;
  const paths = pathsOfPack.get(pack) ?? [...new Set(Array.from(sitesOf(pack), ({ comparison }) => comparison.path))];
  pathsOfPack.set(pack, paths);
  return paths.some((path) => path === pointer || path.startsWith(`${pointer}/`));
}

/** What the facts hold in place of a missing path: a scalar on the way, or a member that is nearly so named. */
function inPlaceOf(path: string, pack: Pack, facts: Json): string | undefined {
  const tokens = tokensOf(path);
  const depth = tokens.findIndex((_, index) => selectTokens(facts, tokens.slice(0, index + 1)) === undefined);
  const reached = tokens.slice(0, depth);
  const parent = selectTokens(facts, reached) ?? null;
  if (!isObject(parent)) {
    const indexed = isArray(parent) && /^\d+$/.test(tokens[depth] ?? "");
    return indexed ? undefined : `${describePath(pointerTo(reached))} is ${describeType(typeOf(parent))}`;
  }
  const rest = tokens.slice(depth);
  const names = namesOfObject.get(parent) ?? Object.keys(parent).slice(0, MOST_SIBLINGS);
  namesOfObject.set(parent, names);
  const flattened = names.find((name) => [rest.join("."), rest.join("/"), pointerTo(rest)].includes(name));
  if (flattened !== undefined) return `${showValue(flattened)} is one member; nest its parts`;
  // Any name of a letter or two is one edit from most others.
  const slip = (rest[0]?.length ?? 0) > 3 ? nearest(rest[0] ?? "", names) : undefined;
  const pointer = slip === undefined ? undefined : pointerTo([...reached, slip]);
  return pointer === undefined || reads(pack, pointer) ? undefined : `the facts have ${describePath(pointer)}`;
}

function found(
  { condition, truth, fact }: ConditionResult,
  { pack, computation }: Observation,
  facts: Json | undefined,
): string {
  if (condition.op === "evidence-present") return AVAILABILITY_OF[truth];
  if (condition.op !== "fact") return "";
  const computed = computation?.describe(condition.path) ?? "missing";
  if (computed !== "missing") return computed;
  if (fact !== undefined)
    return showValue(fact) + (isOrdered(condition) && !isDecimal(fact) ? ", which is not a decimal string" : "");
  return describeMissing(condition.path, pack, facts);
}

export function describeMissing(path: string, pack: Pack, facts: Json | undefined): string {
  const instead = facts === undefined ? undefined : inPlaceOf(path, pack, facts);
  return instead === undefined ? "missing" : `missing (${instead})`;
}

const wordsOfCondition = new WeakMap<Condition, string>();

function wordsOf(condition: Condition): string {
  const known = wordsOfCondition.get(condition);
  if (known !== undefined) return known;
  const words = describeCondition(condition);
  wordsOfCondition.set(condition, words);
  return words;
}

/** The comparisons that gave a condition its value. One under a `not` is shown with it, so each has that same value. */
export function shownComparisons(
  whole: ConditionResult,
  observation: Observation,
  facts: Json | undefined,
): ShownComparison[] {
  const shown: ShownComparison[] = [];
  const visit = (verdict: ConditionResult, negated: boolean): void => {
    const { condition, parts, truth } = verdict;
    if (shown.length === MOST_COMPARISONS || condition.op === "literal") return;
    if (parts.length === 0) {
      const words = negated ? describeCondition({ op: "not", condition }) : wordsOf(condition);
      shown.push({ condition: words, result: whole.truth, found: found(verdict, observation, facts) });
    }
    for (const part of parts) {
      if (condition.op === "not") visit(part, !negated);
      else if (part.truth === truth) visit(part, negated);
    }
  };
  visit(whole, false);
  return shown;
}
