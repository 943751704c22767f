import { type Box, sideOf } from "../geometry/box.ts";
import { attempt, Budget } from "../logic/budget.ts";
import { type Choice, type Claim, not, type Point } from "../logic/logic.ts";
import { positionsOf, type Runs, runsOf } from "../logic/runs.ts";
import type { Search } from "../logic/search.ts";
import type { Space } from "../space/space.ts";
import { type Region, regionOfBox } from "./region.ts";

/** Putting regions into words has a budget of its own, so that it can never cost a proof. */
const WORDING_BUDGET = 60_000_000;
const REGION_BUDGET = 10_000_000;
/** More alternatives of one region, or more dimensions of one alternative, would no longer be read. */
const MOST_ALTERNATIVES = 9;
const MOST_TERMS = 6;

/** Measures the set of inputs for which one claim holds. */
class RegionSearch {
  readonly bounds = new Map<Choice, Runs>();
  readonly alternatives: Box<Choice>[] = [];
  private readonly space: Space;
  private readonly claim: Claim;
  private readonly search: Search;
  private readonly choices: readonly Choice[];

  constructor(space: Space, claim: Claim, foremost: readonly Choice[], budget: Budget) {
    this.space = space;
    this.claim = claim;
    this.search = space.search(budget);
    this.search.load(claim);
    budget.spend(space.dimensions.length);
    const ordered = new Set([...foremost, ...space.dimensions.map(({ choice }) => choice)]);
    this.choices = [...ordered].filter((choice) => this.search.involves(choice));
  }

  findBounds(): void {
    const { search } = this;
    const seen = new Map(this.choices.map((choice) => [choice, new Set<number>()]));
    const hull = this.space.hulls.of(this.claim).box ?? new Map();
    for (const [choice, own] of seen) {
      for (const position of positionsOf(sideOf(hull, choice))) {
        if (own.has(position) || !search.finds([this.claim, this.at(choice, position)])) continue;
        for (const [each, positions] of seen) positions.add(search.position(each));
      }
      if (own.size < choice.size) this.bounds.set(choice, runsOf([...own].sort((a, b) => a - b)));
    }
  }

  /** Says whether they cover the whole region. The first one holds the point. */
  findAlternatives(point: Point | undefined): boolean {
    const { search, choices } = this;
    const { logic } = this.space;
    search.demand([logic.inside(this.bounds)]);
    const near = point ? choices.map((choice) => this.at(choice, point(choice))) : [];
    const outside: Claim[] = [];
    while (search.finds([this.claim, ...outside], near)) {
      if (this.alternatives.length === MOST_ALTERNATIVES) return false;
      const box = this.widen(new Map(choices.map((choice) => [choice, runsOf([search.position(choice)])])));
      if (!box) return false;
      this.alternatives.push(box);
      outside.push(not(logic.inside(box)));
    }
    return true;
  }

  private at(choice: Choice, position: number): Claim {
    return this.space.logic.between(choice, position, position + 1);
  }

  /** Grows a box inside the region until it can grow no more, unless that leaves it too many dimensions. */
  private widen(box: Map<Choice, Runs>): Box<Choice> | undefined {
    const { logic } = this.space;
    const claims = new Map(Array.from(box, ([choice, side]) => [choice, logic.among(choice, side)]));
    const escapes = (free: Choice, ...more: Claim[]): boolean => {
      const kept = [...claims].flatMap(([choice, claim]) => (choice === free ? [] : claim));
      return this.search.finds([not(this.claim), ...more, ...kept]);
    };
    let needed = 0;
    for (const choice of this.choices.toReversed()) {
      if (!escapes(choice)) for (const map of [box, claims]) map.delete(choice);
      else if (++needed > MOST_TERMS) return undefined;
    }
    for (const choice of box.keys()) {
      const safe = runsOf(
        positionsOf(sideOf(this.bounds, choice)).filter((at) => !escapes(choice, this.at(choice, at))),
      );
      box.set(choice, safe);
      claims.set(choice, logic.among(choice, safe));
    }
    return box;
  }
}

/** Measures regions, as far as the wording budget goes. */
export class RegionFinder {
  private readonly space: Space;
  private readonly budget: Budget;

  constructor(space: Space, budget = new Budget(WORDING_BUDGET)) {
    this.space = space;
    this.budget = budget;
  }

  /** The claim must be possible. The `foremost` choices are named first. */
  regionOf(claim: Claim, foremost: readonly Choice[] = [], point?: Point): Region {
    const box = this.space.boxOf(claim);
    if (box) {
      const ordered = new Set([...foremost, ...box.keys()].filter((choice) => box.has(choice)));
      return regionOfBox(new Map(Array.from(ordered, (choice) => [choice, sideOf(box, choice)])));
    }
    let search: RegionSearch | undefined;
    const tried = attempt(() => {
      search = new RegionSearch(this.space, claim, foremost, new Budget(REGION_BUDGET, this.budget));
      search.findBounds();
      return search.findAlternatives(point);
    });
    const { bounds: measured = new Map(), alternatives = [] }: Partial<Region> = search ?? {};
    // What the search had no time to measure is at least as narrow as the hull.
    const bounds = tried.exact ? measured : new Map([...(this.space.hulls.of(claim).box ?? []), ...measured]);
    return { bounds, alternatives, complete: tried.exact && tried.value };
  }
}
