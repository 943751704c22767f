import type { Diagnostic, Location } from "../core/diagnostic/diagnostic.ts";
import type { Refusal } from "../core/diagnostic/result.ts";
import { refusalReport } from "./envelope.ts";

export interface Problem {
  readonly code: string;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly location?: Location | undefined;
}

export function problemsOf(refusal: Refusal): Problem[] {
  return (refusal.causes ?? [refusal]).map(({ code, message, hint, location }) => ({ code, message, hint, location }));
}

export function diagnosticsOf(refusal: Refusal): readonly Diagnostic[] {
  return refusal.causes ?? refusalReport(refusal).diagnostics;
}
