import type { Computation } from "../formula/extension.ts";
import type { Json } from "../json/value.ts";
import type { Condition, Exception, Pack, Rule } from "../pack/pack.ts";
import type { Stage } from "../pack/sites.ts";
import type { Check, Circuit, Snapshot } from "./circuit.ts";
import type { Decision } from "./disposition.ts";
import { AVAILABILITIES, type EvidenceState } from "./evidence.ts";
import type { Observer } from "./resolve.ts";
import type { Truth } from "./truth.ts";

/** How a condition came out, with all of its parts, even those that could not have changed it. */
export interface ConditionResult {
  readonly condition: Condition;
  readonly truth: Truth;
  readonly parts: readonly ConditionResult[];
  /** For a comparison: the fact, unless it is missing. */
  readonly fact: Json | undefined;
}

export interface Step {
  readonly stage: Stage;
  /** Where the clause stands in the pack. */
  readonly pointer: string;
  readonly clause: Rule | Exception | undefined;
  readonly verdict: ConditionResult | "suppressed" | "skipped";
}

export interface UnmetEvidence {
  readonly requirement: string;
  readonly state: "absent" | "unknown";
}

/** A decision, and everything that the evaluator did to reach it. Traces and explanations are views of this. */
export interface Observation {
  readonly pack: Pack;
  readonly decision: Decision;
  readonly steps: readonly Step[];
  readonly unmetEvidence: readonly UnmetEvidence[];
  /** If true, every comparison can take the fact that it reads, so there is no type mismatch and no warning of one. */
  readonly hasFittingTypes: boolean;
  /** For a pack with `jpack.facts`: its inputs and formulas. */
  readonly computation?: Computation;
  /** The outputs that kept Core's outcome from being the answer. */
  readonly unknownOutputs?: readonly string[];
}

/** Most clauses are false, and nobody asks why, so the parts are worked out only when they are read. */
class LazyVerdict implements ConditionResult {
  declare readonly condition: Condition;
  declare readonly truth: Truth;
  declare private readonly check: Check;
  declare private readonly snapshot: Snapshot;
  declare private known: readonly ConditionResult[] | undefined;

  constructor(check: Check, snapshot: Snapshot) {
    this.condition = check.condition;
    this.truth = check.truth(snapshot);
    this.check = check;
    this.snapshot = snapshot;
    this.known = undefined;
  }

  get parts(): readonly ConditionResult[] {
    this.known ??= this.check.parts.map((part) => new LazyVerdict(part, this.snapshot));
    return this.known;
  }

  get fact(): Json | undefined {
    const { wireIndex } = this.check;
    return wireIndex === undefined ? undefined : this.snapshot.facts[wireIndex];
  }
}

/** Where a clause stands, which is the same in every decision. */
type Place = Pick<Step, "pointer" | "clause">;
export type Places = Readonly<Record<Stage, readonly Place[]>>;

export function placesIn({ exceptions, rules }: Pack): Places {
  return {
    applicability: [{ pointer: "/applicability", clause: undefined }],
    exception: exceptions.map((clause, index) => ({ pointer: `/exceptions/${index}`, clause })),
    rule: rules.map((clause, index) => ({ pointer: `/rules/${index}`, clause })),
  };
}

/** Takes down the steps of one decision. */
export class StepRecorder implements Observer {
  readonly steps: Step[] = [];
  readonly unmetEvidence: UnmetEvidence[] = [];
  private readonly places: Places;
  private readonly circuit: Circuit;
  private snapshot: Snapshot | undefined = undefined;

  constructor(places: Places, circuit: Circuit) {
    this.places = places;
    this.circuit = circuit;
  }

  clause(stage: Stage, index: number, check: Check | "suppressed" | "skipped"): void {
    this.snapshot ??= this.circuit.snapshot();
    const { pointer, clause } = this.places[stage][index] as Place;
    const verdict = typeof check === "string" ? check : new LazyVerdict(check, this.snapshot);
    this.steps.push({ stage, pointer, clause, verdict });
  }

  evidence(required: readonly EvidenceState[]): void {
    for (const variable of required) {
      const state = AVAILABILITIES[variable.state] ?? "unknown";
      if (state !== "present") this.unmetEvidence.push({ requirement: variable.id, state });
    }
  }
}

/** The comparisons and evidence tests that gave a condition its value. */
export function decidingLeaves(verdict: ConditionResult, leaves: ConditionResult[] = []): ConditionResult[] {
  if (verdict.parts.length === 0) leaves.push(verdict);
  for (const part of verdict.parts)
    if (verdict.condition.op === "not" || part.truth === verdict.truth) decidingLeaves(part, leaves);
  return leaves;
}

export interface Contributor {
  readonly kind: "rule" | "forcing-exception";
  readonly id: string;
}

/** The clauses that held and gave the outcome, sorted by id. Undefined for a fallback, and where there is no outcome. */
export function contributorsOf({ decision, steps }: Observation): Contributor[] | undefined {
  if (decision.disposition.kind !== "outcome") return undefined;
  const contributors: Contributor[] = [];
  // Every one that holds gives the same outcome, and under a forcing exception no rule is evaluated.
  for (const { stage, clause, verdict } of steps) {
    if (!clause || !("outcome" in clause) || typeof verdict === "string" || verdict.truth !== "true") continue;
    contributors.push({ kind: stage === "rule" ? "rule" : "forcing-exception", id: clause.id });
  }
  return contributors.length > 0 ? contributors.sort((a, b) => (a.id < b.id ? -1 : 1)) : undefined;
}
