import type { Input } from "../../audit/decision-record.ts";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { admitInputs, type Offered } from "../../core/evaluate/admit.ts";
import { classify } from "../../core/evaluate/errors.ts";
import type { Evaluator } from "../../core/evaluate/evaluator.ts";
import type { Json } from "../../core/json/value.ts";
import type { Citation } from "../../core/matrix/citations.ts";
import { CLAIM } from "../envelope.ts";
import type { Context } from "../operation.ts";
import type { ChosenPack } from "../packs/chosen-pack.ts";
import { decisionMembers, type EvaluationReport } from "../packs/evaluation-report.ts";
import { beginDeciding } from "./deciding.ts";
import type { ReviewMembers } from "./review.ts";

export interface DeciderOptions {
  readonly rehearsal: boolean;
  readonly supportedExtensions: readonly string[];
  readonly cites?: readonly Citation[] | undefined;
}

/** A decision that has been made but not yet given. */
export interface Decided {
  readonly report: EvaluationReport & ReviewMembers;
  /** If there is one, it must pass through `store` before the report goes anywhere. */
  readonly record: string | undefined;
}

/** One pack, checked against the lock, for one case or a batch of them. */
export interface Decider {
  readonly evaluator: Evaluator;
  /** From the caller's documents, which the record keeps as they were spelled. */
  decide(facts: Offered, evidence?: Offered): Result<Decided>;
  /** From values that are already within the limits on a document. */
  decideValues(facts: Json, evidence?: Json): Result<Decided>;
  /** One append, synced. All appends share one run id. */
  store(records: readonly string[]): Result<void>;
}

function inputOf(value: Json, offered: Offered | undefined): Input {
  return offered?.ok ? { source: offered.value } : { value };
}

export async function openDecider(
  context: Context<"audit">,
  { project, entry, loaded: read }: ChosenPack,
  { rehearsal, supportedExtensions, cites = [] }: DeciderOptions,
): Promise<Result<Decider>> {
  if (!read.ok) return classify(read, "pack-not-conformant", undefined);
  const loaded = read.value;
  const subject = { kind: "pack", entry, source: loaded.source } as const;
  const deciding = await beginDeciding(context, { project, subject, rehearsal, cites });
  if (!deciding.ok) return deciding;
  if (!loaded.evaluator.ok) return loaded.evaluator;
  const evaluator = loaded.evaluator.value;
  const { members, admit, recorder } = deciding.value;
  const { packId, packVersion, specVersion } = loaded;

  function decideOn(facts: Json, evidence?: Json, offeredFacts?: Offered, offeredEvidence?: Offered): Result<Decided> {
    const observed = evaluator.observe(facts, evidence, supportedExtensions);
    if (!observed.ok) return observed;
    // Core §8.4 fixes which error an input gets, so the project's own rule comes after those.
    const unfit = admit(evaluator.pack, facts);
    if (unfit) return unfit;
    const report: Decided["report"] = {
      status: "evaluated",
      experimental: true,
      rehearsal: rehearsal || undefined,
      ...members,
      conformanceClaimReference: CLAIM,
      specVersion,
      evaluatorSpecVersion: specVersion,
      packId,
      packVersion,
      ...decisionMembers(observed.value, facts),
      artifact: { specVersion },
    };
    const record = recorder?.packRecord({
      loaded,
      facts: inputOf(facts, offeredFacts),
      evidence: evidence === undefined ? undefined : inputOf(evidence, offeredEvidence),
      observation: observed.value,
    });
    return ok({ report, record });
  }

  return ok({
    evaluator,
    decide(facts, evidence) {
      const inputs = admitInputs(evaluator.pack, facts, evidence);
      return inputs.ok ? decideOn(inputs.value.facts, inputs.value.evidence, facts, evidence) : inputs;
    },
    decideValues: (facts, evidence) => decideOn(facts, evidence),
    store: (records) => recorder?.append(records) ?? ok(undefined),
  });
}
