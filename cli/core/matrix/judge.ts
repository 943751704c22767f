import type { Location } from "../diagnostic/diagnostic.ts";
import { describeProblem, type Result } from "../diagnostic/result.ts";
import type { TypeWarning } from "../evaluate/comparable.ts";
import { canonicalText, type Decision, type Disposition } from "../evaluate/disposition.ts";
import type { Evaluator } from "../evaluate/evaluator.ts";
import type { Explanation } from "../evaluate/explain.ts";
import { describeDisposition } from "../evaluate/words.ts";
import type { Json, JsonObject } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import type { Citation } from "./citations.ts";
import { decodeExpectation, isWrittenAs, meetsOpenExpectation, type OpenExpectation } from "./expectation.ts";
import { decisionFault, describeExpectedError, isExpectedError, targetText } from "./faults.ts";
import type { Row } from "./matrix.ts";
import { outputsFault } from "./outputs.ts";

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
  readonly expectedOutputs?: JsonObject;
  readonly actualOutputs?: JsonObject | undefined;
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

function mismatchOf(row: Row, expected: Disposition | undefined, answer: Result<Decision>): string | undefined {
  if (answer.ok && expected) return decisionFault(expected, row.expectedHandoffTarget, answer.value);
  const met = answer.ok
    ? row.expect && meetsOpenExpectation(row.expect, answer.value.disposition)
    : isExpectedError(row, answer.refusal);
  if (met) return undefined;
  const witness = expected ?? row.expect;
  const got = answer.ok
    ? describeDisposition(answer.value.disposition, answer.value.handoffTarget)
    : `the error \`${answer.refusal.evaluationError?.class}\`: ${describeProblem(answer.refusal)}`;
  return `expected ${witness ? describeDisposition(witness) : describeExpectedError(row)}, got ${got}`;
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
  const { expectedOutputs } = row;
  const actualOutputs = answer.ok ? answer.value.outputs : undefined;
  const detail =
    mismatchOf(row, decoded?.value, answer) ??
    (expectedOutputs && evaluator.ok ? outputsFault(evaluator.value.pack, expectedOutputs, actualOutputs) : undefined);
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
    ...(expectedOutputs && { expectedOutputs, actualOutputs }),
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
  const plain = row.expectedHandoffTarget === undefined && row.cites === undefined && row.expectedOutputs === undefined;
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

/** A row's facts as the rules read them, which for a pack with declared inputs is with its formulas. */
export function factsAsRead(row: Row, evaluator: Evaluator): Json {
  if (evaluator.pack.facts === undefined) return row.facts;
  const observed = evaluator.observe(row.facts, row.evidenceAvailability, row.supportedExtensions);
  return (observed.ok && observed.value.computation?.prepared()) || {};
}

/** The witness of a row that is not run. */
export function witnessOf(row: Row): OpenExpectation | undefined {
  if (row.expectedDisposition === undefined) return row.expect;
  const decoded = decodeExpectation(row.expectedDisposition);
  return decoded.ok ? decoded.value : undefined;
}
