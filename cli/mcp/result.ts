import type { CallToolResult } from "@modelcontextprotocol/server";
import { describeProblem, type Refusal, type Result } from "../diagnostic/result.ts";
import { count, describeSize } from "../diagnostic/text.ts";
import { stringify } from "../json/stringify.ts";
import { payloadOf, refusalReport } from "../operations/envelope.ts";
import type { Answer } from "../operations/operation.ts";
import { REPORT_BYTES } from "./limits.ts";
import { DECIDING_TOOL, type ServedTool } from "./tools.ts";

const MOST_CAUSES = 10;
const CODED = /^JPS-(?:LOCK-|AUDIT-WRITE$|FACTS-COMPARABLE-REQUIRED$)/;
const MARKUP: Readonly<Record<string, string>> = { "<": "\\u003c", ">": "\\u003e", "&": "\\u0026" };

export function commandOf({ name, command }: ServedTool): string {
  return command ?? `mcp ${name}`;
}

function toolResult(text: string, isError: boolean, payload?: object): CallToolResult {
  return { content: [{ type: "text", text }], ...(payload && { structuredContent: payload }), isError };
}

export function plainError(message: string): CallToolResult {
  return toolResult(message, true);
}

function refused(tool: ServedTool, refusal: Refusal): CallToolResult {
  const { code, evaluationError: error, causes = [] } = refusal;
  const coded = tool.name === DECIDING_TOOL && (error !== undefined || CODED.test(code));
  const labels = [error && `class ${error.class}, phase ${error.phase}`, coded && `code ${code}`].filter(Boolean);
  const lines = [
    describeProblem(refusal) + (labels.length > 0 ? ` [${labels.join(", ")}]` : ""),
    ...causes.slice(0, MOST_CAUSES).map((cause) => `- ${describeProblem(cause)}`),
    ...(causes.length > MOST_CAUSES ? [`- and ${count(causes.length - MOST_CAUSES, "other")}`] : []),
  ];
  return toolResult(lines.join("\n"), true, coded ? payloadOf(commandOf(tool), refusalReport(refusal)) : undefined);
}

/** A mismatch or an invalid pack is an answer like any other. Only a refusal is an error. */
export function resultOf(tool: ServedTool, result: Result<Answer>): CallToolResult {
  if (!result.ok) return refused(tool, result.refusal);
  const { report, document } = result.value;
  const payload = payloadOf(commandOf(tool), report);
  if (document !== undefined) return toolResult(document, false, payload);
  const text = stringify(payload);
  // A decision may be on record by now, so it is answered whatever its size.
  if (tool.name !== DECIDING_TOOL && Buffer.byteLength(text) > REPORT_BYTES) {
    const hint = "ask about one pack or graph at a time, or use the command line";
    return plainError(`the report is larger than ${describeSize(REPORT_BYTES)} (${hint})`);
  }
  const escaped = text.replace(/[<>&]/g, (character) => MARKUP[character] ?? character);
  return toolResult(escaped, false, payload);
}
