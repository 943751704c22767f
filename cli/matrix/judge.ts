import type { Location } from "../diagnostic/diagnostic.ts";
import { describeProblem, type Refusal, type Result } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import type { TypeWarning } from "../evaluate/comparable.ts";
import { canonicalText, type Decision } from "../evaluate/disposition.ts";
import type { Evaluator } from "../evaluate/evaluator.ts";
import type { Explanation } from "../evaluate/explain.ts";
import { describeDisposition, describeTarget } from "../evaluate/words.ts";
import { clip } from "../json/short-form.ts";
import type { Pack } from "../pack/pack.ts";
import type { Citation } from "./citations.ts";
import { decodeExpectation, isWrittenAs, meetsOpenExpectation, type OpenExpectation } from "./expectation.ts";
import type { ExpectedTarget, Row } from "./matrix.ts";

export interface RowResult {
  readonly id: string;
  readonly origin: string;
  readonly specSection: string;
  readonly packId?: string;
  readonly packVersion?: string;
  readonly status: "passed" | "mismatch";
  /** Canonical JSON text, or empty where there is no disposition. */
  readonly expected: string;
  readonly actual: string;
  readonly expectedErrorClass?: string | undefined;
  readonly actualErrorClass?: string | undefined;
  readonly expectedErrorPhase?: string | undefined;
  readonly actualErrorPhase?: string | undefined;
  readonly expectedHandoffTarget?: string;
  readonly actualHandoffTarget?: string;
  readonly cites?: readonly Citation[];
  readonly detail?: string;
  readonly location?: Location;
  readonly explanation?: Explanation;
  readonly warnings?: readonly TypeWarning[];
}

export interface Judgment {
  readonly result: RowResult;
  /** The row's expectation, if it is a legal disposition. Coverage reads this, whether or not the row passed. */
  readonly witness: OpenExpectation | undefined;
}

const TARGET_BYTES = 256;

export function targetText(target: ExpectedTarget | null | undefined): string {
  return clip(JSON.stringify(target ? { kind: target.kind, name: target.name } : null), TARGET_BYTES);
}

export function targetFault(expected: ExpectedTarget | null, actual: ExpectedTarget | undefined): string | undefined {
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

function mismatchOf(row: Row, witness: OpenExpectation | undefined, answer: Result<Decision>): string | undefined {
  const wanted = (): string => (witness ? describeDisposition(witness) : describeExpectedError(row));
  if (!answer.ok) {
    if (isExpectedError(row, answer.refusal)) return undefined;
    return `expected ${wanted()}, got the error \`${answer.refusal.evaluationError?.class}\`: ${describeProblem(answer.refusal)}`;
  }
  const { disposition, canonical, handoffTarget } = answer.value;
  const met = row.expect
    ? meetsOpenExpectation(row.expect, disposition)
    : witness && canonicalText(witness) === canonical;
  if (met)
    return row.expectedHandoffTarget === undefined ? undefined : targetFault(row.expectedHandoffTarget, handoffTarget);
  const got = describeDisposition(disposition, handoffTarget);
  if (wanted() !== describeDisposition(disposition)) return `expected ${wanted()}, got ${got}`;
  // The words leave out only whether a handoff lists its routes.
  const advice = disposition.handoff.routes
    ? 'this pack has routes, so add "routes"'
    : 'this pack has no routes, so remove "routes"';
  return `got ${got} as expected, but the handoff differs: ${advice}`;
}

function judgeInFull(row: Row, evaluator: Result<Evaluator>, answer: Result<Decision>): Judgment {
  const name = { id: row.id, origin: row.origin ?? "", specSection: row.specSection ?? "" };
  const cites = row.cites?.length ? { cites: row.cites } : undefined;
  const decoded = row.expectedDisposition === undefined ? undefined : decodeExpectation(row.expectedDisposition);
  if (decoded && !decoded.ok) {
    const detail = describeProblem(decoded.refusal);
    return { result: { ...name, status: "mismatch", expected: "", actual: "", ...cites, detail }, witness: undefined };
  }
  const witness = decoded?.value ?? row.expect;
  const detail = mismatchOf(row, witness, answer);
  const error = answer.ok ? undefined : answer.refusal.evaluationError;
  const result: RowResult = {
    ...name,
    ...(answer.ok && evaluator.ok && { packId: evaluator.value.pack.id, packVersion: evaluator.value.pack.version }),
    status: detail === undefined ? "passed" : "mismatch",
    expected: witness ? canonicalText(witness) : "",
    actual: answer.ok ? answer.value.canonical : "",
    expectedErrorClass: row.expectedErrorClass,
    actualErrorClass: error?.class,
    expectedErrorPhase: row.expectedErrorPhase,
    actualErrorPhase: error?.phase,
    ...(row.expectedHandoffTarget !== undefined && {
      expectedHandoffTarget: targetText(row.expectedHandoffTarget),
      actualHandoffTarget: answer.ok ? targetText(answer.value.handoffTarget) : "unavailable",
    }),
    ...cites,
    ...(detail !== undefined && { detail }),
  };
  return { result, witness };
}

/** Runs one row. A pack that is not conformant still runs its rows: each meets that error. */
export function judgeRow(row: Row, evaluator: Result<Evaluator>): Judgment {
  const answer = evaluator.ok
    ? evaluator.value.decide(row.facts, row.evidenceAvailability, row.supportedExtensions)
    : evaluator;
  const plain = row.expectedHandoffTarget === undefined && row.cites === undefined;
  if (!(plain && evaluator.ok && answer.ok && isWrittenAs(row.expectedDisposition, answer.value.disposition))) {
    return judgeInFull(row, evaluator, answer);
  }
  return { result: passedRow(row, evaluator.value.pack, answer.value), witness: answer.value.disposition };
}

/** The result of a row that expects a disposition and nothing else, and got it. */
export function passedRow(
  { id, origin = "", specSection = "" }: Pick<Row, "id" | "origin" | "specSection">,
  pack: Pack,
  { canonical }: Decision,
): RowResult {
  return {
    id,
    origin,
    specSection,
    packId: pack.id,
    packVersion: pack.version,
    status: "passed",
    expected: canonical,
    actual: canonical,
  };
}

/** The witness of a row that is not run. */
export function witnessOf(row: Row): OpenExpectation | undefined {
  if (row.expectedDisposition === undefined) return row.expect;
  const decoded = decodeExpectation(row.expectedDisposition);
  return decoded.ok ? decoded.value : undefined;
}
