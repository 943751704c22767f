import manifest from "../../package.json" with { type: "json" };
import { type Diagnostic, diagnostic } from "../core/diagnostic/diagnostic.ts";
import { type EvaluationError, EXIT, type Refusal } from "../core/diagnostic/result.ts";
import type { Project } from "../workspace/project.ts";
import type { Report } from "./operation.ts";

export const TOOL = { name: "jpack", version: manifest.version } as const;

/** The values of the payload members `kind` and `conformanceClaimReference`. */
export const KIND = "non-normative-runtime-convention";
export const CLAIM = "CONFORMANCE.md";

export const TEST_LABEL = "A rehearsal of the project's own expectations. It records nothing and authorizes nothing.";

export interface Envelope {
  readonly outputVersion: "2";
  readonly tool: typeof TOOL;
  readonly command: string;
}

export function payloadOf<R extends Report>(command: string, report: R): Envelope & R {
  return { outputVersion: "2", tool: TOOL, command, ...report };
}

export interface RefusalReport extends Report {
  readonly evaluationError?: EvaluationError | undefined;
  readonly diagnostics: readonly [Diagnostic];
  readonly causes?: readonly Diagnostic[] | undefined;
}

export function refusalReport(refusal: Refusal): RefusalReport {
  return {
    status: refusal.exit === EXIT.unsupported ? "unsupported" : "error",
    evaluationError: refusal.evaluationError,
    diagnostics: [{ ...diagnostic("operation", "", "", refusal.message, refusal), code: refusal.code }],
    causes: refusal.causes,
  };
}

export interface ProjectMembers {
  readonly kind: typeof KIND;
  readonly configPath: string;
  readonly configVersion: string;
}

export function projectMembers({ configPath, configVersion }: Project): ProjectMembers {
  return { kind: KIND, configPath, configVersion };
}
