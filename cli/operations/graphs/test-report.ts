import type { GraphRowResult } from "../../core/graph/judge.ts";
import type { ProbeResult } from "../../core/matrix/coverage.ts";
import type { Summary } from "../../core/matrix/run.ts";
import type { StrayFile } from "../../workspace/project.ts";
import type { Problem } from "../problems.ts";
import type { EntryIdentity, FormatMembers, GraphIdentity } from "./identity.ts";

export interface GraphTestResult {
  readonly status: "passed" | "mismatch" | "skipped";
  readonly evaluatorSpecVersion?: string | undefined;
  readonly summary: Summary;
  /** Left out if the graph has no rows, or something would not load. */
  readonly rows?: readonly GraphRowResult[] | undefined;
  readonly coverage?: readonly ProbeResult[] | undefined;
  readonly detail?: string | undefined;
  /** What is wrong with the graph, its rows file or its packs, each with its place. */
  readonly problems?: readonly Problem[] | undefined;
}

export interface GraphTest extends EntryIdentity, GraphTestResult {}

export interface TestHeader extends FormatMembers {
  readonly status: GraphTestResult["status"];
  readonly experimental: true;
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly evaluatorSpecVersion: string;
}

/** For a graph given as an argument. */
export interface OneGraphReport extends TestHeader, GraphIdentity, Omit<GraphTestResult, "evaluatorSpecVersion"> {
  readonly graphPath: string;
  readonly rowsPath: string;
}

/** For the project's graphs. */
export interface GraphWalkReport extends TestHeader {
  readonly configVersion: string;
  readonly summary: Summary;
  readonly graphs: readonly GraphTest[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
  readonly detail?: string | undefined;
}

export type GraphTestReport = OneGraphReport | GraphWalkReport;

/** Lets a reporter treat both forms alike. */
export function testedGraphs(report: GraphTestReport): readonly GraphTest[] {
  return "graphs" in report ? report.graphs : [{ ...report, id: report.graphId, path: report.graphPath }];
}
