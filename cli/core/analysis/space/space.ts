import { count } from "../../diagnostic/text.ts";
import { describePath } from "../../evaluate/words.ts";
import type { FactsExtension } from "../../formula/extension.ts";
import { LimitReached } from "../../formula/limits.ts";
import { InputFault } from "../../formula/prepare.ts";
import { groupBy } from "../../json/group-by.ts";
import { JSON_LIMITS } from "../../json/limits.ts";
import { selectTokens, tokensOf } from "../../json/pointer.ts";
import type { Json } from "../../json/value.ts";
import type { Comparison, Pack } from "../../pack/pack.ts";
import { comparisonsOf } from "../../pack/sites.ts";
import { Formulas, type Shared } from "../formulas/encode.ts";
import { FreeValues } from "../formulas/free.ts";
import { PreparedFacts } from "../formulas/prepared.ts";
import { Reading } from "../formulas/reading.ts";
import { Symbolics } from "../formulas/symbolic.ts";
import type { TypedDimension } from "../formulas/variable.ts";
import type { Box } from "../geometry/box.ts";
import { Hulls } from "../geometry/hull.ts";
import { type Budget, Unproven } from "../logic/budget.ts";
import { ALWAYS, type Choice, type Claim, Logic, NEVER, not, type Point } from "../logic/logic.ts";
import { runsWhere } from "../logic/runs.ts";
import { Search } from "../logic/search.ts";
import type { Truths } from "../logic/truths.ts";
import { ValueClasses } from "../values/classes.ts";
import { GRADE, type Sample } from "../values/samples.ts";
import { positionOf, type Witness } from "./witness.ts";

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
export type Dimension = FactDimension | EvidenceDimension | TypedDimension;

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

/** What a space is made of if its packs read different parts of one input, as the nodes of a graph do. */
export interface Composition {
  /** Those that read the caller's facts as they are. */
  readonly comparisons: readonly Comparison[];
  /** For each reader of the whole input, the evidence that it declares. */
  readonly evidence: readonly Pick<Pack, "evidenceRequirements">[];
  readonly extensions: readonly FactsExtension[];
  /** Asks everything that will be asked of the typed inputs. */
  readonly encode: (space: Space, shared: Shared) => void;
}

/** Every input to some packs, up to what they and the `extra` comparisons can tell apart. */
export class Space {
  readonly logic: Logic;
  readonly budget: Budget;
  readonly hulls: Hulls;
  /** The pointers of packs that declare no inputs. */
  readonly root: Branch = { branches: new Map() };
  readonly facts = new Map<string, FactDimension>();
  readonly evidence = new Map<string, EvidenceDimension>();
  /** The packs' `jpack.facts`, and the dimensions of the inputs that they declare, each record before its members. */
  readonly extensions: readonly FactsExtension[];
  readonly inputs: readonly TypedDimension[];
  readonly dimensions: readonly Dimension[];
  /** Holds for exactly the positions that some facts document has, free values aside. */
  readonly coherent: Claim;
  /** The inputs with no missing or odd value. */
  readonly complete: Box<Choice>;
  private readonly byChoice: ReadonlyMap<Choice, Dimension>;
  private readonly prepared = new Map<FactsExtension | undefined, PreparedFacts>();

  constructor(of: readonly Pack[] | Composition, budget: Budget, extra: readonly Comparison[] = []) {
    this.budget = budget;
    this.logic = new Logic(budget);
    this.hulls = new Hulls(this.logic);
    const { comparisons, evidence, extensions, encode } = "encode" in of ? of : this.sideBySide(of, extra);
    this.extensions = extensions;
    this.coherent = this.addFacts(comparisons);
    this.addEvidence(evidence);
    const symbolics = new Symbolics(this.logic);
    encode(this, { symbolics, free: new FreeValues(symbolics), evidence: (id) => this.evidenceTruths(id) });
    const typed = symbolics.close().map((variable) => variable.close());
    const isRecord = ({ variable: { meaning } }: TypedDimension): boolean =>
      meaning.kind === "container" && meaning.shape === "record";
    const inputs = typed.filter(({ variable }) => !variable.isFree);
    this.inputs = [...inputs.filter(isRecord).reverse(), ...inputs.filter((each) => !isRecord(each))];
    this.dimensions = [...this.facts.values(), ...typed, ...this.evidence.values()];
    this.byChoice = new Map(this.dimensions.map((dimension) => [dimension.choice, dimension]));
    this.complete = new Map(
      this.dimensions.map(({ choice, samples }) => [choice, runsWhere(samples, ({ grade }) => grade < GRADE.missing)]),
    );
  }

  /** The part of the space where a claim holds. It shares the dimensions, and every claim, with the whole. */
  within(claim: Claim, complete = this.complete): Space {
    return Object.assign(Object.create(this), { coherent: this.logic.all([this.coherent, claim]), complete });
  }

  /** Undefined if the packs declare no inputs. */
  preparedFacts({ facts }: Pack): PreparedFacts | undefined {
    return this.prepared.get(facts);
  }

  evidenceTruths(requirement: string): Truths {
    const dimension = this.evidence.get(requirement);
    if (!dimension) throw new RangeError(`the space has no evidence ${requirement}`);
    return { isTrue: this.is(dimension, PRESENT), isFalse: this.is(dimension, ABSENT) };
  }

  isFree(choice: Choice): boolean {
    const dimension = this.dimensionOf(choice);
    return "variable" in dimension && dimension.variable.isFree;
  }

  /** What `look` makes of a real input, or undefined if a pack would refuse it. */
  unlessRefused<T>(witness: Witness, look: (reading: Reading) => T): T | undefined {
    const reading = new Reading(this.logic, witness.facts, (choice, own) => {
      const dimension = this.dimensionOf(choice);
      return "variable" in dimension ? dimension.variable.positionIn(own) : positionOf(dimension, witness);
    });
    try {
      for (const { tree } of this.extensions) reading.input(tree, "");
      return look(reading);
    } catch (error) {
      if (error instanceof InputFault || error instanceof LimitReached) return undefined;
      throw error;
    }
  }

  /** Where a real input lies. */
  pointOf(witness: Witness): Point | undefined {
    const read = ({ point }: Reading) => new Map(this.dimensions.map(({ choice }) => [choice, point(choice)]));
    const positions = this.unlessRefused(witness, read);
    return positions && ((choice) => positions.get(choice) ?? 0);
  }

  withOwnEvidence({ facts, evidence }: Witness): Witness {
    const states = Object.entries(evidence).filter(
      ([id, state]) => this.evidence.has(id) && (state === "present" || state === "absent"),
    );
    return { facts, evidence: Object.fromEntries(states) };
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

  /** Packs that all read the same input. */
  private sideBySide(packs: readonly Pack[], extra: readonly Comparison[]): Composition {
    const extensions = [...new Set(packs.flatMap(({ facts }) => facts ?? []))];
    const isTyped = extensions.length > 0;
    return {
      comparisons: isTyped ? [] : [...packs.flatMap(comparisonsOf), ...extra],
      evidence: packs,
      extensions,
      encode: (_, shared) => this.addFormulas(isTyped ? packs : [], extra, shared),
    };
  }

  /** Gives the claim that pointers which nest agree. */
  private addFacts(comparisons: readonly Comparison[]): Claim {
    const { budget, logic } = this;
    budget.spend(comparisons.length * COMPARISON_STEPS);
    const byPath = groupBy(new Set(comparisons), ({ path }) => path);
    const placed = Array.from(byPath, ([path, uses]) => ({ path, uses, branch: this.branchAt(path) }));
    for (const { path, uses, branch } of placed) {
      const classes = new ValueClasses(uses, branch.branches.size > 0, budget);
      branch.dimension = { path, classes, samples: classes.list, choice: logic.choice(classes.list.length) };
      this.facts.set(path, branch.dimension);
    }
    const noDocument = this.root.dimension ? this.is(this.root.dimension, 0) : NEVER;
    return logic.all([not(noDocument), ...placed.flatMap(({ branch }) => this.nesting(branch))]);
  }

  private addEvidence(packs: Composition["evidence"]): void {
    const requirements = packs.flatMap((pack) => pack.evidenceRequirements);
    for (const [requirement, uses] of groupBy(requirements, ({ id }) => id)) {
      const isRequired = uses.some((use) => use.required);
      const samples = evidenceSamples(isRequired, uses.length === packs.length);
      this.evidence.set(requirement, { requirement, samples, choice: this.logic.choice(samples.length) });
    }
  }

  /**
   * Asks everything that will be asked of the packs, since that is what makes the variables and their classes. The last
   * pack goes first, so that its formulas keep their names. A pack that declares no inputs reads those of another.
   */
  private addFormulas(packs: readonly Pack[], extra: readonly Comparison[], shared: Shared): void {
    for (const pack of packs.toReversed()) {
      const extension = pack.facts ?? { ...(this.extensions[0] as FactsExtension), formulas: [], outputs: [] };
      const prepared = this.prepared.get(pack.facts) ?? new PreparedFacts(new Formulas(shared, extension));
      this.prepared.set(pack.facts, prepared);
      for (const comparison of [...comparisonsOf(pack), ...extra]) prepared.of(comparison);
      if (pack.tables?.decision) prepared.formulas.table(pack.tables.decision);
    }
    const [last, ...others] = this.prepared.values();
    for (const other of others) last?.changesFrom(other);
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
