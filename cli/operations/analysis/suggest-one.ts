import { type Candidate, candidateOf } from "../../core/analysis/suggest/candidates.ts";
import { suggestInputs } from "../../core/analysis/suggest/suggest.ts";
import type { Diagnostic } from "../../core/diagnostic/diagnostic.ts";
import { didYouMean } from "../../core/diagnostic/nearest.ts";
import { describeProblem, EXIT, type Failure, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { isObject } from "../../core/json/value.ts";
import { loadDeclaredPack, loadMatrix } from "../../workspace/load.ts";
import type { PackEntry, Project } from "../../workspace/project.ts";
import { identityOf, type PackIdentity } from "../packs/identity.ts";
import { diagnosticsOf } from "../problems.ts";

export interface PackSuggestions extends PackIdentity {
  readonly status: "suggested" | "skipped";
  readonly unreadable?: true | undefined;
  readonly candidates: number;
  /** How many of the candidates, from the first, do something that no present row does. */
  readonly newCandidates?: number;
  readonly exact?: boolean;
  readonly detail?: string | undefined;
  readonly diagnostics?: readonly Diagnostic[];
}

export interface Suggested {
  readonly result: PackSuggestions;
  readonly candidates: readonly Candidate[];
}

function skipped(name: PackIdentity, { refusal }: Failure, unreadable: boolean): Suggested {
  const why = { detail: describeProblem(refusal), diagnostics: diagnosticsOf(refusal) };
  return {
    result: { ...name, status: "skipped", unreadable: unreadable || undefined, candidates: 0, ...why },
    candidates: [],
  };
}

export async function suggestFor(
  project: Project,
  entry: PackEntry,
  { base: baseId, hugs }: { readonly base: string | undefined; readonly hugs: boolean },
): Promise<Result<Suggested>> {
  const loaded = loadDeclaredPack(project, entry);
  const name = identityOf(entry, loaded);
  if (!loaded.ok) return ok(skipped(name, loaded, true));
  const { evaluator, document } = loaded.value;
  if (!evaluator.ok) return ok(skipped(name, evaluator, document === undefined));
  const matrices = await Promise.all(entry.matrices.map((path) => loadMatrix(project, path, loaded.value)));
  const unloaded = matrices.find((matrix) => !matrix.ok);
  if (unloaded && baseId !== undefined) return recode(unloaded, "SUGGEST-BASE-READ", EXIT.io);
  const rows = matrices.flatMap((matrix) => (matrix.ok ? matrix.value.rows : []));
  const row = rows.find(({ id }) => id === baseId);
  if (baseId !== undefined && !row) {
    const lack = entry.matrices.length === 0 ? "no matrix, and so no row" : "no row";
    const hint = didYouMean(
      baseId,
      rows.map(({ id }) => id),
    );
    return refuse(
      "INVOCATION-SUGGEST-BASE",
      EXIT.malformed,
      `the pack ${quote(entry.id)} has ${lack} ${quote(baseId)}`,
      { hint },
    );
  }
  const base = row && {
    facts: row.facts,
    evidence: isObject(row.evidenceAvailability) ? row.evidenceAvailability : {},
  };
  const { suggestions, exact, reason } = suggestInputs(evaluator.value.pack, { rows, base, hugs });
  const remarks = [
    reason && `some may be missing: ${reason}`,
    unloaded && `a matrix was left out: ${describeProblem(unloaded.refusal)}`,
  ];
  const result: PackSuggestions = {
    ...name,
    status: suggestions.length > 0 ? "suggested" : "skipped",
    candidates: suggestions.length,
    newCandidates: suggestions.filter(({ isNew }) => isNew).length,
    exact,
    detail: remarks.filter(Boolean).join("; ") || undefined,
  };
  return ok({ result, candidates: suggestions.map((suggestion) => candidateOf(entry.id, suggestion)) });
}
