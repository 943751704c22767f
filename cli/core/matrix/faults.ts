import type { Refusal } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import { canonicalText, type Decision, type Disposition } from "../evaluate/disposition.ts";
import { describeDisposition, describeTarget } from "../evaluate/words.ts";
import { clip } from "../json/short-form.ts";
import type { ExpectedTarget, Row } from "./matrix.ts";

const TARGET_BYTES = 256;

export function targetText(target: ExpectedTarget | null | undefined): string {
  return clip(JSON.stringify(target ? { kind: target.kind, name: target.name } : null), TARGET_BYTES);
}

function targetFault(expected: ExpectedTarget | null, actual: ExpectedTarget | undefined): string | undefined {
  if (expected?.kind === actual?.kind && expected?.name === actual?.name) return undefined;
  const [wanted, got] = [expected, actual].map((target) => (target ? describeTarget(target) : "none"));
  return `expected the handoff target ${wanted}, got ${got}`;
}

export function describeExpectedError(row: Pick<Row, "expectedErrorClass" | "expectedErrorPhase">): string {
  const phase = row.expectedErrorPhase ? ` in phase ${quote(row.expectedErrorPhase)}` : "";
  return `the error ${quote(row.expectedErrorClass ?? "")}${phase}`;
}

/** A refusal without an error class is never what a row expects. */
export function isExpectedError(
  row: Pick<Row, "expectedErrorClass" | "expectedErrorPhase">,
  refusal: Refusal,
): boolean {
  const error = refusal.evaluationError;
  return (
    error !== undefined &&
    error.class === row.expectedErrorClass &&
    (row.expectedErrorPhase ?? error.phase) === error.phase
  );
}

function withoutRoutes(disposition: Disposition): string {
  return canonicalText({ ...disposition, handoff: { ...disposition.handoff, routes: undefined } });
}

/** How a decision departs from what was expected of it. A target of undefined asserts nothing. */
export function decisionFault(
  expected: Disposition,
  target: ExpectedTarget | null | undefined,
  actual: Decision,
): string | undefined {
  const { disposition, canonical, handoffTarget } = actual;
  if (canonicalText(expected) === canonical)
    return target === undefined ? undefined : targetFault(target, handoffTarget);
  const [wanted, got] = [describeDisposition(expected), describeDisposition(disposition, handoffTarget)];
  const routesAlone =
    !expected.handoff.routes !== !disposition.handoff.routes && withoutRoutes(expected) === withoutRoutes(disposition);
  if (!routesAlone) return `expected ${wanted}, got ${got}`;
  const advice = disposition.handoff.routes ? 'has routes, so add "routes"' : 'has no routes, so remove "routes"';
  return `got ${got} as expected, but the handoff differs: this pack ${advice}`;
}
