// The solver may pick any value for a free variable, such as `gross = 1697`, but a witness has to give inputs from which
// the formulas really compute one that will do. This is a local search for them. It takes a box around the solver's
// point in which the claims hold, and starts from the known case that is nearest to it: one away for each side that it
// misses, and a little more the further its number is from that side. It then changes one input at a time, solving for
// numbers by the secant method. If it cannot get in, it asks the solver for a point that does without what it missed.

import { Decimal } from "../../formula/decimal.ts";
import type { InputTree } from "../../formula/extension.ts";
import { type Scalar, toJson, Unknown } from "../../formula/value.ts";
import type { Json } from "../../json/value.ts";
import type { Reading } from "../formulas/reading.ts";
import type { TypedDimension, Variable } from "../formulas/variable.ts";
import { type Box, sideOf } from "../geometry/box.ts";
import { type Choice, type Claim, not, type Point } from "../logic/logic.ts";
import { has, intersect, type Runs } from "../logic/runs.ts";
import { isOrderedType, measureOf, valueAt } from "../values/scale.ts";
import { type Place, placesOf, scalarAt, valuesFor, withValue } from "./moves.ts";
import type { Space } from "./space.ts";
import { type Witness, witnessAt } from "./witness.ts";

/** The search stops after this many steps for one box, and for all the witnesses of one space. */
const STEPS_FOR_A_BOX = 1_500_000;
const STEPS_FOR_ALL = 60_000_000;
const MOST_BOXES = 5;
const FEW_NODES = 5000;
const TRIAL_STEPS = 1000;
const MOST_SEEDS = 200;
const SECANT_STEPS = 5;
/** A step that changes a count of whole years. */
const LONG_STEP = { date: 400, "date-time": 400 * 86_400 };

/** A position that a choice should have, and has not. */
type Want = readonly [choice: Choice, position: number];

interface Target {
  readonly box: Box<Choice>;
  /** An input outside the box may meet it too. It is left out if asking would cost too much. */
  readonly goal: Claim | undefined;
  readonly hasTime: () => boolean;
}

interface Trial {
  readonly witness: Witness;
  /** Zero if it lies in the box. */
  readonly distance: number;
  readonly wants: readonly Want[];
}

function toNumber(value: Scalar): number {
  return Number(measureOf(value).toString());
}

function numberIn(reading: Reading, variable: Variable): number | undefined {
  const value = reading.valueOfVariable(variable);
  return value instanceof Unknown || !isOrderedType(variable.type) ? undefined : toNumber(value as Scalar);
}

export class Realizer {
  private readonly space: Space;
  private readonly seeds: Witness[];
  private readonly base: Witness | undefined;
  private spent = 0;
  private random = 1;

  constructor(space: Space, base: Witness | undefined, cases: readonly Witness[]) {
    this.base = base;
    const stride = Math.ceil(cases.length / MOST_SEEDS);
    this.space = space;
    this.seeds = cases.filter((_, index) => index % stride === 0).map((each) => space.withOwnEvidence(each));
  }

  /** A real input on which the claims hold, as they do at the point. `elsewhere` finds one outside some claims. */
  find(
    first: Point,
    claims: readonly Claim[],
    elsewhere: (avoided: Claim[]) => Point | undefined,
  ): Witness | undefined {
    const { space } = this;
    const { budget, logic } = space;
    const goal = logic.all(claims);
    const avoided: Claim[] = [];
    for (let point: Point | undefined = first; point; point = elsewhere(avoided)) {
      const start = witnessAt(space, point, this.base);
      if (space.unlessRefused(start, ({ holds }) => holds(goal))) return start;
      if (this.spent > STEPS_FOR_ALL) return undefined;
      const before = budget.spent;
      const box = this.boxAround(point, goal, start);
      const best = this.search(start, {
        box,
        goal: logic.nodes.length <= FEW_NODES ? goal : undefined,
        hasTime: () => budget.spent - before < STEPS_FOR_A_BOX,
      });
      this.spent += budget.spent - before;
      if (best?.distance === 0) return this.remembered(best.witness);
      const missed = [...box].filter(
        ([choice]) => best?.wants.some(([wanted]) => wanted === choice) ?? space.isFree(choice),
      );
      if (avoided.push(logic.inside(new Map(missed))) === MOST_BOXES) break;
    }
    return this.seeds.find((each) => space.unlessRefused(each, ({ holds }) => holds(goal)));
  }

  private remembered(witness: Witness): Witness {
    if (this.seeds.length < 2 * MOST_SEEDS && !this.seeds.includes(witness)) this.seeds.push(witness);
    return witness;
  }

  /** A box that holds the point, and in all of which the goal holds. Of two ways for it to hold, it takes the input's own. */
  private boxAround(point: Point, goal: Claim, input: Witness): Box<Choice> {
    const { logic } = this.space;
    const holds = logic.truthsAt(point);
    const real = this.space.pointOf(input);
    const holdsReally = real ? logic.truthsAt(real) : holds;
    const box = new Map<Choice, Runs>();
    const claims = new Set([goal]);
    for (const claim of claims) {
      const node = logic.nodes[claim >> 1] ?? [];
      if ("size" in node) box.set(node, intersect(sideOf(box, node), this.space.hulls.of(claim).box?.get(node) ?? []));
      else if (claim % 2 === 0) for (const part of node) claims.add(part);
      else {
        const ways = node.map(not).filter(holds);
        claims.add(ways.find((way) => claims.has(way)) ?? ways.find(holdsReally) ?? (ways[0] as Claim));
      }
    }
    return box;
  }

  private search(start: Witness, target: Target): Trial | undefined {
    const first = this.trial(start, target);
    const direct = first && this.bestOf(this.moves(first), target, first, true);
    if (direct?.distance === 0) return direct;
    let best = this.bestOf(this.seeds, target, direct ?? first, false) ?? direct ?? first;
    for (let current = best; best && current && best.distance > 0 && target.hasTime(); ) {
      const better: Trial | undefined = this.bestOf(this.moves(current), target, current, true);
      current = better ?? this.trial(this.shaken(this.next(2) === 0 ? current : best), target) ?? current;
      if (current.distance < best.distance) best = current;
    }
    return best;
  }

  /** The nearest of the inputs, if it is nearer than `known`. When `isHasty`, the first that misses a side less. */
  private bestOf(
    inputs: Iterable<Witness>,
    target: Target,
    known: Trial | undefined,
    isHasty: boolean,
  ): Trial | undefined {
    let best: Trial | undefined;
    for (const witness of inputs) {
      if (!target.hasTime()) break;
      const trial = this.trial(witness, target);
      if (!trial || trial.distance >= ((best ?? known)?.distance ?? Infinity)) continue;
      best = trial;
      if (trial.distance === 0 || (isHasty && trial.wants.length < (known?.wants.length ?? 0))) break;
    }
    return best;
  }

  private trial(witness: Witness, { box, goal }: Target): Trial | undefined {
    this.space.budget.spend(TRIAL_STEPS + 10 * box.size);
    return this.space.unlessRefused(witness, (reading) => {
      if (goal !== undefined && reading.holds(goal)) return { witness, wants: [], distance: 0 };
      const wants = [...box].flatMap(([choice, side]): Want[] => {
        const position = reading.point(choice);
        if (has(side, position)) return [];
        return [[choice, position < (side[0] as number) ? (side[0] as number) : (side.at(-1) as number) - 1]];
      });
      return { witness, wants, distance: wants.reduce((sum, want) => sum + this.distanceTo(want, reading), 0) };
    });
  }

  private distanceTo(want: Want, reading: Reading): number {
    const free = this.freeOf(want);
    if (!free) return 1;
    const actual = numberIn(reading, free.dimension.variable);
    return actual === undefined ? 1.5 : 1 + Math.min(1, Math.log1p(Math.abs(actual - toNumber(free.mark))) / 100);
  }

  private *moves({ witness, wants }: Trial): Generator<Witness> {
    const free = wants.flatMap((want) => this.freeOf(want) ?? []);
    for (const want of wants) if (!this.freeOf(want)) yield this.moved(witness, want);
    for (const { dimension, mark } of free) {
      if (!isOrderedType(dimension.variable.type)) continue;
      for (const place of this.placesFor(witness, dimension))
        yield* this.solved(witness, place, dimension.variable, toNumber(mark));
    }
    for (const { dimension, mark } of free) {
      const places = this.placesFor(witness, dimension);
      const constants = new Set([mark, ...dimension.variable.sources.constants]);
      const values = valuesFor(
        witness.facts,
        places,
        { constants },
        dimension.variable.type === "integer" ? mark : undefined,
      );
      const isStatus = dimension.variable.meaning.kind === "status";
      for (const [index, place] of places.entries()) {
        for (const value of [...(values[index] ?? []), ...(isStatus ? [null] : [])])
          yield changed(witness, place, value);
      }
    }
  }

  /** Several changes at once, by chance, for where no single one helps. */
  private shaken({ witness, wants }: Trial): Witness {
    const want = wants[this.next(wants.length)];
    const free = want && this.freeOf(want);
    if (!free) return want ? this.moved(witness, want) : witness;
    const constants = new Set([free.mark, ...free.dimension.variable.sources.constants]);
    const places = this.placesFor(witness, free.dimension);
    const values = valuesFor(witness.facts, places, { constants });
    return places.reduceRight((sofar, place, index) => {
      const own = values[index] ?? [];
      // The likeliest values come first.
      const value = own[this.next(1 + this.next(own.length))];
      return value !== undefined && this.next(place.tree.kind === "list" ? 6 : 2) === 0
        ? changed(sofar, place, value)
        : sofar;
    }, witness);
  }

  /** Values for one input that bring a free number ever nearer to the mark. */
  private *solved(witness: Witness, place: Place, variable: Variable, mark: number): Generator<Witness> {
    const type = place.tree.kind === "input" ? place.tree.input.type : "text";
    const present = scalarAt(witness.facts, place);
    if (present === undefined || !isOrderedType(type)) return;
    const at = (position: number, places: number): Witness | undefined => {
      const measure = Number.isFinite(position)
        ? Decimal.fromNumber(position).rounded(type === "decimal" ? places : 0, "half-even")
        : undefined;
      const value = measure && valueAt(type, measure);
      return value === undefined ? undefined : changed(witness, place, toJson(value));
    };
    const errorAt = (position: number): number | undefined => {
      const input = at(position, 9);
      this.space.budget.spend(TRIAL_STEPS);
      const actual = input && this.space.unlessRefused(input, (reading) => numberIn(reading, variable));
      return actual === undefined ? undefined : actual - mark;
    };
    let from = toNumber(present);
    let error = errorAt(from);
    if (error === undefined) return;
    const long =
      type === "date" || type === "date-time" ? LONG_STEP[type] : Math.max(1, Math.abs(from), Math.abs(error));
    const step = [long, -long, 100 * long, 1, -1].find((each) => (errorAt(from + each) ?? error) !== error);
    if (step === undefined) return;
    let to = from + step;
    for (let turn = 0; turn < SECANT_STEPS; turn++) {
      const next = errorAt(to);
      if (next === undefined || next === error) break;
      [from, to, error] = [to, to - (next * (to - from)) / (next - error), next];
      for (const input of [at(to, 0), at(Math.ceil(to) + 1, 0), at(Math.floor(to) - 1, 0), at(to, 2), at(to, 9)])
        if (input) yield input;
    }
  }

  private freeOf([choice, position]: Want): { dimension: TypedDimension; mark: Scalar } | undefined {
    const dimension = this.space.dimensionOf(choice);
    if (!("variable" in dimension) || !dimension.variable.isFree) return undefined;
    return { dimension, mark: dimension.scale.classes[position]?.sample as Scalar };
  }

  private placesFor({ facts }: Witness, { variable }: TypedDimension): Place[] {
    const trees: InputTree[] = this.space.extensions.map(({ tree }) => tree);
    const places = trees.flatMap((tree) => placesOf(facts, tree, variable.sources.pointers));
    return [...new Map(places.map((place) => [place.tokens.join("/"), place])).values()];
  }

  private moved(witness: Witness, [choice, position]: Want): Witness {
    const { space } = this;
    const move = ({ point }: Reading): Witness =>
      witnessAt(space, (each) => (each === choice ? position : point(each)), witness);
    return space.unlessRefused(witness, move) ?? witness;
  }

  /** A fixed sequence, so that the same pack always gets the same witnesses. */
  private next(limit: number): number {
    this.random = (this.random * 48_271) % 2_147_483_647;
    return this.random % Math.max(1, limit);
  }
}

function changed({ facts, evidence }: Witness, { tokens }: Place, value: Json): Witness {
  return { facts: withValue(facts, tokens, value) ?? {}, evidence };
}
