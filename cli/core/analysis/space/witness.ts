import { arrayIndex, select, selectTokens, tokensOf } from "../../json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject, member, setMember } from "../../json/value.ts";
import type { Row } from "../../matrix/matrix.ts";
import type { Reading } from "../formulas/reading.ts";
import { type Named, ORDERS, type TypedDimension } from "../formulas/variable.ts";
import type { Choice, Claim, Point } from "../logic/logic.ts";
import { withValue } from "./moves.ts";
import type { Branch, EvidenceDimension, FactDimension, Space } from "./space.ts";

/** An input that shows something. Evidence that is unknown is left out. */
export interface Witness {
  readonly facts: Json;
  readonly evidence: JsonObject;
  /** Present if no real input was found. The facts would show it only if these formulas had these values. */
  readonly assumes?: JsonObject;
}

export function casesOf(rows: readonly Row[]): Witness[] {
  return rows.map(({ facts, evidenceAvailability: given }) => ({ facts, evidence: isObject(given) ? given : {} }));
}

/** Each assumption is tried for whether it is needed, unless there are more than this. */
const MOST_PRUNED = 500;

function container({ branches }: Branch, point: Point, base: Json | undefined): Json | undefined {
  const members = new Map<string, Json>(isObject(base) || isArray(base) ? Object.entries(base) : []);
  let changed = false;
  for (const [name, branch] of branches) {
    const before = base === undefined ? undefined : selectTokens(base, [name]);
    const value = valueAt(branch, point, before);
    changed ||= value !== before;
    if (value === undefined) members.delete(name);
    else members.set(name, value);
  }
  if (!changed) return base;
  const names = [...members.keys()];
  const isList = names.length > 0 && names.every((name) => arrayIndex(name) >= 0 && arrayIndex(name) < names.length);
  if (isList && !isObject(base)) return names.map((_, index) => members.get(String(index)) ?? null);
  const object: Record<string, Json> = {};
  for (const [name, value] of members) setMember(object, name, value);
  return object;
}

function valueAt(branch: Branch, point: Point, base: Json | undefined): Json | undefined {
  const { dimension, branches } = branch;
  if (!dimension) return container(branch, point, base);
  const position = point(dimension.choice);
  const fits = (value: Json | undefined): boolean => dimension.classes.positionOf(value) === position;
  if (branches.size === 0 || position < dimension.samples.length - 1) {
    return fits(base) ? base : dimension.samples[position]?.value;
  }
  const built = container(branch, point, base) ?? {};
  if (fits(built)) return built;
  const padded: Record<string, Json> = isObject(built) || isArray(built) ? { ...(built as JsonObject) } : {};
  for (let turn = 1; !fits(padded); turn++) if (!branches.has(`other-${turn}`)) padded[`other-${turn}`] ??= true;
  return padded;
}

export function positionOf(dimension: FactDimension | EvidenceDimension, { facts, evidence }: Witness): number {
  if ("path" in dimension) return dimension.classes.positionOf(select(facts, dimension.path));
  const state = member(evidence, dimension.requirement);
  return dimension.samples.findIndex(({ value }) => value === state || value === undefined);
}

function typedFacts(space: Space, point: Point, base: Witness | undefined): Json | undefined {
  const keeping = (reading: Reading): Set<Choice> =>
    new Set(space.inputs.map(({ choice }) => choice).filter((choice) => reading.point(choice) === point(choice)));
  const kept = base && space.unlessRefused(base, keeping);
  let facts = kept && base?.facts;
  for (const { variable, choice, samples } of space.inputs) {
    const tokens = tokensOf("pointer" in variable.meaning ? variable.meaning.pointer : "");
    const value = base && kept?.has(choice) ? selectTokens(base.facts, tokens) : samples[point(choice)]?.value;
    facts = withValue(facts, tokens, value);
  }
  return facts;
}

/** Two free values may read alike, as when one calculation uses a formula that changed. The second gets a number. */
function distinctNames(): (value: Named) => string {
  const alike = new Map<string, Named[]>();
  return (value) => {
    const known = alike.get(value.label) ?? [];
    if (!known.includes(value)) alike.set(value.label, [...known, value]);
    const position = known.includes(value) ? known.indexOf(value) : known.length;
    return position === 0 ? value.label : `${value.label} #${position + 1}`;
  };
}

/** The values of free variables at a point, as far as the claims rest on them and the input does not have them. */
export function assumptionsAt(space: Space, point: Point, claims: readonly Claim[], witness: Witness): JsonObject {
  const { logic } = space;
  const goal = logic.all(claims);
  const free = [...logic.choicesIn(claims)].filter((choice) => space.isFree(choice));
  const real = space.unlessRefused(
    witness,
    (reading) => new Map(free.map((choice) => [choice, reading.point(choice)])),
  );
  const assumed = new Set(free.filter((choice) => real?.get(choice) !== point(choice)));
  for (const choice of real && assumed.size <= MOST_PRUNED ? assumed : []) {
    const without: Point = (each) =>
      (assumed.has(each) && each !== choice ? undefined : real?.get(each)) ?? point(each);
    if (assumed.size > 1 && logic.truthsAt(without)(goal)) assumed.delete(choice);
  }
  const assumes: Record<string, Json> = {};
  const nameOf = distinctNames();
  for (const choice of assumed) {
    const { variable, samples } = space.dimensionOf(choice) as TypedDimension;
    const { meaning } = variable;
    const value = samples[point(choice)]?.value ?? null;
    if (meaning.kind === "order")
      setMember(assumes, `${nameOf(meaning.left)} ${ORDERS[point(choice)]} ${nameOf(meaning.right)}`, true);
    else if (meaning.kind !== "status") setMember(assumes, nameOf(variable), value);
    else if (value === "known") setMember(assumes, `${variable.label} is known`, true);
    else setMember(assumes, variable.label, null);
  }
  return assumes;
}

/** An input at a point. Whatever of `base` can stay, stays. */
export function witnessAt(space: Space, point: Point, base?: Witness): Witness {
  const evidence: Record<string, Json> = {};
  for (const [requirement, dimension] of space.evidence) {
    const state = dimension.samples[point(dimension.choice)]?.value;
    if (state !== undefined) setMember(evidence, requirement, state);
  }
  const typed = space.extensions.length > 0 ? typedFacts(space, point, base) : base?.facts;
  const facts = valueAt(space.root, point, typed);
  return { facts: facts === undefined ? {} : facts, evidence };
}
