import { BINDING_BYTES, Binding } from "../audit/binding.ts";
import { EXIT, type Failure, ok, type Result, recode, refuse } from "../core/diagnostic/result.ts";
import type { Offered } from "../core/evaluate/admit.ts";
import { classify } from "../core/evaluate/errors.ts";
import { MIB } from "../core/json/limits.ts";
import { readSavedJson } from "../core/json/read.ts";
import { readShape } from "../core/json/shape.ts";
import type { Json } from "../core/json/value.ts";
import { type Citation, Citations } from "../core/matrix/citations.ts";
import { isOversized } from "../host/read-file.ts";
import { type ChosenPack, choosePack, type PackChoice } from "./choose.ts";
import {
  type CaseOptions,
  type Decider,
  type DeciderOptions,
  type Documents,
  openPackDecider,
  rehearsePack,
} from "./decide.ts";
import { type EvaluationReport, evaluationReport } from "./decision-report.ts";
import { type DocumentRef, documentsFault, isStdin, offerDocument, readDocument } from "./documents.ts";
import type { Recorded } from "./recorder.ts";
import { type Answer, answer, type Report, type Workspace } from "./workspace.ts";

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

function readBinding(workspace: Workspace, reference: DocumentRef | undefined): Result<Binding | undefined> {
  if (reference === undefined) return ok(undefined);
  if (isStdin(reference)) return refuse("INVOCATION-STDIN", EXIT.malformed, "the binding cannot come from stdin");
  const source = readDocument(workspace, reference, BINDING_BYTES);
  if (!source.ok) return isOversized(source) ? recode(source, "INVOCATION-BINDING", EXIT.malformed) : source;
  const parsed = readSavedJson(source.value);
  if (!parsed.ok) return recode(parsed, "INVOCATION-BINDING", EXIT.malformed);
  return readShape(Binding, parsed.value, { source: source.value, code: "INVOCATION-BINDING", exit: EXIT.malformed });
}

/** The answer to one call, once its records are stored. */
export function recordedAnswer<R extends Report>(
  report: R,
  decider: Decider,
  records: readonly string[],
  { ref }: CaseOptions,
): Result<Answer<R & Recorded>> {
  const stored = decider.store(records);
  if (!stored.ok) return stored;
  const warnings = stored.value.diagnostics?.map(({ message }) => message) ?? [];
  if (ref && !decider.isRecorded && !decider.isRehearsal)
    warnings.push("the ref is kept nowhere: there is no audit trail");
  return answer({ ...report, ...stored.value }, EXIT.ok, { warnings });
}

export interface EvaluateOptions extends PackChoice, CaseOptions, Omit<DeciderOptions, "cites" | "binding"> {
  readonly binding: DocumentRef | undefined;
  readonly facts: DocumentRef;
  readonly evidence: DocumentRef | undefined;
  readonly cites: DocumentRef | undefined;
}

function readCase({ facts, evidence }: EvaluateOptions, workspace: Workspace): Result<Documents> {
  const offeredFacts = offerDocument(workspace, facts);
  if (!offeredFacts.ok) return offeredFacts;
  const offeredEvidence = evidence ? offerDocument(workspace, evidence) : ok(undefined);
  if (!offeredEvidence.ok) return offeredEvidence;
  return ok({ offeredFacts: offeredFacts.value, offeredEvidence: offeredEvidence.value });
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
  const binding = readBinding(workspace, input.binding);
  if (!binding.ok) return binding;
  const chosen = await choosePack(input, workspace);
  if (!chosen.ok) return chosen;
  const documents = readCase(input, workspace);
  if (!documents.ok) return documents;
  const objection = inspect?.(chosen.value, documents.value.offeredFacts, documents.value.offeredEvidence);
  if (objection) return objection;

  const decider = await openPackDecider(workspace, chosen.value, {
    ...input,
    cites: cites.value,
    binding: binding.value,
  });
  if (!decider.ok) return decider;
  const decided = decider.value.decide(documents.value, input);
  if (!decided.ok) return decided;
  const report = evaluationReport(decider.value, decided.value);
  return recordedAnswer(report, decider.value, decided.value.records, input);
}

/** The facts as the pack's rules read them. For a pack without `jpack.facts` they are the caller's own. */
export async function prepareFacts(input: EvaluateOptions, workspace: Workspace): Promise<Result<Json>> {
  const chosen = documentsFault([input.pack, input.facts, input.evidence]) ?? (await choosePack(input, workspace));
  if (!chosen.ok) return chosen;
  const documents = readCase(input, workspace);
  if (!documents.ok) return documents;
  const { project, loaded } = chosen.value;
  if (!loaded.ok) return classify(loaded, "pack-not-conformant", undefined);
  const decider = rehearsePack(project, loaded.value, input.supportedExtensions);
  const decided = decider.ok ? decider.value.decide(documents.value) : decider;
  return decided.ok ? ok(decided.value.observation.computation?.prepared() ?? decided.value.facts) : decided;
}
