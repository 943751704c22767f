import { attempt, Budget } from "../logic/budget.ts";
import { type Claim, not } from "../logic/logic.ts";
import type { Search } from "../logic/search.ts";
import type { Dimension, Space } from "../space/space.ts";
import { positionsOf, type Witness } from "../space/witness.ts";
import { type Box, positionsIn, type Region } from "./box.ts";

/** Putting regions into words has a budget of its own, so that it can never cost a proof. */
const WORDING_BUDGET = 60_000_000;
const REGION_BUDGET = 10_000_000;
/** Alternatives of one region, and dimensions of one alternative. More would no longer be read. */
const MOST_ALTERNATIVES = 9;
const MOST_TERMS = 6;

/** Measures the set of inputs for which one claim holds. */
class RegionSearch {
  readonly bounds = new Map<Dimension, readonly number[]>();
  readonly alternatives: Box[] = [];
  private readonly space: Space;
  private readonly claim: Claim;
  private readonly search: Search;
  private readonly dimensions: readonly Dimension[];

  constructor(space: Space, claim: Claim, foremost: readonly Dimension[], budget: Budget) {
    this.space = space;
    this.claim = claim;
    this.search = space.search(budget);
    this.search.load(claim);
    budget.spend(space.dimensions.length);
    this.dimensions = [...new Set([...foremost, ...space.dimensions])].filter(({ choice }) =>
      this.search.involves(choice),
    );
  }

  findBounds(): void {
    const { search, space } = this;
    const seen = new Map(this.dimensions.map((dimension) => [dimension, new Set<number>()]));
    for (const [dimension, own] of seen) {
      for (const position of dimension.samples.keys()) {
        if (own.has(position) || !search.finds([this.claim, space.is(dimension, position)])) continue;
        for (const [{ choice }, positions] of seen) positions.add(search.position(choice));
      }
      if (own.size < dimension.samples.length)
        this.bounds.set(
          dimension,
          [...own].sort((a, b) => a - b),
        );
    }
  }

  /** Says whether they cover the whole region. The first one holds the witness. */
  findAlternatives(witness: Witness | undefined): boolean {
    const { search, space } = this;
    for (const claim of this.claimsOf(this.bounds)) search.demand([claim]);
    const near = witness ? this.dimensions.map((each) => space.is(each, positionsOf(witness)(each))) : [];
    const outside: Claim[] = [];
    while (search.finds([this.claim, ...outside], near)) {
      if (this.alternatives.length === MOST_ALTERNATIVES) return false;
      const point = new Map(this.dimensions.map((dimension) => [dimension, [search.position(dimension.choice)]]));
      const box = this.widen(point);
      if (!box) return false;
      this.alternatives.push(box);
      outside.push(not(space.logic.all(this.claimsOf(box))));
    }
    return true;
  }

  private claimsOf(box: Box): Claim[] {
    return Array.from(box, ([{ choice }, positions]) => this.space.logic.among(choice, positions));
  }

  /** Grows a box inside the region until it can grow no more, unless that leaves it too many dimensions. */
  private widen(box: Map<Dimension, readonly number[]>): Box | undefined {
    const { search, space } = this;
    const claims = new Map(Array.from(box, ([each, positions]) => [each, space.logic.among(each.choice, positions)]));
    const escapes = (free: Dimension, ...more: Claim[]): boolean =>
      search.finds([not(this.claim), ...more, ...[...claims].flatMap(([each, claim]) => (each === free ? [] : claim))]);
    let needed = 0;
    for (const dimension of this.dimensions.toReversed()) {
      if (!escapes(dimension)) for (const map of [box, claims]) map.delete(dimension);
      else if (++needed > MOST_TERMS) return undefined;
    }
    for (const dimension of box.keys()) {
      const safe = positionsIn(this.bounds, dimension).filter((at) => !escapes(dimension, space.is(dimension, at)));
      box.set(dimension, safe);
      claims.set(dimension, space.logic.among(dimension.choice, safe));
    }
    return box;
  }
}

/** Measures regions, as far as the wording budget goes. */
export class RegionFinder {
  private readonly space: Space;
  private readonly budget = new Budget(WORDING_BUDGET);

  constructor(space: Space) {
    this.space = space;
  }

  /** The claim must be possible. The `foremost` dimensions are named first. */
  regionOf(claim: Claim, foremost: readonly Dimension[] = [], witness?: Witness): Region {
    let search: RegionSearch | undefined;
    const tried = attempt(() => {
      search = new RegionSearch(this.space, claim, foremost, new Budget(REGION_BUDGET, this.budget));
      search.findBounds();
      return search.findAlternatives(witness);
    });
    const { bounds = new Map(), alternatives = [] }: Partial<Region> = search ?? {};
    return { bounds, alternatives, complete: tried.exact && tried.value };
  }
}
