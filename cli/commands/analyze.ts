import * as v from "valibot";
import { type FindingKind, isExactFor, withoutEchoes } from "../core/analysis/finding.ts";
import { describeLocation } from "../core/diagnostic/diagnostic.ts";
import { EXIT, refuse } from "../core/diagnostic/result.ts";
import { count, listed, sanitize } from "../core/diagnostic/text.ts";
import { describeDisposition } from "../core/evaluate/words.ts";
import { groupBy } from "../core/json/group-by.ts";
import { byDoor, defineCommand } from "../door/command.ts";
import { document, field, text } from "../door/field.ts";
import { findingBlocks } from "../report/analysis/findings.ts";
import { detailLines, graphWitnessDetails, witnessDetails } from "../report/analysis/witness.ts";
import type { Formats } from "../report/formats.ts";
import { columns, indent, page } from "../report/layout.ts";
import { problemLines } from "../report/problem.ts";
import { strayFileBlocks } from "../report/rows.ts";
import type { View } from "../report/view.ts";
import {
  type AnalysisReport,
  analyze,
  failsOn,
  type GraphFindings,
  gatedPart,
  type PackFindings,
} from "../workspace/analyze.ts";
import type { DocumentRef } from "../workspace/documents.ts";
import { failOnField, wholeGraphsField } from "./fail-on-field.ts";
import { configField } from "./fields.ts";

const Paths = v.pipe(
  v.array(v.string()),
  v.transform((paths) => paths.filter(Boolean).map((path): DocumentRef => ({ path }))),
);

const MOST_UNREAD = 5;

type Entry = PackFindings | GraphFindings;

function dispositionLines({ id, dispositions, exact }: PackFindings, view: View): string[] {
  if (dispositions.length === 0) return [];
  const lines = dispositions.flatMap(({ disposition, handoffTarget, witness }) => [
    `${describeDisposition(disposition, handoffTarget)}${witness.assumes ? " (possible, but not shown)" : ""}`,
    ...indent(detailLines(witnessDetails(witness), view)),
  ]);
  return [view.strong(`${sanitize(id)} can end in${exact ? "" : " at least"}`), ...indent(lines)];
}

function resultLines({ id, dispositions, exact }: GraphFindings, view: View): string[] {
  if (dispositions.length === 0) return [];
  const lines = dispositions.flatMap((result) => [
    `${describeDisposition(result.disposition, result.handoffTarget)}${result.assumes ? " (possible, but not shown)" : ""}`,
    ...indent(detailLines(graphWitnessDetails(result), view)),
  ]);
  return [view.strong(`${sanitize(id)} can end in${exact ? "" : " at least"}`), ...indent(lines)];
}

/** What the report has said of a pack, it does not say again of each node. */
function graphBlocks(graph: GraphFindings, { packs, failOn, wholeGraphs }: AnalysisReport, view: View): string[][] {
  const ofEdges = graph.findings.filter(({ node }) => node === undefined);
  const ofNodes = graph.findings.filter(
    ({ node, alsoInPack }) => node !== undefined && !(alsoInPack && packs.length > 0),
  );
  return [
    ...findingBlocks(graph.id, ofEdges, view, failOn),
    ...findingBlocks(graph.id, ofNodes, view, wholeGraphs ? failOn : []),
  ];
}

function unreadLines({ id, unread = [] }: PackFindings, view: View): string[] {
  if (unread.length === 0) return [];
  const fate = unread[0]?.mayBreakDeclaration
    ? "may break a declaration, each analysed as it is written"
    : "jpack cannot read, each analysed as a free input";
  const heading = `${sanitize(id)} cannot be evaluated. It has ${count(unread.length, "part")} that ${fate}`;
  const shown = unread
    .slice(0, MOST_UNREAD)
    .map(({ location, message }) => [describeLocation(location), sanitize(message)]);
  const more = unread.length > shown.length ? ["see all with --format json"] : [];
  return [view.strong(heading), ...indent([...columns(shown), ...more])];
}

function nounFor(kind: FindingKind): string {
  return kind === "mixed-types" ? "mixed-type fact" : kind.replace("-", " ");
}

function verdict(entry: Entry): string {
  if (entry.diagnostics) return "not analysed";
  const kinds = groupBy(withoutEchoes(entry.findings), ({ kind }) => kind);
  const found = Array.from(kinds, ([kind, { length }]) => count(length, nounFor(kind))).join(", ");
  const doubt = !entry.exact && `${found || "nothing found"}, but NOT EXACT: ${sanitize(entry.reason ?? "")}`;
  const absent = (["conflict", "gap", "dead-rule"] as const).filter(
    (kind) => !kinds.has(kind) && isExactFor([kind], entry),
  );
  const proven = absent.length > 0 && `proven: no ${listed(absent.map(nounFor), "or")}`;
  return [doubt || found, proven].filter(Boolean).join("; ");
}

function overviewRow(entry: Entry, { failOn = [], wholeGraphs }: AnalysisReport, view: View): string[] {
  const doubtful = !entry.exact || entry.findings.some(({ severity }) => severity === "warning");
  const mark =
    entry.diagnostics || failsOn(failOn, gatedPart(entry, wholeGraphs))
      ? view.bad("FAIL")
      : doubtful
        ? view.warn("warn")
        : view.good("ok");
  const size = count(entry.dispositions.length, "packId" in entry ? "disposition" : "result");
  return [mark, sanitize(entry.id), view.faint(entry.diagnostics ? "" : size), verdict(entry)];
}

function lastLine({ status, exact, packs, graphs, failOn = [] }: AnalysisReport, view: View): string {
  if (status === "invalid") return view.bad("The analysis is incomplete, for the errors above.");
  if (status === "failed") return view.bad(`Failed: not proven free of ${listed(failOn)}.`);
  if (!exact) return view.warn("Not exact: what is listed is so unless it says possible, and there may be more.");
  const subjects = [
    ...(packs.length > 0 || graphs.length === 0 ? [count(packs.length, "pack")] : []),
    ...(graphs.length > 0 ? [count(graphs.length, "graph")] : []),
  ];
  const more = packs.length > 1 ? " Name one pack to see an input for each of its dispositions." : "";
  return view.good(`Analysed ${listed(subjects)}, over all inputs.`) + view.faint(more);
}

const formats: Formats<AnalysisReport> = {
  human(report, view) {
    const { packs, graphs, diagnostics = [], failOn } = report;
    const entries = [...packs, ...graphs];
    return page(
      ...strayFileBlocks(report.strayFiles, view),
      ...diagnostics.map((diagnostic) => problemLines(diagnostic, view)),
      ...packs.map((pack) => unreadLines(pack, view)),
      ...(packs.length === 1 ? packs.map((pack) => dispositionLines(pack, view)) : []),
      ...(packs.length === 0 ? graphs.map((graph) => resultLines(graph, view)) : []),
      ...packs.flatMap(({ id, findings }) => findingBlocks(id, findings, view, failOn)),
      ...graphs.flatMap((graph) => graphBlocks(graph, report, view)),
      columns(entries.map((entry) => overviewRow(entry, report, view))),
      [lastLine(report, view)],
    );
  },
};

export const command = defineCommand({
  summary: "Find everything that packs and graphs can do, over all inputs: conflicts, gaps and dead rules.",
  example: "jpack analyze --fail-on conflict,gap",
  tool: {
    name: "experimental_analyze",
    description:
      "Works out what a pack can do over all inputs, and writes nothing. Give `pack_id`, or a draft as `pack`, or neither for the whole project. Lists every reachable disposition, and findings such as conflicts, gaps and dead rules, with a `witness` ({facts, evidence}) that can be evaluated; one with `assumes` is only possible. A graph is analysed as a whole, with `inputs` as each witness. A gap in a table has `cells` to add as a row. Only when `exact` is true does a missing finding mean that there is none.",
    output: { exact: v.boolean(), packs: v.array(v.looseObject({})), graphs: v.array(v.looseObject({})) },
  },
  input: {
    files: field<readonly DocumentRef[]>(
      { argv: "[...packs]", help: "Packs or graphs, by file or id (default: the whole project)" },
      Paths,
      Paths,
      [],
    ),
    pack: document({ tool: "pack", help: "A draft pack" }),
    id: text({ argv: "--id <id>", tool: "pack_id", help: "Only the pack, or the graph, with this id" }),
    failOn: failOnField,
    wholeGraphs: wholeGraphsField,
    config: configField,
  },
  run({ files, pack, id, failOn, wholeGraphs }, context) {
    const documents = pack ? [pack] : files;
    if (documents.length === 0 || id === undefined) return analyze({ documents, id, failOn, wholeGraphs }, context);
    const ways = byDoor(context, { argv: "pack files or --id", mcp: "`pack` or `pack_id`" });
    return refuse("INVOCATION-PACK-ID", EXIT.malformed, `give either ${ways}, not both`);
  },
  formats,
});
