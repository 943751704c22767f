import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { GraphValidation } from "../../operations/graphs/validate.ts";
import type { Formats } from "../formats.ts";
import { columns, page } from "../layout.ts";
import { problemLines } from "../problem.ts";
import { statusMark, strayFileBlocks } from "../rows.ts";

export const formats: Formats<GraphValidation> = {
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
