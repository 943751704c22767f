import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import { statusMark, strayFileBlocks } from "../../report/rows.ts";
import { type GraphValidation, validateGraphs } from "../../workspace/validate-graphs.ts";
import { configField, graphChoiceFault, graphField, graphIdField } from "../fields.ts";

const formats: Formats<GraphValidation> = {
  human(report, view) {
    const graphs = "graphs" in report ? report.graphs : [{ ...report, path: report.graphPath }];
    const overview = graphs.map(({ path, diagnostics }) => [
      statusMark(diagnostics.length > 0 ? "mismatch" : "passed", view),
      sanitize(path),
      diagnostics.length > 0 ? count(diagnostics.length, "problem") : "valid",
    ]);
    return page(
      ...strayFileBlocks("graphs" in report ? report.strayFiles : [], view),
      ...graphs.flatMap(({ diagnostics }) => diagnostics.map((problem) => problemLines(problem, view))),
      graphs.length > 0 ? columns(overview) : ["The project has no graphs."],
    );
  },
};

export const command = defineCommand({
  summary: "Check the nodes and edges of a graph, or of all the project's graphs.",
  example: "jpack experimental graph validate vendor-expense",
  input: { graph: graphField({ argv: "[graph]" }), id: graphIdField, config: configField },
  run: (input, context) => graphChoiceFault(input, context) ?? validateGraphs(input, context),
  formats,
});
