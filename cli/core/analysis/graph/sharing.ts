// Nodes may be given different facts, and a proof must allow for that. But most callers give them all the same, so a
// witness in which they agree is the more useful. This finder looks for one first.

import { SCALAR_READERS } from "../../formula/prepare.ts";
import { groupBy } from "../../json/group-by.ts";
import { select, tokensOf } from "../../json/pointer.ts";
import { equalityKey } from "../../json/stringify.ts";
import { type Json, member } from "../../json/value.ts";
import { ALWAYS, type Claim, type Point } from "../logic/logic.ts";
import { type Found, type KnownInputs, WitnessFinder } from "../space/finder.ts";
import { withValue } from "../space/moves.ts";
import type { Dimension, Space } from "../space/space.ts";
import type { Witness } from "../space/witness.ts";
import { admitter } from "../values/scale.ts";

const VALUE_STEPS = 30;

type Value = Json | undefined;

/** Its pointer in the space's facts, or its key in the evidence. Undefined for a free value. */
export function placeOf(dimension: Dimension): string | undefined {
  if ("path" in dimension) return dimension.path;
  if ("requirement" in dimension) return dimension.requirement;
  const { meaning } = dimension.variable;
  return "pointer" in meaning && !("shape" in meaning && meaning.shape === "record") ? meaning.pointer : undefined;
}

function valueIn({ facts, evidence }: Witness, dimension: Dimension): Value {
  const place = placeOf(dimension) as string;
  return "requirement" in dimension ? member(evidence, place) : select(facts, place);
}

function keyOf(value: Value): string {
  return value === undefined ? "" : equalityKey(value);
}

/** Says where a value lies in the dimension, unless the node would refuse it. */
export function positioner(dimension: Dimension): (value: Value) => number | undefined {
  if ("path" in dimension) return (value) => dimension.classes.positionOf(value);
  if ("requirement" in dimension) return (value) => dimension.samples.findIndex((sample) => sample.value === value);
  const { variable, scale, samples } = dimension;
  const admits = admitter(variable.domains);
  return (value) => {
    if (value === undefined) return 0;
    if (variable.meaning.kind === "container") {
      const position = samples.findIndex((sample) => keyOf(sample.value) === keyOf(value));
      return position < 0 ? undefined : position;
    }
    const scalar = variable.type === "duration" ? undefined : SCALAR_READERS[variable.type](value);
    return scalar !== undefined && admits(scalar) ? variable.offset + scale.positionOf(scalar) : undefined;
  };
}

/** A fact, or a piece of evidence, that several nodes read. */
interface CommonInput {
  readonly dimensions: readonly Dimension[];
  /** Values that all of them accept, the most believable first, each with the claim that all lie where it does. */
  readonly values: readonly { readonly value: Value; readonly claim: Claim }[];
  readonly agree: Claim;
}

export function commonInputs(space: Space): CommonInput[] {
  const given = space.dimensions.filter((dimension) => placeOf(dimension) !== undefined);
  const groups = groupBy(given, (dimension) => placeOf(dimension)?.replace(/^(\/?)[^/]*/, "$1"));
  return [...groups.values()]
    .filter(({ length }) => length > 1)
    .map((dimensions) => {
      const samples = dimensions.flatMap((each) => each.samples).toSorted((a, b) => a.grade - b.grade);
      const distinct = new Map(samples.map(({ value }) => [keyOf(value), value]));
      const positioners = dimensions.map(positioner);
      space.budget.spend(VALUE_STEPS * distinct.size * dimensions.length);
      const values = [...distinct.values()].flatMap((value) => {
        const positions = positioners.map((positionOf) => positionOf(value));
        if (positions.includes(undefined)) return [];
        return { value, claim: space.logic.all(dimensions.map((each, at) => space.is(each, positions[at] as number))) };
      });
      return { dimensions, values, agree: space.logic.any(values.map(({ claim }) => claim)) };
    });
}

export function isAgreed({ dimensions }: CommonInput, witness: Witness): boolean {
  return new Set(dimensions.map((dimension) => keyOf(valueIn(witness, dimension)))).size === 1;
}

function withCommonValue(witness: Witness, { dimensions }: CommonInput, value: Value): Witness {
  let { facts, evidence } = witness;
  for (const dimension of dimensions) {
    const place = placeOf(dimension) as string;
    if ("requirement" in dimension) evidence = withValue(evidence, [place], value) as Witness["evidence"];
    else facts = withValue(facts, tokensOf(place), value) ?? {};
  }
  return { ...witness, facts, evidence };
}

export class SharingFinder extends WitnessFinder {
  private readonly part: Space;
  private readonly common: readonly CommonInput[];
  private readonly usual: readonly Claim[];
  private isSolved = false;

  /** `usual` are preferences for the nodes that a question leaves free. */
  constructor(space: Space, common: readonly CommonInput[], usual: readonly Claim[], known: KnownInputs) {
    super(space, known);
    this.part = space;
    this.common = common;
    this.usual = usual;
  }

  override best(claims: readonly Claim[], preferred: readonly Claim[] = []): Found {
    this.isSolved = true;
    return super.best(claims, [...this.common.map(({ agree }) => agree), ...preferred, ...this.usual]);
  }

  override at(point: Point, claims: readonly Claim[]): Found {
    const { logic, coherent } = this.part;
    // A point that geometry has picked takes no account of the other nodes.
    const wishes = [...this.common.map(({ agree }) => agree), ...this.usual];
    if (!this.isSolved && !wishes.every(logic.truthsAt(point))) return this.best(claims);
    this.isSolved = false;
    // The search for real values of formulas must not leave the part of the space that is asked about.
    const goal = coherent === ALWAYS ? claims : [...claims, coherent];
    const found = super.at(point, goal);
    return found.witness.assumes ? found : { ...found, witness: this.agreeing(found, goal) };
  }

  /** Nodes that would all accept one value may yet have been given different ones, each from its own classes. */
  private agreeing({ witness, point }: Found, claims: readonly Claim[]): Witness {
    const space = this.part;
    const holds = space.logic.truthsAt(point);
    const stillShows = (changed: Witness): boolean =>
      space.unlessRefused(changed, (reading) => claims.every(reading.holds)) === true;
    const apart = this.common.filter((input) => !isAgreed(input, witness));
    if (apart.length === 0) return witness;
    const fitting = (input: CommonInput): Value[] =>
      input.values
        .filter(({ claim }) => holds(claim))
        .slice(0, 1)
        .map(({ value }) => value);
    const atOnce = apart.reduce(
      (sofar, input) => fitting(input).reduce((own: Witness, value) => withCommonValue(own, input, value), sofar),
      witness,
    );
    let best = stillShows(atOnce) ? atOnce : witness;
    for (const input of apart) {
      if (isAgreed(input, best)) continue;
      const present = input.dimensions.map((dimension) => valueIn(best, dimension));
      const values = new Map([...fitting(input), ...present].map((value) => [keyOf(value), value]));
      best = [...values.values()].map((value) => withCommonValue(best, input, value)).find(stillShows) ?? best;
    }
    return best;
  }
}
