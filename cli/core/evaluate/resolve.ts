import { ok, type Success } from "../diagnostic/result.ts";
import type { Exception, Pack, Rule } from "../pack/pack.ts";
import type { Leaf, Stage } from "../pack/sites.ts";
import { type Check, Circuit } from "./circuit.ts";
import { type Decision, decided, REASONS, type Reason, undecided } from "./disposition.ts";
import type { EvidenceState, EvidenceStates } from "./evidence.ts";
import type { Test } from "./leaves.ts";
import { TRUTHS } from "./truth.ts";

/** Told of each step as the resolver takes it. A rule that is passed over comes without its check. */
export interface Observer {
  clause(stage: Stage, index: number, check: Check | "suppressed" | "skipped"): void;
  evidence(required: readonly EvidenceState[]): void;
}

type Decided = Success<Decision>;

interface Clause {
  readonly escalates: boolean;
  /** The result that it gives, or NONE. */
  readonly outcome: number;
  /** For an exception: the rule that it suppresses. */
  readonly target: Clause | undefined;
  /** For a rule: the number of the last decision in which it was suppressed. */
  suppressedIn: number;
}

const bit = (reason: Reason): number => 1 << REASONS.indexOf(reason);
const [CONFLICT, ESCALATION, MISSING] = [
  bit("conflict"),
  bit("exception-escalation"),
  bit("missing-required-evidence"),
];
const NO_MATCH = bit("no-match");
const NOT_APPLICABLE = bit("not-applicable");
const UNKNOWN = bit("unknown");

// A result is a number: a set of reason bits, or an outcome's position counted from FIRST_OUTCOME.
const NONE = 0;
const FIRST_OUTCOME = 1 << REASONS.length;

/** The resolution steps of Core §8, over variables that are already set. */
export class Resolver {
  /** Its gates are the rules, then the exceptions, then applicability. */
  readonly circuit: Circuit;
  private readonly pack: Pack;
  private readonly required: readonly EvidenceState[];
  private readonly clauses: readonly Clause[];
  private readonly ruleCount: number;
  private readonly hasApplicability: boolean;
  /** The result when no rule holds. */
  private readonly otherwise: number;
  private readonly results: (Decided | undefined)[];
  private decisions = 0;

  constructor(pack: Pack, compileLeaf: (leaf: Leaf) => Test, evidence: EvidenceStates) {
    const { rules, exceptions, applicability, fallbackOutcome } = pack;
    const outcomes = new Map(pack.outcomes.map(({ id }, index) => [id, FIRST_OUTCOME + index]));
    const compile = (clause: Rule | Exception): Clause => ({
      escalates: clause.onUnknown === "escalate",
      outcome: ("outcome" in clause && outcomes.get(clause.outcome)) || NONE,
      target: "targetRule" in clause ? byId.get(clause.targetRule) : undefined,
      suppressedIn: 0,
    });
    const byId: ReadonlyMap<string, Clause> = new Map(rules.map((rule) => [rule.id, compile(rule)]));
    const conditions = [...rules, ...exceptions].map(({ when }) => when);
    this.circuit = new Circuit(applicability ? [...conditions, applicability] : conditions, compileLeaf);
    this.pack = pack;
    this.required = evidence.required;
    this.clauses = [...byId.values(), ...exceptions.map(compile)];
    this.ruleCount = rules.length;
    this.hasApplicability = applicability !== undefined;
    this.otherwise = outcomes.get(fallbackOutcome ?? "") ?? NO_MATCH;
    this.results = new Array(FIRST_OUTCOME + outcomes.size).fill(undefined);
  }

  resolve(observer?: Observer): Decided {
    const result = this.takeSteps(observer);
    return this.results[result] ?? this.firstOf(result);
  }

  /** The answer in place of an outcome whose outputs are not all known. */
  unknown(): Decided {
    return this.results[UNKNOWN] ?? this.firstOf(UNKNOWN);
  }

  private takeSteps(observer: Observer | undefined): number {
    const { circuit, clauses, ruleCount } = this;
    circuit.settle();
    if (this.hasApplicability) {
      observer?.clause("applicability", 0, circuit.checks[clauses.length] as Check);
      const truth = circuit.truth(clauses.length);
      if (truth !== "true") return truth === "false" ? NOT_APPLICABLE : UNKNOWN;
    }
    observer?.evidence(this.required);
    this.decisions++;
    let reasons = this.lackingEvidence();
    let forced = NONE;
    for (let gate = ruleCount; gate < clauses.length; gate++) {
      observer?.clause("exception", gate - ruleCount, circuit.checks[gate] as Check);
      const { escalates, outcome, target } = clauses[gate] as Clause;
      const truth = circuit.truth(gate);
      if (truth === "unknown" && escalates) reasons |= UNKNOWN;
      if (truth !== "true") continue;
      if (target) target.suppressedIn = this.decisions;
      else if (outcome === NONE) reasons |= ESCALATION;
      else if (forced !== NONE && forced !== outcome) reasons |= CONFLICT;
      else forced = outcome;
    }
    if (reasons !== 0) return reasons;
    if (observer) this.showRules(observer, forced !== NONE);
    return forced === NONE ? this.applyRules() : forced;
  }

  private lackingEvidence(): number {
    let reason = 0;
    for (let index = 0; index < this.required.length; index++) {
      const truth = TRUTHS[(this.required[index] as EvidenceState).state];
      if (truth === "false") return MISSING;
      if (truth === "unknown") reason = UNKNOWN;
    }
    return reason;
  }

  private showRules(observer: Observer, forced: boolean): void {
    for (let gate = 0; gate < this.ruleCount; gate++) {
      const suppressed = this.clauses[gate]?.suppressedIn === this.decisions;
      observer.clause(
        "rule",
        gate,
        forced ? "skipped" : suppressed ? "suppressed" : (this.circuit.checks[gate] as Check),
      );
    }
  }

  private applyRules(): number {
    const { circuit, clauses, ruleCount } = this;
    let reasons = 0;
    let candidate = NONE;
    for (let gate = circuit.nextNotFalse(0); gate < ruleCount; gate = circuit.nextNotFalse(gate + 1)) {
      const { escalates, outcome, suppressedIn } = clauses[gate] as Clause;
      if (suppressedIn === this.decisions) continue;
      if (circuit.truth(gate) === "unknown") reasons |= escalates ? UNKNOWN : 0;
      else if (candidate !== NONE && candidate !== outcome) reasons |= CONFLICT;
      else candidate = outcome;
    }
    if (reasons !== 0) return reasons;
    return candidate === NONE ? this.otherwise : candidate;
  }

  private firstOf(result: number): Decided {
    const { outcomes, escalation } = this.pack;
    const outcome = outcomes[result - FIRST_OUTCOME];
    const reasons = REASONS.filter((reason) => result & bit(reason));
    const made = ok(outcome ? decided(outcome.id, escalation) : undecided(reasons, escalation));
    this.results[result] = made;
    return made;
  }
}
