import { EXIT, type Failure, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import type { Offered } from "../core/evaluate/admit.ts";
import { DOCUMENT_BYTES, MIB } from "../core/json/limits.ts";
import { readSavedJson } from "../core/json/read.ts";
import { readShape } from "../core/json/shape.ts";
import { type Citation, Citations } from "../core/matrix/citations.ts";
import { isOversized } from "../host/read-file.ts";
import { type ChosenPack, choosePack, type PackChoice } from "./choose.ts";
import { type DeciderOptions, openPackDecider } from "./decide.ts";
import { type EvaluationReport, evaluationReport } from "./decision-report.ts";
import { type DocumentRef, documentsFault, isStdin, readDocument } from "./documents.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

const CITATIONS_BYTES = MIB;
const CODE = "INVOCATION-CITES";

/** Only their shape is checked: nothing here can tell whether a receipt exists or its signature holds. */
export function readCitations(workspace: Workspace, reference: DocumentRef | undefined): Result<readonly Citation[]> {
  if (reference === undefined) return ok([]);
  if (isStdin(reference)) return refuse("INVOCATION-STDIN", EXIT.malformed, "citations cannot come from stdin");
  const source = readDocument(workspace, reference, CITATIONS_BYTES);
  if (!source.ok) return source;
  const parsed = readSavedJson(source.value);
  if (!parsed.ok) return recode(parsed, CODE, EXIT.malformed);
  return readShape(Citations, parsed.value, { source: source.value, code: CODE, exit: EXIT.malformed });
}

export interface EvaluateOptions extends PackChoice, Omit<DeciderOptions, "cites"> {
  readonly facts: DocumentRef;
  readonly evidence: DocumentRef | undefined;
  readonly cites: DocumentRef | undefined;
}

/** `inspect` sees the documents once they are read, and may stop the call before anything is decided. */
export async function evaluateCase(
  input: EvaluateOptions,
  workspace: Workspace<"audit">,
  inspect?: (chosen: ChosenPack, facts: Offered, evidence: Offered | undefined) => Failure | undefined,
): Promise<Result<Answer<EvaluationReport>>> {
  const fault = documentsFault([input.pack, input.facts, input.evidence]);
  if (fault) return fault;
  if (isStdin(input.evidence)) return refuse("INVOCATION-STDIN", EXIT.malformed, "the evidence cannot come from stdin");
  const cites = readCitations(workspace, input.cites);
  if (!cites.ok) return cites;
  const chosen = await choosePack(input, workspace);
  if (!chosen.ok) return chosen;
  const facts = readDocument(workspace, input.facts, DOCUMENT_BYTES);
  if (!facts.ok && !isOversized(facts)) return facts;
  const evidence = input.evidence && readDocument(workspace, input.evidence, DOCUMENT_BYTES);
  if (evidence && !evidence.ok && !isOversized(evidence)) return evidence;
  const objection = inspect?.(chosen.value, facts, evidence);
  if (objection) return objection;

  const decider = await openPackDecider(workspace, chosen.value, { ...input, cites: cites.value });
  if (!decider.ok) return decider;
  const decided = decider.value.decide({ offeredFacts: facts, offeredEvidence: evidence });
  if (!decided.ok) return decided;
  const report = evaluationReport(decider.value, decided.value);
  const stored = decider.value.store(decided.value.records);
  return stored.ok ? answer(report) : stored;
}
