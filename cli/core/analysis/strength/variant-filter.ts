import type { Truth } from "../../evaluate/truth.ts";
import type { Condition, Exception, Pack, Rule } from "../../pack/pack.ts";
import { sitesOf } from "../../pack/sites.ts";
import type { Budget } from "../logic/budget.ts";
import { Replay } from "../replay.ts";
import type { Witness } from "../space/witness.ts";

const clausesOf = ({ rules, exceptions }: Pack): (Rule | Exception)[] => [...rules, ...exceptions];

/** Evaluates one condition, as the only rule of a pack. */
function truthOf(pack: Pack, when: Condition, budget: Budget): (witness: Witness) => Truth {
  const { applicability: _, fallbackOutcome: __, ...rest } = pack;
  const alone: Pack = {
    ...rest,
    ...(pack.facts && { facts: { ...pack.facts, outputs: [] } }),
    evidenceRequirements: pack.evidenceRequirements.map((each) => ({ ...each, required: false })),
    rules: pack.rules.slice(0, 1).map((rule) => ({ ...rule, when, onUnknown: "escalate" })),
    exceptions: [],
  };
  const replay = new Replay(alone);
  const steps = 20 + sitesOf(alone).length + pack.evidenceRequirements.length;
  return (witness) => {
    budget.spend(steps);
    const { kind, reasons } = replay.decide(witness).disposition;
    return kind === "outcome" ? "true" : reasons.includes("unknown") ? "unknown" : "false";
  };
}

/** Most variants change one clause, and that clause alone rules out most inputs far faster than the whole pack would. */
export class VariantFilter {
  private readonly pack: Pack;
  private readonly budget: Budget;
  private readonly originals = new Map<Condition, (witness: Witness) => Truth>();

  constructor(pack: Pack, budget: Budget) {
    this.pack = pack;
    this.budget = budget;
  }

  /** The test is false only for an input on which the variant and the pack agree. */
  mayDiffer(variant: Pack): (witness: Witness) => boolean {
    const { pack } = this;
    const before = clausesOf(pack);
    const after = clausesOf(variant);
    const index = before.findIndex((clause, at) => clause !== after[at]);
    const old = before[index];
    const next = after[index];
    const isOnlyChange =
      before.findLastIndex((clause, at) => clause !== after[at]) === index &&
      pack.facts === variant.facts &&
      pack.applicability === variant.applicability &&
      pack.fallbackOutcome === variant.fallbackOutcome;
    if (!old || !next || !isOnlyChange) return () => true;
    return this.mayDifferIn(old, next);
  }

  /** For a variant in which one clause becomes another. */
  mayDifferIn(old: Rule | Exception, next: Rule | Exception): (witness: Witness) => boolean {
    const was = this.original(old.when);
    if (old.when === next.when) return (witness) => was(witness) !== "false";
    const is = truthOf(this.pack, next.when, this.budget);
    return (witness) => was(witness) !== is(witness);
  }

  private original(when: Condition): (witness: Witness) => Truth {
    const known = this.originals.get(when);
    if (known) return known;
    const evaluate = truthOf(this.pack, when, this.budget);
    const truths = new Map<Witness, Truth>();
    const remembered = (witness: Witness): Truth => {
      const truth = truths.get(witness) ?? evaluate(witness);
      truths.set(witness, truth);
      return truth;
    };
    // Variants come clause by clause, so one is all that need be kept.
    this.originals.clear();
    this.originals.set(when, remembered);
    return remembered;
  }
}
