import { sorted } from "../json/order.ts";
import { isArray, isObject, type Json, member, textMember } from "../json/value.ts";
import { suppliedFacts } from "./fact-uses.ts";
import type { Pack } from "./pack.ts";

/** The `path` of every object that has an `op`, anywhere in a pack that may be invalid; or its declared inputs. */
export function consultedFactPaths(document: Json | undefined, pack?: Pack): string[] {
  if (pack?.facts) return sorted(suppliedFacts(pack).keys());
  const paths = new Set<string>();
  const visit = (value: Json | undefined): void => {
    const path = member(value, "path");
    if (typeof path === "string" && member(value, "op") !== undefined) paths.add(path);
    if (isObject(value) || isArray(value)) Object.values(value).forEach(visit);
  };
  visit(document);
  return sorted(paths);
}

/** Read from the document, so that a pack with an unrelated fault still gives its ids. */
export function declaredEvidence(document: Json | undefined): string[] {
  const requirements = member(document, "evidenceRequirements");
  return isArray(requirements) ? requirements.flatMap((requirement) => textMember(requirement, "id") || []) : [];
}
