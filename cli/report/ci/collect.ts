import type { Location } from "../../core/diagnostic/diagnostic.ts";
import type { Refusal } from "../../core/diagnostic/result.ts";
import type { ProbeResult } from "../../core/matrix/coverage.ts";
import type { CheckReport } from "../../workspace/check.ts";
import { errorOf, problemsOf, startOf, strayFindings } from "../../workspace/finding.ts";
import type { Project } from "../../workspace/project.ts";
import { type GraphTest, type GraphTestReport, testedGraphs } from "../../workspace/test-graphs.ts";
import type { PackTest, PackTestReport } from "../../workspace/test-packs.ts";
import { type Results, type RunFinding, type Suite, totalsOf } from "./results.ts";

function reachable(coverage: readonly ProbeResult[] = []): ProbeResult[] {
  return coverage.filter((probe) => probe.reachable !== false);
}

/** What `--require-matrix` and the coverage and strength flags found. */
function gateFindings(pack: PackTest | GraphTest, location: Location): RunFinding[] {
  const { status, summary, problems, unmetRequirements, strength, detail: message = "" } = pack;
  const untested = status === "mismatch" && summary.total === 0 && !problems;
  const kind = unmetRequirements ? "unmet-requirement" : untested ? "untested" : undefined;
  const survivors = (strength?.variants ?? []).filter((variant) => variant.status === "survived");
  return [
    ...(kind ? [{ kind, severity: "error", message, location } as const] : []),
    ...survivors.map(
      ({ change, witness, location: place }): RunFinding => ({
        kind: "surviving-variant",
        severity: "warning",
        message: `no row notices if ${change}`,
        location: place ?? location,
        ...(witness && { witness }),
      }),
    ),
  ];
}

function testedSuite(kind: Suite["kind"], tested: PackTest | GraphTest, project: Project): Suite {
  const { id, path, status, summary, rows = [], problems = [], detail } = tested;
  const location = startOf(project, path);
  const findings = problems.map((problem) => errorOf("invalid", problem, location));
  const skipped = status === "skipped" ? (detail ?? "no row ran") : undefined;
  const rowsPath = "rowsPath" in tested ? tested.rowsPath : undefined;
  return { kind, id, path, rowsPath, location, summary, rows, coverage: reachable(tested.coverage), findings, skipped };
}

/** A run can fail with nothing wrong in any file, as when `--row` matches nothing. That must not look green. */
function testResults(
  command: string,
  report: { readonly status: string; readonly detail?: string | undefined; readonly strayFiles?: unknown },
  suites: readonly Suite[],
  project: Project,
): Results {
  const passed = report.status === "passed";
  const findings: RunFinding[] = report.strayFiles ? strayFindings(project) : [];
  const { errors, mismatched } = totalsOf(suites, findings);
  if (!passed && errors + mismatched === 0) {
    const message = report.detail ?? "the run failed";
    findings.push({ kind: "run-failed", severity: "error", message, location: suites[0]?.location });
  }
  return { command, passed, findings, suites };
}

export function packResults(report: PackTestReport, project: Project): Results {
  const suites = report.packs.map((pack) => {
    const suite = testedSuite("pack", pack, project);
    return { ...suite, findings: [...suite.findings, ...gateFindings(pack, suite.location)] };
  });
  return testResults("test-packs", report, suites, project);
}

export function graphResults(report: GraphTestReport, project: Project): Results {
  const suites = testedGraphs(report).map((graph) => {
    const suite = testedSuite("graph", graph, project);
    return { ...suite, findings: [...suite.findings, ...gateFindings(graph, suite.location)] };
  });
  // A graph file that was named on the command line is spelled from the working folder, and not from the project's.
  const placed = suites.map((suite) =>
    project.graphs.some(({ path }) => path === suite.path)
      ? suite
      : { ...suite, location: { ...suite.location, file: suite.path } },
  );
  return testResults("test-graphs", report, placed, project);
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
  const findings = problemsOf(refusal).map(
    (cause): RunFinding => ({ ...cause, kind: "run-failed", severity: "error" }),
  );
  return { command, passed: false, findings, suites: [] };
}
