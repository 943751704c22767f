import { EXIT } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import type { Disposition } from "../../core/evaluate/disposition.ts";
import { stringify, stringifyOwn } from "../../core/json/stringify.ts";
import { type Json, member } from "../../core/json/value.ts";
import { csvCell, distinctColumns, INPUT_PREFIX } from "../../core/sheet/write-csv.ts";
import type { ItemResult } from "../../workspace/batch/item.ts";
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
      const result: ItemResult["report"] | RefusalReport = decision.ok ? report : refusalReport(decision.refusal);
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
  const describe = ({ kind, outcomeId = "", reasons }: Disposition, handoff: string): string =>
    more([kind, outcomeId, reasons.join("+"), handoff]);
  function resultCells({ decision, otherHandoffs }: ItemResult): string {
    if (!decision.ok) return `,error,,${decision.refusal.code},`;
    const { disposition } = decision.value;
    // An outcome at a graph's result must not hide that another node wants a person.
    if (otherHandoffs?.length) return describe(disposition, "requested");
    const text = written.get(disposition) ?? describe(disposition, disposition.handoff.state);
    written.set(disposition, text);
    return text;
  }
  return {
    header(columns, names) {
      outputNames = names;
      const own = [...DECISION_COLUMNS, ...distinctColumns(DECISION_COLUMNS, names, OUTPUT_PREFIX)];
      return `${[...own, ...distinctColumns(own, columns, INPUT_PREFIX)].map(cell).join(",")}\n`;
    },
    line(itemResult) {
      const {
        item: { line, id, cells },
        decision,
      } = itemResult;
      const result = resultCells(itemResult);
      const outputs = (decision.ok && decision.value.outputs) || {};
      const values = more(outputNames.map((name) => outputText(member(outputs, name))));
      return `${id === undefined ? line : cell(id)}${result}${values}${cells ? more(cells) : ""}\n`;
    },
  };
}
