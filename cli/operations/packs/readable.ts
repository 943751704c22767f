import { describeProblem, type Result } from "../../diagnostic/result.ts";
import type { LoadedPack } from "../../evaluate/admit.ts";
import { sorted } from "../../json/order.ts";
import { isArray, isObject, type Json, member, textMember } from "../../json/value.ts";

/** Why a pack file cannot be read as a JSON object, if it cannot. */
export function whyUnreadable(loaded: Result<LoadedPack>): string | undefined {
  if (!loaded.ok) return describeProblem(loaded.refusal);
  const { document, evaluator } = loaded.value;
  return document || evaluator.ok ? undefined : describeProblem(evaluator.refusal);
}

/** The `path` of every object that has an `op`, anywhere in a pack that may be invalid. */
export function consultedFactPaths(document: Json | undefined): string[] {
  const paths = new Set<string>();
  const visit = (value: Json | undefined): void => {
    const path = member(value, "path");
    if (typeof path === "string" && member(value, "op") !== undefined) paths.add(path);
    if (isObject(value) || isArray(value)) Object.values(value).forEach(visit);
  };
  visit(document);
  return sorted(paths);
}

export function declaredEvidence(document: Json | undefined): string[] {
  const requirements = member(document, "evidenceRequirements");
  return isArray(requirements) ? requirements.flatMap((requirement) => textMember(requirement, "id") || []) : [];
}
