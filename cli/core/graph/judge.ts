import type { Location } from "../diagnostic/diagnostic.ts";
import { CAUSE, type Problem } from "../diagnostic/finding.ts";
import { choiceHint } from "../diagnostic/nearest.ts";
import { describeProblem, type Success } from "../diagnostic/result.ts";
import { quote } from "../diagnostic/text.ts";
import type { TypeWarning } from "../evaluate/comparable.ts";
import { canonicalText, type Decision, type Disposition } from "../evaluate/disposition.ts";
import type { Explanation } from "../evaluate/explain.ts";
import { type TraceEntry, traceOf } from "../evaluate/trace.ts";
import { describeDisposition } from "../evaluate/words.ts";
import { sorted } from "../json/order.ts";
import { decodeExpectation } from "../matrix/expectation.ts";
import { decisionFault, describeExpectedError, isExpectedError, targetText } from "../matrix/faults.ts";
import type { RowResult } from "../matrix/judge.ts";
import type { ExpectedTarget } from "../matrix/matrix.ts";
import { outputsFault } from "../matrix/outputs.ts";
import { openFault } from "./expectations.ts";
import type { GraphRow } from "./rows.ts";
import type { GraphFailure, GraphRun } from "./run.ts";

type Compared = Pick<RowResult, "status" | "expected" | "actual" | "expectedHandoffTarget" | "actualHandoffTarget">;
type Errors = Pick<RowResult, "expectedErrorClass" | "actualErrorClass" | "expectedErrorPhase" | "actualErrorPhase">;

export interface NodeComparison extends Compared {
  readonly node: string;
  readonly trace?: readonly TraceEntry[];
}

/** The node at which a failing row first left its expected course. */
export interface WrongNode {
  readonly node: string;
  /** The decision id of its pack, to which `explanation` and `warnings` refer. */
  readonly pack: string;
  readonly detail: string;
}

export interface NodeDecision extends Pick<Decision, "disposition" | "handoffTarget"> {
  readonly node: string;
}

export interface GraphRowResult extends Compared, Errors, Pick<RowResult, "expectedOutputs" | "actualOutputs"> {
  readonly id: string;
  /** The `expectedNodes` comparisons that were reached. */
  readonly nodes?: readonly NodeComparison[];
  /** This and the members after it are for failing rows. */
  readonly detail?: string;
  readonly location?: Location;
  /** Present only if the row shows which it was. */
  readonly firstWrongNode?: WrongNode | undefined;
  /** In its place: the nodes of which any may be the first, in run order. `explanation` is that of the last. */
  readonly suspectNodes?: readonly string[];
  /** What each node decided, in run order. */
  readonly decisions?: readonly NodeDecision[];
  readonly explanation?: Explanation;
  readonly warnings?: readonly TypeWarning[];
  readonly [CAUSE]?: Problem;
}

export type Answer = Success<GraphRun> | GraphFailure;
type Target = ExpectedTarget | null | undefined;

function targets(expected: Target, actual: Decision | undefined): Partial<Compared> {
  if (expected === undefined) return {};
  const actualHandoffTarget = actual ? targetText(actual.handoffTarget) : "unavailable";
  return { expectedHandoffTarget: targetText(expected), actualHandoffTarget };
}

function compareNode(node: string, row: GraphRow, run: GraphRun, traces: boolean): [NodeComparison, string?] {
  const unreached = { node, status: "mismatch", expected: "", actual: "" } as const;
  const observation = run.nodes.find((other) => other.node === node)?.observation;
  if (observation === undefined) {
    const hint = choiceHint(
      node,
      run.nodes.map((other) => other.node),
    );
    return [unreached, describeProblem({ message: "the graph has no such node", hint })];
  }
  const trace = traces && { trace: traceOf(observation) };
  const { decision } = observation;
  const open = row.expectOfNodes?.get(node);
  if (open) {
    const fault = openFault(open, decision);
    const status = fault === undefined ? "passed" : "mismatch";
    return [{ node, status, expected: canonicalText(open), actual: decision.canonical, ...trace }, fault];
  }
  const target = row.expectedNodeHandoffTargets?.get(node);
  const expected = decodeExpectation(row.expectedNodes?.get(node) ?? null);
  if (!expected.ok) return [{ ...unreached, ...trace }, describeProblem(expected.refusal)];
  const fault = decisionFault(expected.value, target, decision);
  const status = fault === undefined ? "passed" : "mismatch";
  const texts = { expected: canonicalText(expected.value), actual: decision.canonical };
  return [{ node, status, ...texts, ...targets(target, decision), ...trace }, fault];
}

function compareNodes(row: GraphRow, run: GraphRun, traces: boolean): Pick<GraphRowResult, "nodes" | "detail"> {
  const nodes: NodeComparison[] = [];
  for (const node of sorted((row.expectedNodes ?? row.expectOfNodes)?.keys() ?? [])) {
    const [comparison, fault] = compareNode(node, row, run, traces);
    nodes.push(comparison);
    if (fault !== undefined) return { nodes, detail: `node ${quote(node)}: ${fault}` };
  }
  return nodes.length > 0 ? { nodes } : {};
}

function headlineFault(row: GraphRow, expected: Disposition | undefined, answer: Answer): string | undefined {
  const witness = expected ?? row.expect;
  const wanted = (): string => (witness ? describeDisposition(witness) : describeExpectedError(row));
  if (!answer.ok) {
    if (isExpectedError(row, answer.refusal)) return undefined;
    const error = answer.refusal.evaluationError?.class;
    return `expected ${wanted()}, ${error ? `got the error \`${error}\`` : "but the graph did not run"}: ${describeProblem(answer.refusal)}`;
  }
  const { decision } = answer.value.result.observation;
  if (expected) return decisionFault(expected, row.expectedHandoffTarget, decision);
  if (row.expect) return openFault(row.expect, decision);
  return `expected ${wanted()}, got ${describeDisposition(decision.disposition, decision.handoffTarget)}`;
}

export function rowOutputsFault({ expectedOutputs }: GraphRow, { result }: GraphRun): string | undefined {
  const { pack, decision } = result.observation;
  return expectedOutputs && outputsFault(pack, expectedOutputs, decision.outputs);
}

/** Stops at the first mismatch: the expectation itself, the result, its target, its outputs, then the nodes by id. */
export function judgeGraphRow(row: GraphRow, answer: Answer, traces = false): GraphRowResult {
  const decoded = row.expectedDisposition === undefined ? undefined : decodeExpectation(row.expectedDisposition);
  if (decoded && !decoded.ok) {
    return { id: row.id, status: "mismatch", expected: "", actual: "", detail: describeProblem(decoded.refusal) };
  }
  const expected = decoded?.value;
  const decision = answer.ok ? answer.value.result.observation.decision : undefined;
  const error = answer.ok ? undefined : answer.refusal.evaluationError;
  const witness = expected ?? row.expect;
  const { expectedOutputs } = row;
  const detail = headlineFault(row, expected, answer) ?? (answer.ok ? rowOutputsFault(row, answer.value) : undefined);
  const rest = detail !== undefined ? { detail } : answer.ok ? compareNodes(row, answer.value, traces) : {};
  return {
    id: row.id,
    status: rest.detail === undefined ? "passed" : "mismatch",
    expected: witness ? canonicalText(witness) : "",
    actual: witness && decision ? decision.canonical : "",
    expectedErrorClass: row.expectedErrorClass,
    actualErrorClass: error?.class,
    ...(!answer.ok && { [CAUSE]: answer.refusal }),
    expectedErrorPhase: row.expectedErrorPhase,
    actualErrorPhase: error?.phase,
    ...targets(row.expectedHandoffTarget, decision),
    ...(expectedOutputs && { expectedOutputs, actualOutputs: decision?.outputs }),
    ...rest,
  };
}
