import type { Refusal } from "../../diagnostic/result.ts";
import type { ProbeResult } from "../../matrix/coverage.ts";
import type { CheckReport } from "../../operations/author/check-report.ts";
import { errorOf, startOf, strayFindings } from "../../operations/author/finding.ts";
import { type GraphTest, type GraphTestReport, testedGraphs } from "../../operations/graphs/test-report.ts";
import type { PackTestReport } from "../../operations/packs/test.ts";
import { type PackTest, problemsOf } from "../../operations/packs/test-one.ts";
import type { Project } from "../../project/project.ts";
import { type Finding, type Results, type Suite, tally } from "./results.ts";

function reachable(coverage: readonly ProbeResult[] = []): ProbeResult[] {
  return coverage.filter((probe) => probe.reachable !== false);
}

function testedSuite(kind: Suite["kind"], tested: PackTest | GraphTest, project: Project): Suite {
  const { id, path, status, summary, rows = [], problems = [], detail } = tested;
  const location = startOf(project, path);
  const findings: Finding[] = problems.map((problem) => errorOf("invalid", problem, location));
  if (status === "mismatch" && findings.length === 0 && summary.mismatched === 0) {
    const message = detail ?? `the ${kind} failed`;
    findings.push({ kind: summary.total === 0 ? "untested" : "run-failed", severity: "error", message, location });
  }
  const skipped = status === "skipped" ? (detail ?? "no row ran") : undefined;
  return { kind, id, path, location, summary, rows, coverage: reachable(tested.coverage), findings, skipped };
}

/** A run can fail with nothing wrong in any file, as when `--row` matches nothing. That must not look green. */
function testResults(
  command: string,
  report: { readonly status: string; readonly detail?: string | undefined; readonly strayFiles?: unknown },
  suites: readonly Suite[],
  project: Project,
): Results {
  const passed = report.status === "passed";
  const findings: Finding[] = report.strayFiles ? strayFindings(project) : [];
  const { errors, mismatched } = tally(suites, findings);
  if (!passed && errors + mismatched === 0) {
    const message = report.detail ?? "the run failed";
    findings.push({ kind: "run-failed", severity: "error", message, location: suites[0]?.location });
  }
  return { command, passed, findings, suites };
}

export function packResults(report: PackTestReport, project: Project): Results {
  const suites = report.packs.map((pack) => testedSuite("pack", pack, project));
  return testResults("test-packs", report, suites, project);
}

export function graphResults(report: GraphTestReport, project: Project): Results {
  const suites = testedGraphs(report).map((graph) => testedSuite("graph", graph, project));
  return testResults("test-graphs", report, suites, project);
}

export function checkResults({ status, findings, packs, graphs, steps }: CheckReport, project: Project): Results {
  const suitesOf = (kind: Suite["kind"], checked: CheckReport["packs" | "graphs"]): Suite[] =>
    checked.map(({ coverage, ...suite }) => ({
      ...suite,
      kind,
      location: startOf(project, suite.path),
      coverage: reachable(coverage),
    }));
  const suites = [...suitesOf("pack", packs), ...suitesOf("graph", graphs)];
  return { command: "check", passed: status === "passed", findings, suites, steps };
}

export function refusedResults(command: string, refusal: Refusal): Results {
  const findings = problemsOf(refusal).map((cause): Finding => ({ ...cause, kind: "run-failed", severity: "error" }));
  return { command, passed: false, findings, suites: [] };
}
