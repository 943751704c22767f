import { describeProblem, type Refusal, type Result } from "../core/diagnostic/result.ts";
import { count, describeSize } from "../core/diagnostic/text.ts";
import { stringify } from "../core/json/stringify.ts";
import { payloadOf } from "../report/envelope.ts";
import { refusalReport } from "../workspace/members.ts";
import type { Answer } from "../workspace/workspace.ts";
import { REPORT_BYTES } from "./limits.ts";
import type { ServedTool } from "./tools.ts";

const MOST_CAUSES = 10;
const CODED = /^JPS-(?:LOCK-|AUDIT-WRITE$|FACTS-COMPARABLE-REQUIRED$)/;
const MARKUP: Readonly<Record<string, string>> = { "<": "\\u003c", ">": "\\u003e", "&": "\\u0026" };

export function commandOf({ name, command }: ServedTool): string {
  return command ?? `mcp ${name}`;
}

export interface ToolResult {
  readonly text: string;
  readonly isError: boolean;
  /** The payload, as JSON text. */
  readonly payload?: string | undefined;
}

export function plainError(message: string): ToolResult {
  return { text: message, isError: true };
}

function refused(tool: ServedTool, refusal: Refusal): ToolResult {
  const { code, evaluationError: error, causes = [] } = refusal;
  const coded = tool.decides && (error !== undefined || CODED.test(code));
  const labels = [error && `class ${error.class}, phase ${error.phase}`, coded && `code ${code}`].filter(Boolean);
  const lines = [
    describeProblem(refusal) + (labels.length > 0 ? ` [${labels.join(", ")}]` : ""),
    ...causes.slice(0, MOST_CAUSES).map((cause) => `- ${describeProblem(cause)}`),
    ...(causes.length > MOST_CAUSES ? [`- and ${count(causes.length - MOST_CAUSES, "other")}`] : []),
  ];
  const payload = coded ? stringify(payloadOf(commandOf(tool), refusalReport(refusal))) : undefined;
  return { text: lines.join("\n"), isError: true, payload };
}

/** A mismatch or an invalid pack is an answer like any other. Only a refusal is an error. */
export function resultOf(tool: ServedTool, result: Result<Answer>): ToolResult {
  if (!result.ok) return refused(tool, result.refusal);
  const { report, document } = result.value;
  const payload = stringify(payloadOf(commandOf(tool), report));
  if (document !== undefined) return { text: document, isError: false, payload };
  // A decision may be on record by now, so it is answered whatever its size.
  if (!tool.decides && Buffer.byteLength(payload) > REPORT_BYTES) {
    const hint = "ask about one pack or graph at a time, or use the command line";
    return plainError(`the report is larger than ${describeSize(REPORT_BYTES)} (${hint})`);
  }
  const text = payload.replace(/[<>&]/g, (character) => MARKUP[character] ?? character);
  return { text, isError: false, payload };
}
