import { type CallToolResult, ProtocolError, type ServerContext } from "@modelcontextprotocol/server";
import type { Terminal } from "../argv/terminal.ts";
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { EXIT, refuse } from "../core/diagnostic/result.ts";
import { quote, sanitize } from "../core/diagnostic/text.ts";
import { permitFor, type Write } from "../host/permit.ts";
import type { Context } from "../operations/operation.ts";
import { RPC } from "../protocol/jsonrpc/message.ts";
import { readArguments } from "./arguments.ts";
import type { Queue } from "./queue.ts";
import { commandOf, plainError, resultOf, type ToolResult } from "./result.ts";
import { DECIDING_TOOL, loadTool, type ServedTool, TOOL_NAMES, UNSUPPORTED_TOOLS } from "./tools.ts";

const PROGRESS_MS = 100;

/** What a request's handler knows of the connection. */
export interface Door extends Pick<Terminal, "cwd" | "env"> {
  readonly queue: Queue;
  /** One line on stderr. */
  log(line: string): void;
}

export async function toolNamed(name: string): Promise<ServedTool> {
  const tool = await loadTool(name);
  if (tool) return tool;
  const message = UNSUPPORTED_TOOLS.includes(name)
    ? `the tool ${quote(name)} is unsupported in this runtime (experimental_test_packs runs the project's matrices)`
    : `unknown tool ${quote(name)} (${didYouMean(name, TOOL_NAMES) ?? "tools/list has the names"})`;
  throw new ProtocolError(RPC.params, message);
}

function proceeding(queue: Queue, { mcpReq }: ServerContext): Context["proceed"] {
  const progressToken = mcpReq._meta?.progressToken;
  let [reported, due] = [-1, 0];
  return async (progress, total, message) => {
    if (!(await queue.breathe())) return false;
    // The protocol wants each notice to show more progress than the last.
    if (progressToken !== undefined && progress > reported && performance.now() >= due) {
      [reported, due] = [progress, performance.now() + PROGRESS_MS];
      await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total, message } });
    }
    return true;
  };
}

/** The context of a call that may write nothing but `writes`. */
export function contextFor(door: Door, tool: ServedTool, request: ServerContext, writes: Write[] = []): Context<Write> {
  return {
    door: "mcp",
    command: commandOf(tool),
    cwd: door.cwd,
    env: door.env,
    permit: permitFor(writes),
    readStdin: () => refuse("INVOCATION-STDIN", EXIT.malformed, "over MCP, stdin carries the protocol"),
    omitPassedRows: false,
    proceed: proceeding(door.queue, request),
  };
}

async function runTool(door: Door, name: string, request: ServerContext): Promise<ToolResult> {
  const tool = await toolNamed(name);
  const input = readArguments(tool, door.queue.running?.arguments);
  if (!input.ok) return resultOf(tool, input);
  const decides = name === DECIDING_TOOL && input.value.rehearsal !== true;
  if (door.queue.running?.silent) return plainError("the call was cancelled");
  // A decision is recorded and answered, or neither: from here on it is too late to cancel.
  if (decides) door.queue.commit();
  try {
    const result = await tool.operation.run(input.value, contextFor(door, tool, request, decides ? ["audit"] : []));
    for (const note of (result.ok && result.value.notes) || []) door.log(`note: ${note}`);
    return resultOf(tool, result);
  } catch (error) {
    door.log(`${name}: ${error instanceof Error ? error.stack?.replace(/\n\s*/g, " | ") : String(error)}`);
    return plainError(`jpack has a fault, and gave no answer: ${sanitize(String(error))}`);
  }
}

export async function callTool(door: Door, name: string, request: ServerContext): Promise<CallToolResult> {
  const { text, isError, payload } = await runTool(door, name, request);
  if (door.queue.running) door.queue.running.structuredContent = payload;
  return { content: [{ type: "text", text }], isError };
}
