import { type Decision, decisionKey } from "../evaluate/disposition.ts";
import { compile, type Evaluator } from "../evaluate/evaluator.ts";
import type { Pack } from "../pack/pack.ts";
import { Unproven } from "./logic/budget.ts";
import type { Witness } from "./space/witness.ts";

/** Runs witnesses through the real evaluator. One that does not do as predicted ends the proof. */
export class Replay {
  readonly evaluator: Evaluator;
  private readonly declared: ReadonlySet<string>;

  constructor(pack: Pack) {
    this.evaluator = compile(pack);
    this.declared = new Set(pack.evidenceRequirements.map(({ id }) => id));
  }

  /** The pack sees only the evidence that it declares, and has the extensions that it requires. */
  decide({ facts, evidence }: Witness): Decision {
    const own = Object.keys(evidence).every((id) => this.declared.has(id))
      ? evidence
      : Object.fromEntries(Object.entries(evidence).filter(([id]) => this.declared.has(id)));
    const answer = this.evaluator.decide(facts, own, this.evaluator.pack.requiredExtensions);
    if (!answer.ok) throw new Unproven(`the evaluator refused a witness: ${answer.refusal.message}`);
    return answer.value;
  }

  confirm(witness: Witness, isExpected: (decision: Decision) => boolean): Witness {
    if (isExpected(this.decide(witness))) return witness;
    throw new Unproven("the evaluator did not confirm a witness, which is a fault in jpack");
  }

  confirmEnding(witness: Witness, expected: Decision): Witness {
    return this.confirm(witness, (decision) => decisionKey(decision) === decisionKey(expected));
  }
}
