import { describeSize } from "../../diagnostic/text.ts";
import { DOCUMENT_BYTES } from "../../json/limits.ts";
import { readJson } from "../../json/read.ts";
import { sourceFromText } from "../../json/source.ts";
import { stringify } from "../../json/stringify.ts";
import { Unproven } from "../logic/budget.ts";
import type { Claim } from "../logic/logic.ts";
import type { Search } from "../logic/search.ts";
import { GRADE, type Grade } from "./samples.ts";
import type { Dimension, Space } from "./space.ts";
import { positionsOf, type Witness, witnessAt } from "./witness.ts";

export interface Found {
  readonly witness: Witness;
  /** That of its least believable value. From `strained` up, no input of the kind has a better one. */
  readonly grade: number;
}

/** Priced for the memory that a witness holds, and that its report will. */
const CHARACTER_STEPS = 8;

/** For a fact that plays no part. A flag is more often off than on. */
function usualPosition({ samples }: Dimension): number {
  const off = samples.findIndex(({ value }) => value === false);
  return off >= 0
    ? off
    : Math.max(
        0,
        samples.findIndex(({ grade }) => grade === GRADE.plain),
      );
}

/** The evaluator takes any value, but a user can only give it what the reader lets through. */
function limitFault(facts: string): string | undefined {
  const source = sourceFromText("facts", facts);
  if (source.bytes.length > DOCUMENT_BYTES) return `larger than ${describeSize(DOCUMENT_BYTES)}`;
  const read = readJson(source);
  return read.ok ? undefined : read.refusal.message;
}

/** Finds the inputs that a person would most readily believe. */
export class WitnessFinder {
  readonly search: Search;
  private readonly space: Space;
  private readonly base: Witness | undefined;
  private preferences: { readonly first: Claim[]; readonly last: Claim[] } | undefined;

  /** Witnesses keep as much of `base` as they can. */
  constructor(space: Space, base?: Witness) {
    this.space = space;
    this.base = base;
    this.search = space.search();
  }

  possible(claims: readonly Claim[]): boolean {
    return this.search.finds(claims);
  }

  find(claims: readonly Claim[], preferred: readonly Claim[] = []): Found | undefined {
    return this.possible(claims) ? this.best(claims, preferred) : undefined;
  }

  /** The claims must be possible. `preferred` yields only to values being believable at all. */
  best(claims: readonly Claim[], preferred: readonly Claim[] = []): Found {
    const { search, space } = this;
    this.preferences ??= this.believable();
    search.finds(claims, this.preferences.first.concat(preferred, this.preferences.last));
    const positionOf = ({ choice }: Dimension): number => search.position(choice);
    const grade = space.dimensions.reduce(
      (worst, each) => Math.max(worst, each.samples[positionOf(each)]?.grade ?? 0),
      0,
    );
    const witness = witnessAt(space, positionOf, this.base);
    const facts = stringify(witness.facts);
    space.budget.spend(CHARACTER_STEPS * (facts.length + stringify(witness.evidence).length));
    const fault = limitFault(facts);
    if (fault) throw new Unproven(`a witness would be beyond what a facts document may hold: ${fault}`);
    return { witness, grade };
  }

  private believable(): { first: Claim[]; last: Claim[] } {
    const { space, base } = this;
    const betterThan = (limit: Grade): Claim[] =>
      space.dimensions.map(({ choice, samples }) => {
        const positions = samples.flatMap(({ grade }, position) => (grade < limit ? [position] : []));
        return space.logic.among(choice, positions);
      });
    const kept = base ? space.dimensions.map((each) => space.is(each, positionsOf(base)(each))) : [];
    const usual = space.dimensions.map((each) => space.is(each, usualPosition(each)));
    return {
      first: [...betterThan(GRADE.odd), ...kept, ...betterThan(GRADE.missing), ...betterThan(GRADE.strained)],
      last: [...betterThan(GRADE.invented), ...usual],
    };
  }
}
