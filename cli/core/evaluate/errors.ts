import type { ErrorClass, Failure } from "../diagnostic/result.ts";
import { evaluatorVersionFor } from "../pack/versions.ts";

/** Marks a failure as an evaluation error (Core §8.4) for a pack that declares `specVersion`. */
export function classify({ refusal }: Failure, errorClass: ErrorClass, specVersion: string | undefined): Failure {
  const phase = errorClass === "resource-exhaustion" ? "evaluation" : "preflight";
  const evaluatorSpecVersion = evaluatorVersionFor([specVersion]);
  return { ok: false, refusal: { ...refusal, evaluationError: { class: errorClass, phase, evaluatorSpecVersion } } };
}
