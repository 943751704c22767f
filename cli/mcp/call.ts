import { type CallToolResult, ProtocolError, type ServerContext } from "@modelcontextprotocol/server";
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { EXIT, type Result, refuse } from "../core/diagnostic/result.ts";
import { quote, sanitize } from "../core/diagnostic/text.ts";
import { type Context, writesOf } from "../door/command.ts";
import { permitFor, type Write } from "../host/permit.ts";
import type { Terminal } from "../host/terminal.ts";
import { RPC } from "../protocol/jsonrpc/message.ts";
import { type Answer, onDisk } from "../workspace/workspace.ts";
import { readArguments } from "./arguments.ts";
import { REPORT_BYTES } from "./limits.ts";
import type { Queue } from "./queue.ts";
import { commandOf, plainError, resultOf, type ToolResult } from "./result.ts";
import { type ServedTool, type Tools, whyUnsupported } from "./tools.ts";

const PROGRESS_MS = 100;

/** What a request's handler knows of the connection. */
export interface Connection extends Pick<Terminal, "cwd" | "env"> {
  readonly config: string | undefined;
  readonly tools: Tools;
  readonly queue: Queue;
  /** One line on stderr. */
  log(line: string): void;
}

export async function toolNamed({ tools }: Connection, name: string): Promise<ServedTool> {
  const tool = tools.names.includes(name) ? await tools.load(name) : undefined;
  if (tool) return tool;
  const message =
    whyUnsupported(name) ??
    `unknown tool ${quote(name)} (${didYouMean(name, tools.names) ?? "tools/list has the names"})`;
  throw new ProtocolError(RPC.params, message);
}

function proceeding(queue: Queue, { mcpReq }: ServerContext): Context["proceed"] {
  const progressToken = mcpReq._meta?.progressToken;
  let [reported, due] = [-1, 0];
  return async (progress, total, message) => {
    if (!(await queue.yieldToInput())) return false;
    // The protocol wants each notice to show more progress than the last.
    if (progressToken !== undefined && progress > reported && performance.now() >= due) {
      [reported, due] = [progress, performance.now() + PROGRESS_MS];
      await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total, message } });
    }
    return true;
  };
}

type Input = Readonly<Record<string, unknown>>;

/** Of what a command may write, an agent is allowed only the audit trail. */
function writesOverMcp({ served }: ServedTool, input: Input): Write[] {
  return writesOf(served, input).filter((write) => write === "audit");
}

export async function runCommand(
  connection: Connection,
  tool: ServedTool,
  input: Input,
  request: ServerContext,
): Promise<Result<Answer>> {
  const { served } = tool;
  if (!served.run) throw new Error(`the command behind ${tool.name} gives no answer`);
  return served.run(input, {
    ...onDisk(connection, connection.config),
    door: "mcp",
    command: commandOf(tool),
    permit: permitFor(writesOverMcp(tool, input)),
    readStdin: () => refuse("INVOCATION-STDIN", EXIT.malformed, "over MCP, stdin carries the protocol"),
    isConfined: true,
    reportBytes: REPORT_BYTES,
    omitPassedRows: served.formats?.jsonHidesPassedRows === true,
    proceed: proceeding(connection.queue, request),
  });
}

async function runTool(connection: Connection, name: string, request: ServerContext): Promise<ToolResult> {
  const tool = await toolNamed(connection, name);
  const input = readArguments(tool, connection.queue.running?.arguments);
  if (!input.ok) return resultOf(tool, input);
  const decides = writesOverMcp(tool, input.value).length > 0;
  if (connection.queue.running?.silent) return plainError("the call was cancelled");
  // A decision is recorded and answered, or neither: from here on it is too late to cancel.
  if (decides) connection.queue.commit();
  try {
    const result = await runCommand(connection, tool, input.value, request);
    for (const note of (result.ok && result.value.notes) || []) connection.log(`note: ${note}`);
    return resultOf(tool, result);
  } catch (error) {
    connection.log(`${name}: ${error instanceof Error ? error.stack?.replace(/\n\s*/g, " | ") : String(error)}`);
    return plainError(`jpack has a fault, and gave no answer: ${sanitize(String(error))}`);
  }
}

export async function callTool(connection: Connection, name: string, request: ServerContext): Promise<CallToolResult> {
  const { text, isError, payload } = await runTool(connection, name, request);
  if (connection.queue.running) connection.queue.running.structuredContent = payload;
  return { content: [{ type: "text", text }], isError };
}
