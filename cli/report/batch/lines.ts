import { EXIT } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import type { Disposition } from "../../core/evaluate/disposition.ts";
import { stringify } from "../../core/json/stringify.ts";
import { csvCell, distinctColumns, INPUT_PREFIX } from "../../core/sheet/write-csv.ts";
import type { ItemResult } from "../../workspace/batch/item.ts";
import type { EvaluationReport } from "../../workspace/decision-report.ts";
import { type RefusalReport, refusalReport } from "../../workspace/members.ts";
import { payloadOf } from "../envelope.ts";

const DECISION_COLUMNS = ["id", "kind", "outcome", "reasons", "handoff"];

/** A format that gives each item one line. */
export interface LineFormat {
  header(columns: readonly string[]): string;
  line(itemResult: ItemResult): string;
}

export function jsonLines(command: string): LineFormat {
  return {
    header: () => "",
    line({ item: { line, id }, decision, report }) {
      const result: EvaluationReport | RefusalReport | undefined = decision.ok
        ? report
        : refusalReport(decision.refusal);
      const exitCode = decision.ok ? EXIT.ok : decision.refusal.exit;
      return `${stringify({ line, id, exitCode, result: result && payloadOf(command, result) })}\n`;
    },
  };
}

/** A pipe gets the exact text. A terminal gets nothing that it would act on. */
export function csvLines(isTerminal: boolean): LineFormat {
  const cell = isTerminal ? (text: string): string => csvCell(sanitize(text)) : csvCell;
  const more = (cells: readonly string[]): string => cells.map((text) => `,${cell(text)}`).join("");
  const written = new Map<Disposition, string>();
  const describe = (disposition: Disposition): string => {
    const { kind, outcomeId = "", reasons, handoff } = disposition;
    const text = more([kind, outcomeId, reasons.join("+"), handoff.state]);
    written.set(disposition, text);
    return text;
  };
  return {
    header: (columns) =>
      `${DECISION_COLUMNS.join(",")}${more(distinctColumns(DECISION_COLUMNS, columns, INPUT_PREFIX))}\n`,
    line({ item: { line, id, cells }, decision }) {
      const result = decision.ok
        ? (written.get(decision.value.disposition) ?? describe(decision.value.disposition))
        : `,error,,${decision.refusal.code},`;
      return `${id === undefined ? line : cell(id)}${result}${cells ? more(cells) : ""}\n`;
    },
  };
}
