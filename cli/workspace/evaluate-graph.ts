import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { admitDocument, type Offered } from "../core/evaluate/admit.ts";
import { type GraphInputs, INPUTS_BYTES, readInputs } from "../core/graph/inputs.ts";
import { sharedInputs } from "../core/graph/shared-inputs.ts";
import { type Locator, locator } from "../core/json/locate.ts";
import { sourceFromText } from "../core/json/source.ts";
import { type ChosenGraph, chooseGraph, type GraphChoice } from "./choose.ts";
import {
  type CaseOptions,
  type Documents,
  type GraphDecider,
  type InputsDocument,
  openGraphDecider,
} from "./decide.ts";
import { type GraphEvaluationReport, graphEvaluationReport } from "./decision-report.ts";
import { type DocumentRef, documentsFault, isStdin, offerDocument, readDocument } from "./documents.ts";
import { readCitations, recordedAnswer } from "./evaluate.ts";
import { withSizeCode } from "./load.ts";
import type { Answer, Workspace } from "./workspace.ts";

/** Shared facts and evidence meet the errors that they would meet in a pack. */
export function admitGraphInputs({ plan, load }: GraphDecider, given: Documents | InputsDocument): Result<GraphInputs> {
  if ("offeredInputs" in given) {
    const source = withSizeCode(given.offeredInputs, "RESOURCE-GRAPH-INPUTS-BYTE-LIMIT");
    return source.ok ? readInputs(plan.graph, source.value) : source;
  }
  const { offeredFacts, offeredEvidence } = given;
  const loaded = load(plan.graph.nodes.get(plan.graph.result)?.pack ?? "");
  const evaluator = loaded.ok ? loaded.value.evaluator : loaded;
  if (!evaluator.ok) return evaluator;
  const facts = admitDocument(evaluator.value.pack, offeredFacts, "facts");
  if (!facts.ok) return facts;
  const evidence = offeredEvidence && admitDocument(evaluator.value.pack, offeredEvidence, "evidence");
  if (evidence && !evidence.ok) return evidence;
  const locate: Locator = (pointer, part) => {
    const offered = pointer.startsWith("/evidence") ? offeredEvidence : offeredFacts;
    return locator(offered?.ok ? offered.value : plan.graph.source)(pointer.replace(/^\/[a-z]+/, ""), part);
  };
  return sharedInputs(plan, load, facts.value, evidence?.value, locate);
}

export interface EvaluateGraphOptions extends GraphChoice, CaseOptions {
  /** By node, in place of `facts` and `evidence`. */
  readonly inputs: DocumentRef | undefined;
  readonly facts: DocumentRef | undefined;
  readonly evidence: DocumentRef | undefined;
  readonly cites: DocumentRef | undefined;
  readonly rehearsal: boolean;
  readonly supportedExtensions: readonly string[];
}

export type GraphDocuments = Readonly<Partial<Record<"inputs" | "facts" | "evidence", Offered>>>;

function readCase({ inputs, facts, evidence }: EvaluateGraphOptions, workspace: Workspace): Result<GraphDocuments> {
  if (inputs) {
    const source = withSizeCode(readDocument(workspace, inputs, INPUTS_BYTES), "RESOURCE-GRAPH-INPUTS-BYTE-LIMIT");
    return source.ok ? ok({ inputs: source }) : source;
  }
  if (isStdin(evidence)) return refuse("INVOCATION-STDIN", EXIT.malformed, "the evidence cannot come from stdin");
  const offeredFacts = facts && offerDocument(workspace, facts);
  if (offeredFacts?.ok === false) return offeredFacts;
  const offeredEvidence = evidence && offerDocument(workspace, evidence);
  if (offeredEvidence?.ok === false) return offeredEvidence;
  return ok({ facts: offeredFacts?.value, evidence: offeredEvidence?.value });
}

/** `inspect` sees the documents once they are read, and may stop the call before anything is decided. */
export async function evaluateGraph(
  input: EvaluateGraphOptions,
  workspace: Workspace<"audit">,
  inspect?: (chosen: ChosenGraph, decider: GraphDecider, documents: GraphDocuments) => Failure | undefined,
): Promise<Result<Answer<GraphEvaluationReport>>> {
  const fault = documentsFault([input.graph, input.inputs, input.facts, input.evidence]);
  if (fault) return fault;
  const cites = readCitations(workspace, input.cites);
  if (!cites.ok) return cites;
  const chosen = chooseGraph(input, workspace);
  if (!chosen.ok) return chosen;
  const documents = readCase(input, workspace);
  if (!documents.ok) return documents;

  const decider = await openGraphDecider(workspace, chosen.value, { ...input, cites: cites.value });
  if (!decider.ok) return decider;
  const objection = inspect?.(chosen.value, decider.value, documents.value);
  if (objection) return objection;
  const { inputs: byNode, facts, evidence } = documents.value;
  const nothing = ok(sourceFromText("inputs", "{}"));
  const given =
    facts || evidence
      ? { offeredFacts: facts ?? nothing, offeredEvidence: evidence }
      : { offeredInputs: byNode ?? nothing };
  const inputs = admitGraphInputs(decider.value, given);
  if (!inputs.ok) return inputs;
  const run = decider.value.decide(inputs.value, input);
  if (!run.ok) return run;
  const report = graphEvaluationReport(chosen.value, decider.value, run.value);
  return recordedAnswer(report, decider.value, run.value.records, input);
}
