import { ok, type Success } from "../diagnostic/result.ts";
import type { Exception, Pack, Rule } from "../pack/pack.ts";
import type { Stage } from "../pack/sites.ts";
import type { Check, CheckCompiler } from "./checks.ts";
import { type Decision, decided, REASONS, type Reason, undecided } from "./disposition.ts";
import type { EvidenceState, EvidenceStates } from "./evidence.ts";

/** Told of each step as the resolver takes it. A rule that is passed over comes without its check. */
export interface Observer {
  clause(stage: Stage, index: number, check: Check | "suppressed" | "skipped"): void;
  evidence(required: readonly EvidenceState[]): void;
}

type Decided = Success<Decision>;

interface CompiledRule {
  readonly check: Check;
  readonly escalates: boolean;
  readonly outcome: Decided | undefined;
  /** The number of the last decision in which an exception suppressed it. */
  suppressedIn: number;
}

interface CompiledException extends Omit<CompiledRule, "suppressedIn"> {
  readonly target: CompiledRule | undefined;
}

const bit = (reason: Reason): number => 1 << REASONS.indexOf(reason);
const [CONFLICT, ESCALATION, MISSING] = [
  bit("conflict"),
  bit("exception-escalation"),
  bit("missing-required-evidence"),
];
const [NO_MATCH, NOT_APPLICABLE, UNKNOWN] = [bit("no-match"), bit("not-applicable"), bit("unknown")];

/** The resolution steps of Core §8, over slots and evidence states that are already filled. */
export class Resolver {
  private readonly pack: Pack;
  private readonly required: readonly EvidenceState[];
  private readonly applicability: Check | undefined;
  private readonly rules: readonly CompiledRule[];
  private readonly exceptions: readonly CompiledException[];
  private readonly fallback: Decided | undefined;
  private readonly byReasons: (Decided | undefined)[] = new Array(1 << REASONS.length).fill(undefined);
  private decisions = 0;

  constructor(pack: Pack, compiler: CheckCompiler, evidence: EvidenceStates) {
    const outcomes = new Map(pack.outcomes.map(({ id }) => [id, ok(decided(id, pack.escalation))]));
    const compile = (clause: Rule | Exception): Omit<CompiledRule, "suppressedIn"> => ({
      check: compiler.compile(clause.when),
      escalates: clause.onUnknown === "escalate",
      outcome: "outcome" in clause ? outcomes.get(clause.outcome) : undefined,
    });
    const rules = new Map(pack.rules.map((rule) => [rule.id, { ...compile(rule), suppressedIn: 0 }]));
    this.pack = pack;
    this.required = evidence.required;
    this.applicability = pack.applicability && compiler.compile(pack.applicability);
    this.rules = [...rules.values()];
    this.exceptions = pack.exceptions.map((exception) => ({
      ...compile(exception),
      target: exception.effect === "suppress-rule" ? rules.get(exception.targetRule) : undefined,
    }));
    this.fallback = pack.fallbackOutcome === undefined ? undefined : outcomes.get(pack.fallbackOutcome);
  }

  resolve(observer?: Observer): Decided {
    if (this.applicability) {
      observer?.clause("applicability", 0, this.applicability);
      const truth = this.applicability.run();
      if (truth !== "true") return this.undecided(truth === "false" ? NOT_APPLICABLE : UNKNOWN);
    }
    observer?.evidence(this.required);
    this.decisions++;
    let reasons = this.lackingEvidence();
    let forced: Decided | undefined;
    let index = 0;
    for (const { check, escalates, outcome, target } of this.exceptions) {
      observer?.clause("exception", index++, check);
      const truth = check.run();
      if (truth === "unknown" && escalates) reasons |= UNKNOWN;
      if (truth !== "true") continue;
      if (target) target.suppressedIn = this.decisions;
      else if (!outcome) reasons |= ESCALATION;
      else if (forced && forced !== outcome) reasons |= CONFLICT;
      else forced = outcome;
    }
    if (reasons !== 0) return this.undecided(reasons);
    if (!forced) return this.applyRules(observer);
    if (observer) for (const skipped of this.rules.keys()) observer.clause("rule", skipped, "skipped");
    return forced;
  }

  private lackingEvidence(): number {
    let reason = 0;
    for (const { truth } of this.required) {
      if (truth === "false") return MISSING;
      if (truth === "unknown") reason = UNKNOWN;
    }
    return reason;
  }

  private applyRules(observer: Observer | undefined): Decided {
    let reasons = 0;
    let candidate: Decided | undefined;
    let index = 0;
    for (const { check, escalates, outcome, suppressedIn } of this.rules) {
      const suppressed = suppressedIn === this.decisions;
      observer?.clause("rule", index++, suppressed ? "suppressed" : check);
      if (suppressed) continue;
      const truth = check.run();
      if (truth === "unknown" && escalates) reasons |= UNKNOWN;
      if (truth !== "true") continue;
      if (candidate && candidate !== outcome) reasons |= CONFLICT;
      candidate = outcome;
    }
    return reasons === 0 ? (candidate ?? this.fallback ?? this.undecided(NO_MATCH)) : this.undecided(reasons);
  }

  private undecided(bits: number): Decided {
    const known = this.byReasons[bits];
    if (known) return known;
    const reasons = REASONS.filter((reason) => bits & bit(reason));
    const made = ok(undecided(reasons, this.pack.escalation));
    this.byReasons[bits] = made;
    return made;
  }
}
