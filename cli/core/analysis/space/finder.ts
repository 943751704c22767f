import { describeSize } from "../../diagnostic/text.ts";
import { DOCUMENT_BYTES } from "../../json/limits.ts";
import { readJson } from "../../json/read.ts";
import { sourceFromText } from "../../json/source.ts";
import { stringify } from "../../json/stringify.ts";
import { type Box, sideOf } from "../geometry/box.ts";
import { someUncovered } from "../geometry/uncovered.ts";
import { attempt, Budget, Unproven } from "../logic/budget.ts";
import { type Choice, type Claim, NEVER, not, type Point } from "../logic/logic.ts";
import { type Runs, runsWhere, spansOf } from "../logic/runs.ts";
import type { Search } from "../logic/search.ts";
import { GRADE, type Grade } from "../values/samples.ts";
import { Realizer } from "./realize.ts";
import type { Dimension, Space } from "./space.ts";
import { assumptionsAt, type Witness, witnessAt } from "./witness.ts";

export interface Found {
  readonly witness: Witness;
  readonly point: Point;
  /** That of its least believable value. From `strained` up, no input of the kind has a better one. */
  readonly grade: number;
}

export interface KnownInputs {
  /** Witnesses keep as much of it as they can. */
  readonly base?: Witness | undefined;
  /** Real cases, such as the project's rows, from which to look for inputs that give a formula some value. */
  readonly cases?: readonly Witness[] | undefined;
}

/** Priced for the memory that a witness holds, and that its report will. */
const CHARACTER_STEPS = 8;
/** The solver is told of this many more claims to avoid each time that its answer runs into some. */
const AVOIDED_AT_ONCE = 8;
const CUTTING_STEPS_PER_BOX = 3000;

/** For a fact that plays no part. A flag is more often off than on. */
function usualPosition({ samples }: Dimension): number {
  const off = samples.findIndex(({ value }) => value === false);
  const plain = samples.findIndex(({ grade }) => grade === GRADE.plain);
  return off >= 0 ? off : Math.max(0, plain);
}

/** The evaluator takes any value, but a user can only give it what the reader lets through. */
function limitFault(facts: string): string | undefined {
  const source = sourceFromText("facts", facts);
  if (source.bytes.length > DOCUMENT_BYTES) return `larger than ${describeSize(DOCUMENT_BYTES)}`;
  const read = readJson(source);
  return read.ok ? undefined : read.refusal.message;
}

/** The positions that a dimension should have, the most pressing wish first. A caller's own come between the two. */
interface Preferences {
  readonly first: readonly Runs[];
  readonly last: readonly Runs[];
  /** For each position, a bit for each wish that it meets, the most pressing highest. So the greatest is the best. */
  readonly merits: Uint8Array;
}

function preferencesOf(dimension: Dimension, base: Point | undefined): Preferences {
  const betterThan = (limit: Grade): Runs => runsWhere(dimension.samples, ({ grade }) => grade < limit);
  const only = (position: number): Runs => [position, position + 1];
  const kept = base ? only(base(dimension.choice)) : [0, dimension.choice.size];
  const first = [betterThan(GRADE.odd), kept, betterThan(GRADE.missing), betterThan(GRADE.strained)];
  const last = [betterThan(GRADE.invented), only(usualPosition(dimension))];
  const merits = new Uint8Array(dimension.choice.size);
  for (const [rank, runs] of [...first, ...last].reverse().entries()) {
    for (const [from, to] of spansOf(runs)) {
      for (let position = from; position < to; position++) (merits[position] as number) |= 1 << rank;
    }
  }
  return { first, last, merits };
}

/** The first of the best positions. */
function bestOf(side: Runs, merits: Uint8Array): number {
  let best = side[0] as number;
  let greatest = 0;
  for (let run = 0; run < side.length; run += 2) {
    const to = side[run + 1] as number;
    for (let position = side[run] as number; position < to; position++) {
      const merit = merits[position] as number;
      if (merit > greatest) {
        best = position;
        greatest = merit;
      }
    }
  }
  return best;
}

/** Finds the inputs that a person would most readily believe. What geometry can settle, the solver is not asked. */
export class WitnessFinder {
  private readonly space: Space;
  private readonly search: Search;
  private readonly realizer: Realizer;
  private readonly hasFreeValues: boolean;
  private readonly base: Witness | undefined;
  private readonly preferences: ReadonlyMap<Choice, Preferences>;
  private preferredClaims: { readonly first: Claim[]; readonly last: Claim[] } | undefined;

  constructor(space: Space, { base, cases = [] }: KnownInputs = {}) {
    this.realizer = new Realizer(space, base, cases);
    this.space = space;
    this.base = base;
    this.search = space.search();
    this.hasFreeValues = space.dimensions.some(({ choice }) => space.isFree(choice));
    const near = base && space.pointOf(base);
    this.preferences = new Map(space.dimensions.map((each) => [each.choice, preferencesOf(each, near)]));
  }

  possible(claims: readonly Claim[]): boolean {
    if (this.space.logic.all(claims) === NEVER) return false;
    const { box, isExact } = this.space.hulls.ofAll([...claims, this.space.coherent]);
    return box !== undefined && (isExact || this.search.finds(claims));
  }

  find(claims: readonly Claim[], preferred: readonly Claim[] = []): Found | undefined {
    return this.possible(claims) ? this.best(claims, preferred) : undefined;
  }

  /** The claims must be possible. `preferred` yields only to values being believable at all. */
  best(claims: readonly Claim[], preferred: readonly Claim[] = []): Found {
    this.search.finds(claims, this.preferred.first.concat(preferred, this.preferred.last));
    return this.at(this.solution(), claims);
  }

  /** The most believable point of a box. */
  pick(box: Box<Choice>): Point {
    const { preferences } = this;
    const positions = new Map<Choice, number>();
    this.space.budget.spend(20 * preferences.size);
    // Most points only show that a claim is possible, and are never looked at.
    return (choice) => {
      const known = positions.get(choice);
      if (known !== undefined) return known;
      const own = preferences.get(choice);
      const position = own ? bestOf(sideOf(box, choice), own.merits) : 0;
      positions.set(choice, position);
      return position;
    };
  }

  /** The most believable point of the claims' hull, if they hold there. */
  guess(claims: readonly Claim[]): Point | undefined {
    const { hulls, logic, coherent } = this.space;
    const all = [...claims, coherent];
    const { box, isExact } = hulls.ofAll(all);
    const point = box && this.pick(box);
    return point && (isExact || all.every(logic.truthsAt(point))) ? point : undefined;
  }

  /**
   * A point where the claims hold and none of `avoided` does. There may be thousands to avoid, so the solver hears
   * only of those that its answers run into, the earliest first.
   */
  outside(claims: readonly Claim[], avoided: readonly Claim[]): Point | undefined {
    const { hulls, logic, coherent, complete, budget } = this.space;
    const required = [...claims, coherent];
    const { box, isExact } = hulls.ofAll(required);
    if (!box) return undefined;
    const boxes = avoided.map((claim) => hulls.of(claim)).flatMap((hull) => (hull.isExact && hull.box) || []);
    // Boxes that are not laid out like a table can take exponentially many cuts, and are left to the solver.
    const allowance = new Budget(CUTTING_STEPS_PER_BOX * (1 + boxes.length), budget);
    const cut = attempt(() => someUncovered(box, complete, boxes, allowance));
    const piece = cut.exact ? cut.value : box;
    if (!piece) return undefined;
    if (cut.exact && isExact && boxes.length === avoided.length) return this.pick(piece);
    for (let point = this.pick(piece); ; point = this.solution()) {
      const holds = logic.truthsAt(point);
      const met = avoided.filter(holds);
      if (met.length === 0 && required.every(holds)) return point;
      required.push(...met.slice(0, AVOIDED_AT_ONCE).map(not));
      if (!this.search.finds(required, this.preferred.first)) return undefined;
    }
  }

  /** An input inside the claims and outside the others. */
  findOutside(claims: readonly Claim[], avoided: readonly Claim[]): Found | undefined {
    const point = this.outside(claims, avoided);
    return point && this.at(point, [...claims, ...avoided.map(not)]);
  }

  /** Whether the claims, which hold at the point, are known to hold on a real input. */
  isReal(point: Point, claims: readonly Claim[]): boolean {
    return !this.restsOnFreeValues(claims) || !this.at(point, claims).witness.assumes;
  }

  /** An input on which the claims hold, as they do at the point. It lies there too, unless free values forbid that. */
  at(point: Point, claims: readonly Claim[]): Found {
    const { space } = this;
    const start = witnessAt(space, point, this.base);
    if (!this.restsOnFreeValues(claims)) return this.found(start, point);
    const real = this.realizer.find(point, claims, (avoided) => this.outside(claims, avoided));
    if (real) return this.found(real, space.pointOf(real) ?? point);
    return this.found({ ...start, assumes: assumptionsAt(space, point, claims, start) }, point);
  }

  private restsOnFreeValues(claims: readonly Claim[]): boolean {
    const { space } = this;
    return this.hasFreeValues && [...space.logic.choicesIn(claims)].some((choice) => space.isFree(choice));
  }

  private found(witness: Witness, point: Point): Found {
    const { space } = this;
    const grades = space.dimensions.map(({ samples, choice }) => samples[point(choice)]?.grade ?? 0);
    const facts = stringify(witness.facts);
    space.budget.spend(CHARACTER_STEPS * (facts.length + stringify(witness.evidence).length));
    const fault = limitFault(facts);
    if (fault) throw new Unproven(`a witness would be beyond what a facts document may hold: ${fault}`);
    return { witness, point, grade: grades.reduce((worst: number, grade) => Math.max(worst, grade), 0) };
  }

  private solution(): Point {
    const { search } = this;
    const solved = [...this.preferences.keys()].filter((choice) => search.involves(choice));
    return this.pick(new Map(solved.map((choice) => [choice, [search.position(choice), search.position(choice) + 1]])));
  }

  private get preferred(): { readonly first: Claim[]; readonly last: Claim[] } {
    this.preferredClaims ??= { first: this.claimsFor("first"), last: this.claimsFor("last") };
    return this.preferredClaims;
  }

  private claimsFor(part: "first" | "last"): Claim[] {
    const claims = Array.from(this.preferences, ([choice, preferences]) =>
      preferences[part].map((runs) => this.space.logic.among(choice, runs)),
    );
    return (claims[0] ?? []).flatMap((_, rank) => claims.map((own) => own[rank] as Claim));
  }
}
