import { arrayIndex, select, selectTokens } from "../../json/pointer.ts";
import { isArray, isObject, type Json, type JsonObject, member, setMember } from "../../json/value.ts";
import type { Point } from "../logic/logic.ts";
import type { Branch, Dimension, Space } from "./space.ts";

/** An input that shows something. Evidence that is unknown is left out. */
export interface Witness {
  readonly facts: Json;
  readonly evidence: JsonObject;
}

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

function positionOf(dimension: Dimension, { facts, evidence }: Witness): number {
  if ("path" in dimension) return dimension.classes.positionOf(select(facts, dimension.path));
  const state = member(evidence, dimension.requirement);
  return dimension.samples.findIndex(({ value }) => value === state || value === undefined);
}

/** Where an input lies. */
export function pointOf(space: Space, witness: Witness): Point {
  const positions = new Map(space.dimensions.map((dimension) => [dimension.choice, positionOf(dimension, witness)]));
  return (choice) => positions.get(choice) ?? 0;
}

/** An input at a point. Whatever of `base` can stay, stays. */
export function witnessAt(space: Space, point: Point, base?: Witness): Witness {
  const evidence: Record<string, Json> = {};
  for (const [requirement, dimension] of space.evidence) {
    const state = dimension.samples[point(dimension.choice)]?.value;
    if (state !== undefined) setMember(evidence, requirement, state);
  }
  const facts = valueAt(space.root, point, base?.facts);
  return { facts: facts === undefined ? {} : facts, evidence };
}
