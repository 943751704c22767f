import { EXIT, type Failure, ok, type Result, refuse } from "../diagnostic/result.ts";
import { count, quote } from "../diagnostic/text.ts";
import type { Computation, FactsExtension } from "../formula/extension.ts";
import type { Json } from "../json/value.ts";
import { FACTS_EXTENSION, type Pack } from "../pack/pack.ts";
import { comparisonsOf } from "../pack/sites.ts";
import { type Decision, withOutputs } from "./disposition.ts";
import { classify } from "./errors.ts";
import { EvidenceStates, evidenceFault } from "./evidence.ts";
import { leafCompiler } from "./leaves.ts";
import { type Observation, placesIn, StepRecorder } from "./observation.ts";
import { Resolver } from "./resolve.ts";
import { Slots } from "./slots.ts";

/** One unit for each condition in the pack, and one for each character of a fact that must be read whole. */
const WORK_LIMIT = 20_971_520;

export interface EvaluatorParts {
  readonly slots: Slots;
  readonly evidence: EvidenceStates;
  readonly resolver: Resolver;
}

/** A pack, compiled once. Leaving `evidence` out means that no evidence document was supplied. */
export interface Evaluator {
  readonly pack: Pack;
  /** For a reader that sets the variables itself, straight from the facts. A pack with `jpack.facts` has none. */
  readonly parts: EvaluatorParts | undefined;
  /** Equal decisions from one evaluator are the same object, unless they have outputs. */
  decide(facts: Json, evidence?: Json, supportedExtensions?: readonly string[]): Result<Decision>;
  observe(facts: Json, evidence?: Json, supportedExtensions?: readonly string[]): Result<Observation>;
}

export function extensionFault(pack: Pack, supported: readonly string[] | undefined): Failure | undefined {
  const lacking = pack.requiredExtensions.find((name) =>
    name === FACTS_EXTENSION ? pack.facts === undefined : !supported?.includes(name),
  );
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

function onRawFacts(pack: Pack, parts: EvaluatorParts): Evaluator {
  const { slots, evidence: states, resolver } = parts;
  const places = placesIn(pack);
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
    parts,
    decide: (facts, evidence, supported) => admit(facts, evidence, supported) ?? resolver.resolve(),
    observe(facts, evidence, supported) {
      const failure = admit(facts, evidence, supported);
      if (failure) return failure;
      const observer = new StepRecorder(places, resolver.circuit);
      const decision = resolver.resolve(observer).value;
      return ok({
        pack,
        decision,
        steps: observer.steps,
        unmetEvidence: observer.unmetEvidence,
        hasFittingTypes: slots.haveFittingTypes(),
      });
    },
  };
}

/** The rules never see the caller's facts: each slot is filled from the inputs and formulas. */
function onPreparedFacts(pack: Pack, extension: FactsExtension, parts: EvaluatorParts): Evaluator {
  const { slots, evidence: states, resolver } = parts;
  const places = placesIn(pack);
  const pointers = [...new Set(comparisonsOf(pack).map(({ path }) => path))];
  const readSlots = pointers.map((pointer) => slots.at(pointer));
  const program = extension.language.compile(extension, pointers);

  function admit(
    facts: Json,
    evidence: Json | undefined,
    supported: readonly string[] | undefined,
  ): Result<Computation> {
    const computed = program(facts, evidence);
    // §8.4: the facts, the evidence and the extensions are refused in that order, and all before a limit.
    if (!computed.ok && computed.refusal.exit === EXIT.malformed) {
      return classify(computed, "malformed-input", pack.specVersion);
    }
    const fault = states.fill(evidence) ? extensionFault(pack, supported) : evidenceFault(pack, evidence ?? null);
    if (fault) return fault;
    if (!computed.ok) return classify(computed, "resource-exhaustion", pack.specVersion);
    for (let index = 0; index < readSlots.length; index++) readSlots[index]?.store(computed.value.read(index));
    return computed;
  }

  function answer(decision: Decision, computation: Computation): Decision {
    if (decision.disposition.kind !== "outcome" || extension.outputs.length === 0) return decision;
    const outputs = computation.outputs();
    return outputs ? withOutputs(decision, outputs) : resolver.unknown().value;
  }

  return {
    pack,
    parts: undefined,
    decide(facts, evidence, supported) {
      const computed = admit(facts, evidence, supported);
      return computed.ok ? ok(answer(resolver.resolve().value, computed.value)) : computed;
    },
    observe(facts, evidence, supported) {
      const computed = admit(facts, evidence, supported);
      if (!computed.ok) return computed;
      const computation = computed.value;
      const observer = new StepRecorder(places, resolver.circuit);
      const core = resolver.resolve(observer).value;
      const decision = answer(core, computation);
      const unknownOutputs = decision.disposition === core.disposition ? [] : computation.unknownOutputs();
      const { steps, unmetEvidence } = observer;
      return ok({
        pack,
        decision,
        steps,
        unmetEvidence,
        hasFittingTypes: slots.haveFittingTypes(),
        computation,
        unknownOutputs,
      });
    },
  };
}

export function compile(pack: Pack): Evaluator {
  const slots = new Slots(pack);
  const evidence = new EvidenceStates(pack);
  const parts = { slots, evidence, resolver: new Resolver(pack, leafCompiler(slots, evidence), evidence) };
  return pack.facts ? onPreparedFacts(pack, pack.facts, parts) : onRawFacts(pack, parts);
}
