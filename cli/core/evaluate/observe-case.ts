import { EXIT, type Failure, type Result, refuse } from "../diagnostic/result.ts";
import { count } from "../diagnostic/text.ts";
import type { Inputs } from "./admit.ts";
import { uncomparableFacts } from "./comparable.ts";
import type { Evaluator } from "./evaluator.ts";
import type { Observation } from "./observation.ts";

/** What the caller and its project add to Core. They hold for rehearsals too. */
export interface CaseRules {
  readonly supportedExtensions?: readonly string[] | undefined;
  readonly requireComparableFacts?: boolean | undefined;
}

function comparableFault({ pack }: Evaluator, { facts }: Inputs): Failure | undefined {
  const [first, ...others] = uncomparableFacts(pack, facts, "some");
  if (first === undefined) return undefined;
  const more = others.length > 0 ? `, and ${count(others.length, "more fact")} cannot be compared` : "";
  const message = `the project sets requireComparableFacts: ${first.message}${more}`;
  return refuse("FACTS-COMPARABLE-REQUIRED", EXIT.failed, message, { hint: first.hint });
}

/** Core §8.4 fixes which error an input gets, so the project's own rule comes after those. */
export function observeCase(evaluator: Evaluator, inputs: Inputs, rules: CaseRules): Result<Observation> {
  const observed = evaluator.observe(inputs.facts, inputs.evidence, rules.supportedExtensions);
  if (!observed.ok || !rules.requireComparableFacts) return observed;
  return comparableFault(evaluator, inputs) ?? observed;
}
