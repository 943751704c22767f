import { describeProblem, type Result } from "../../core/diagnostic/result.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";

/** Why a pack file cannot be read as a JSON object, if it cannot. */
export function whyUnreadable(loaded: Result<LoadedPack>): string | undefined {
  if (!loaded.ok) return describeProblem(loaded.refusal);
  const { document, evaluator } = loaded.value;
  return document || evaluator.ok ? undefined : describeProblem(evaluator.refusal);
}
