import { count } from "../../diagnostic/text.ts";
import { describePath } from "../../evaluate/words.ts";
import { groupBy } from "../../json/group-by.ts";
import { JSON_LIMITS } from "../../json/limits.ts";
import { selectTokens, tokensOf } from "../../json/pointer.ts";
import type { Json } from "../../json/value.ts";
import type { Comparison, Pack } from "../../pack/pack.ts";
import { sitesOf } from "../../pack/sites.ts";
import type { Box } from "../geometry/box.ts";
import { Hulls } from "../geometry/hull.ts";
import { runsWhere } from "../geometry/runs.ts";
import { type Budget, Unproven } from "../logic/budget.ts";
import { ALWAYS, type Choice, type Claim, Logic, NEVER, not } from "../logic/logic.ts";
import { Search } from "../logic/search.ts";
import { ValueClasses } from "./classes.ts";
import { GRADE, type Sample } from "./samples.ts";

interface Axis {
  readonly choice: Choice;
  /** One for each position of the choice. */
  readonly samples: readonly Sample[];
}

export interface FactDimension extends Axis {
  readonly path: string;
  readonly classes: ValueClasses;
}

export interface EvidenceDimension extends Axis {
  readonly requirement: string;
}

/** One thing that an input settles. */
export type Dimension = FactDimension | EvidenceDimension;

/** The pointers as a tree. */
export interface Branch {
  readonly branches: Map<string, Branch>;
  dimension?: FactDimension;
}

export const PRESENT = 0;
export const ABSENT = 1;
const COMPARISON_STEPS = 40;

function evidenceSamples(required: boolean, everywhere: boolean): Sample[] {
  // A pack refuses evidence that it does not declare, so an input for several packs does best to leave that out.
  if (!everywhere) {
    return ["present", "absent", undefined].map((value) => ({ value, grade: value ? GRADE.strained : GRADE.plain }));
  }
  return [
    { value: "present", grade: GRADE.plain },
    { value: "absent", grade: required ? GRADE.strained : GRADE.plain },
    { value: undefined, grade: GRADE.missing },
  ];
}

/** Every input to some packs, up to what they and the `extra` comparisons can tell apart. */
export class Space {
  readonly logic: Logic;
  readonly budget: Budget;
  readonly root: Branch = { branches: new Map() };
  readonly facts = new Map<string, FactDimension>();
  readonly evidence = new Map<string, EvidenceDimension>();
  readonly dimensions: readonly Dimension[];
  /** Holds for exactly the positions that some facts document has. */
  readonly coherent: Claim;
  /** The inputs with no missing or odd value. */
  readonly complete: Box<Choice>;
  readonly hulls: Hulls;
  private readonly byChoice: ReadonlyMap<Choice, Dimension>;

  constructor(packs: readonly Pack[], budget: Budget, extra: readonly Comparison[] = []) {
    if (packs.some((pack) => pack.facts))
      throw new Unproven("the analysis does not follow the formulas of `jpack.facts`");
    this.budget = budget;
    this.logic = new Logic(budget);
    this.hulls = new Hulls(this.logic);
    const comparisons = new Set([...packs.flatMap(sitesOf).map((site) => site.comparison), ...extra]);
    budget.spend(comparisons.size * COMPARISON_STEPS);
    const byPath = groupBy(comparisons, ({ path }) => path);
    const placed = Array.from(byPath, ([path, uses]) => ({ path, uses, branch: this.branchAt(path) }));
    for (const { path, uses, branch } of placed) {
      const classes = new ValueClasses(uses, branch.branches.size > 0, budget);
      branch.dimension = { path, classes, samples: classes.list, choice: this.logic.choice(classes.list.length) };
      this.facts.set(path, branch.dimension);
    }
    const requirements = packs.flatMap((pack) => pack.evidenceRequirements);
    for (const [requirement, uses] of groupBy(requirements, ({ id }) => id)) {
      const samples = evidenceSamples(
        uses.some((use) => use.required),
        uses.length === packs.length,
      );
      this.evidence.set(requirement, { requirement, samples, choice: this.logic.choice(samples.length) });
    }
    this.dimensions = [...this.facts.values(), ...this.evidence.values()];
    this.byChoice = new Map(this.dimensions.map((dimension) => [dimension.choice, dimension]));
    this.complete = new Map(
      this.dimensions.map(({ choice, samples }) => [choice, runsWhere(samples, ({ grade }) => grade < GRADE.missing)]),
    );
    const noDocument = this.root.dimension ? this.is(this.root.dimension, 0) : NEVER;
    this.coherent = this.logic.all([not(noDocument), ...placed.flatMap(({ branch }) => this.nesting(branch))]);
  }

  is({ choice }: Dimension, position: number): Claim {
    return this.logic.between(choice, position, position + 1);
  }

  dimensionOf(choice: Choice): Dimension {
    return this.byChoice.get(choice) as Dimension;
  }

  /** The inputs for which a claim holds, if they are known to be a box. */
  boxOf(claim: Claim): Box<Choice> | undefined {
    const { box, isExact } = this.hulls.of(claim);
    return isExact && this.coherent === ALWAYS ? box : undefined;
  }

  /** A search among real inputs. */
  search(budget: Budget = this.budget): Search {
    const search = new Search(this.logic, budget);
    search.demand([this.coherent]);
    return search;
  }

  private branchAt(path: string): Branch {
    const names = tokensOf(path);
    if (names.length > JSON_LIMITS.depth) {
      throw new Unproven(
        `${describePath(path)} lies deeper than the ${count(JSON_LIMITS.depth, "level")} of a document`,
      );
    }
    this.budget.spend(names.length * COMPARISON_STEPS);
    let branch = this.root;
    for (const name of names) {
      const next = branch.branches.get(name) ?? { branches: new Map() };
      branch.branches.set(name, next);
      branch = next;
    }
    return branch;
  }

  /**
   * Every class but the last is a known value or has no members, and so settles each pointer below it. The last leaves
   * them free: an object can hold anything there, and one more member keeps it from equalling an operand.
   */
  private nesting(branch: Branch): Claim[] {
    const { dimension } = branch;
    if (!dimension || branch.branches.size === 0) return [];
    const settled = ({ branches }: Branch, value: Json | undefined): Claim[] =>
      [...branches].flatMap(([name, below]) => {
        this.budget.spend(COMPARISON_STEPS);
        const held = value === undefined ? undefined : selectTokens(value, [name]);
        const own = below.dimension ? [this.is(below.dimension, below.dimension.classes.positionOf(held))] : [];
        return [...own, ...settled(below, held)];
      });
    return dimension.samples
      .slice(0, -1)
      .map(({ value }, position) =>
        this.logic.any([not(this.is(dimension, position)), this.logic.all(settled(branch, value))]),
      );
  }
}
