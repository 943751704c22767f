import { EXIT } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import type { Disposition } from "../../core/evaluate/disposition.ts";
import { stringify, stringifyOwn } from "../../core/json/stringify.ts";
import { type Json, member } from "../../core/json/value.ts";
import { csvCell, distinctColumns, INPUT_PREFIX } from "../../core/sheet/write-csv.ts";
import type { ItemResult } from "../../workspace/batch/item.ts";
import type { EvaluationReport } from "../../workspace/decision-report.ts";
import { type RefusalReport, refusalReport } from "../../workspace/members.ts";
import { payloadOf } from "../envelope.ts";

const DECISION_COLUMNS = ["id", "kind", "outcome", "reasons", "handoff"];
const OUTPUT_PREFIX = "output:";

/** A format that gives each item one line. */
export interface LineFormat {
  /** Called before any line. */
  header(columns: readonly string[], outputs: readonly string[]): string;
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
      return `${stringifyOwn({ line, id, exitCode, result: result && payloadOf(command, result) })}\n`;
    },
  };
}

function outputText(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : stringify(value);
}

/** A pipe gets the exact text. A terminal gets nothing that it would act on. */
export function csvLines(isTerminal: boolean): LineFormat {
  const cell = isTerminal ? (text: string): string => csvCell(sanitize(text)) : csvCell;
  const more = (cells: readonly string[]): string => cells.map((text) => `,${cell(text)}`).join("");
  let outputNames: readonly string[] = [];
  const written = new Map<Disposition, string>();
  const describe = (disposition: Disposition): string => {
    const { kind, outcomeId = "", reasons, handoff } = disposition;
    const text = more([kind, outcomeId, reasons.join("+"), handoff.state]);
    written.set(disposition, text);
    return text;
  };
  return {
    header(columns, names) {
      outputNames = names;
      const own = [...DECISION_COLUMNS, ...distinctColumns(DECISION_COLUMNS, names, OUTPUT_PREFIX)];
      return `${[...own, ...distinctColumns(own, columns, INPUT_PREFIX)].map(cell).join(",")}\n`;
    },
    line({ item: { line, id, cells }, decision }) {
      const result = decision.ok
        ? (written.get(decision.value.disposition) ?? describe(decision.value.disposition))
        : `,error,,${decision.refusal.code},`;
      const outputs = (decision.ok && decision.value.outputs) || {};
      const values = more(outputNames.map((name) => outputText(member(outputs, name))));
      return `${id === undefined ? line : cell(id)}${result}${values}${cells ? more(cells) : ""}\n`;
    },
  };
}
