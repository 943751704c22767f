import type { Advice, Location } from "../core/diagnostic/diagnostic.ts";
import type { Result } from "../core/diagnostic/result.ts";
import { uncomparableFacts } from "../core/evaluate/comparable.ts";
import type { Explanation } from "../core/evaluate/explain.ts";
import type { Observation } from "../core/evaluate/observation.ts";
import type { Json } from "../core/json/value.ts";
import type * as api from "./api.ts";

// Members are copied by name, so that what the inner types gain is not promised by accident.

export function publicLocation({ file, line, column }: Location): api.Location {
  return { file, line, column };
}

function publicProblem({ code, message, hint, location }: Advice & Pick<api.Problem, "code" | "message">): api.Problem {
  return { code, message, ...(hint && { hint }), ...(location && { location: publicLocation(location) }) };
}

export function published<T>(result: Result<T>): api.Result<T> {
  if (result.ok) return result;
  const { evaluationError, causes } = result.refusal;
  const refusal = {
    ...publicProblem(result.refusal),
    ...(evaluationError && { errorClass: evaluationError.class }),
    ...(causes && { diagnostics: causes.map(publicProblem) }),
  };
  return { ok: false, refusal };
}

export function publicExplanation({ causes, nearest, leftOut, formulas, needs }: Explanation): api.Explanation {
  return {
    causes,
    ...(nearest && { nearest, leftOut: leftOut ?? 0 }),
    ...(formulas && { formulas }),
    ...(needs && { needs }),
  };
}

export function explained(
  { pack, decision, computation }: Observation,
  facts: Json,
  why: Explanation,
): api.ExplainedDecision {
  const warnings = uncomparableFacts(pack, facts).map(({ path, message, hint }) => ({
    path,
    message,
    ...(hint && { hint }),
  }));
  const values = computation?.values() as api.Values | undefined;
  return { ...(decision as api.Decision), ...(values && { values }), explanation: publicExplanation(why), warnings };
}
