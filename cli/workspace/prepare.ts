import { ok, type Result } from "../core/diagnostic/result.ts";
import { classify } from "../core/evaluate/errors.ts";
import { DOCUMENT_BYTES } from "../core/json/limits.ts";
import type { Json } from "../core/json/value.ts";
import { isOversized } from "../host/read-file.ts";
import { choosePack } from "./choose.ts";
import { rehearsePack } from "./decide.ts";
import { documentsFault, readDocument } from "./documents.ts";
import type { EvaluateOptions } from "./evaluate.ts";
import type { Workspace } from "./workspace.ts";

/** The facts as the pack's rules read them. For a pack without `jpack.facts` they are the caller's own. */
export async function prepareFacts(input: EvaluateOptions, workspace: Workspace): Promise<Result<Json>> {
  const chosen = documentsFault([input.pack, input.facts, input.evidence]) ?? (await choosePack(input, workspace));
  if (!chosen.ok) return chosen;
  const offeredFacts = readDocument(workspace, input.facts, DOCUMENT_BYTES);
  if (!offeredFacts.ok && !isOversized(offeredFacts)) return offeredFacts;
  const offeredEvidence = input.evidence && readDocument(workspace, input.evidence, DOCUMENT_BYTES);
  if (offeredEvidence && !offeredEvidence.ok && !isOversized(offeredEvidence)) return offeredEvidence;
  const { project, loaded } = chosen.value;
  if (!loaded.ok) return classify(loaded, "pack-not-conformant", undefined);
  const decider = rehearsePack(project, loaded.value, input.supportedExtensions);
  const decided = decider.ok ? decider.value.decide({ offeredFacts, offeredEvidence }) : decider;
  return decided.ok ? ok(decided.value.observation.computation?.prepared() ?? decided.value.facts) : decided;
}
