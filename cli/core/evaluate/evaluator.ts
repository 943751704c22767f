import { EXIT, type Failure, ok, type Result, refuse } from "../diagnostic/result.ts";
import { count, quote } from "../diagnostic/text.ts";
import type { Json } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import type { Decision } from "./disposition.ts";
import { classify } from "./errors.ts";
import { EvidenceStates, evidenceFault } from "./evidence.ts";
import { leafCompiler } from "./leaves.ts";
import { type Observation, recorder } from "./observation.ts";
import { Resolver } from "./resolve.ts";
import { Slots } from "./slots.ts";

/** One unit for each condition in the pack, and one for each character of a fact that must be read whole. */
const WORK_LIMIT = 20_971_520;

/** A pack, compiled once. Leaving `evidence` out means that no evidence document was supplied. */
export interface Evaluator {
  readonly pack: Pack;
  /** For a reader that sets the variables itself, straight from bytes. */
  readonly parts: { readonly slots: Slots; readonly evidence: EvidenceStates; readonly resolver: Resolver };
  /** Equal decisions from one evaluator are the same object. */
  decide(facts: Json, evidence?: Json, supportedExtensions?: readonly string[]): Result<Decision>;
  observe(facts: Json, evidence?: Json, supportedExtensions?: readonly string[]): Result<Observation>;
}

export function extensionFault(pack: Pack, supported: readonly string[] | undefined): Failure | undefined {
  const lacking = pack.requiredExtensions.find((name) => !supported?.includes(name));
  if (lacking === undefined) return undefined;
  const hint = "if the caller implements it, name it as a supported extension";
  const message = `the pack requires the extension ${quote(lacking)}`;
  const failure = refuse("CAPABILITY-REQUIRED-EXTENSION", EXIT.unsupported, message, { hint });
  return classify(failure, "unsupported-required-extension", pack.specVersion);
}

function exhausted(pack: Pack): Failure {
  const message = `comparing these facts takes more than ${count(WORK_LIMIT, "unit")} of work`;
  const hint = "the pack compares very large arrays or objects whole; compare their members instead";
  const failure = refuse("RESOURCE-EVALUATION-WORK-LIMIT", EXIT.io, message, { hint });
  return classify(failure, "resource-exhaustion", pack.specVersion);
}

export function compile(pack: Pack): Evaluator {
  const slots = new Slots(pack);
  const states = new EvidenceStates(pack);
  const resolver = new Resolver(pack, leafCompiler(slots, states), states);
  const budget = WORK_LIMIT - resolver.circuit.size;
  const needsExtensions = pack.requiredExtensions.length > 0;

  // §8.2: every input is admitted before the first step, so no result can outrace an error.
  function admit(
    facts: Json,
    evidence: Json | undefined,
    supported: readonly string[] | undefined,
  ): Failure | undefined {
    if (!states.fill(evidence)) return evidenceFault(pack, evidence ?? null);
    const unsupported = needsExtensions ? extensionFault(pack, supported) : undefined;
    return unsupported ?? (slots.fill(facts, budget) ? undefined : exhausted(pack));
  }

  return {
    pack,
    parts: { slots, evidence: states, resolver },
    decide: (facts, evidence, supported) => admit(facts, evidence, supported) ?? resolver.resolve(),
    observe(facts, evidence, supported) {
      const failure = admit(facts, evidence, supported);
      if (failure) return failure;
      const observer = recorder(pack, slots);
      const decision = resolver.resolve(observer).value;
      return ok({ pack, decision, steps: observer.steps, unmetEvidence: observer.unmetEvidence });
    },
  };
}
