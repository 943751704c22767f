import { ok, type Result } from "../../core/diagnostic/result.ts";
import { admitInputs, type Inputs } from "../../core/evaluate/admit.ts";
import { uncomparableFacts } from "../../core/evaluate/comparable.ts";
import { extensionFault } from "../../core/evaluate/evaluator.ts";
import { lineSkimmer } from "../../core/evaluate/skim-line.ts";
import { choosePack, type PackChoice } from "../choose.ts";
import { type Documents, openPackDecider, type PackDecider } from "../decide.ts";
import { evaluationReport } from "../decision-report.ts";
import type { Workspace } from "../workspace.ts";
import type { Given } from "./item.ts";
import type { BatchDecider, BatchTerms, Decided } from "./run.ts";

function ofPack(given: Given): Inputs | Documents {
  if ("facts" in given || "offeredFacts" in given) return given;
  throw new Error("an item of a pack's batch has inputs by node");
}

/** With the evaluator alone, where the decider allows that. */
function quickly({ evaluator }: PackDecider, { supportedExtensions }: BatchTerms): BatchDecider["decide"] {
  const { pack } = evaluator;
  return (item) => {
    const given = ofPack(item);
    const inputs = "facts" in given ? ok(given) : admitInputs(pack, given.offeredFacts, given.offeredEvidence);
    if (!inputs.ok) return { decision: inputs };
    const { facts, evidence } = inputs.value;
    const decision = evaluator.decide(facts, evidence, supportedExtensions);
    return decision.ok ? { decision, warnings: uncomparableFacts(pack, facts) } : { decision };
  };
}

/** With each item's trace, its record and the project's rules. */
function inFull(decider: PackDecider, { wantsReports }: BatchTerms): BatchDecider["decide"] {
  return (given, ref): Decided => {
    const decided = decider.decide(ofPack(given), { ref });
    if (!decided.ok) return { decision: decided };
    const { observation, facts, records } = decided.value;
    const report = wantsReports ? evaluationReport(decider, decided.value) : undefined;
    const warnings = report ? report.warnings : uncomparableFacts(observation.pack, facts);
    return { decision: ok(observation.decision), report, warnings, records };
  };
}

export async function openPackBatch(
  choice: PackChoice,
  terms: BatchTerms,
  workspace: Workspace<"audit">,
): Promise<Result<BatchDecider>> {
  const { gate, rehearsal, supportedExtensions } = terms;
  const chosen = await choosePack(choice, workspace);
  if (!chosen.ok) return chosen;
  const objection = gate?.admitPack(chosen.value, choice);
  if (objection) return objection;
  const opened = await openPackDecider(workspace, chosen.value, { rehearsal, supportedExtensions });
  if (!opened.ok) return opened;
  const decider = opened.value;
  const { pack } = decider.evaluator;
  const isQuick = decider.allowsFastPath && !terms.wantsReports;
  return (
    extensionFault(pack, supportedExtensions) ??
    ok({
      decider,
      result: pack,
      subjects: [pack],
      takesInputs: false,
      givenBy: ([inputs]) => inputs ?? { facts: {}, evidence: undefined },
      skimmer: isQuick ? lineSkimmer(decider.evaluator) : undefined,
      keepsSpelling: decider.isRecorded,
      decide: (isQuick ? quickly : inFull)(decider, terms),
    })
  );
}
