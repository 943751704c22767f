import type { Readable } from "node:stream";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { EXIT, type ExitCode } from "../core/diagnostic/result.ts";
import { sanitize } from "../core/diagnostic/text.ts";
import type { Registry } from "../door/command.ts";
import { describeSystemError } from "../host/system-error.ts";
import { OutputError, type Terminal } from "../host/terminal.ts";
import { listen } from "../protocol/jsonrpc/listen.ts";
import { LineTransport } from "../protocol/jsonrpc/transport.ts";
import { READING } from "./limits.ts";
import { withCheckedParams } from "./params.ts";
import { Queue } from "./queue.ts";
import { makeServer } from "./server.ts";
import { toolsOf } from "./tools.ts";

export interface Serving {
  /** Resolves when the input has ended or `stop` was called, and all that had started is answered. */
  readonly done: Promise<ExitCode>;
  /** Starts nothing more, and lets the running call finish. A second time, cancels it unless it is a decision. */
  stop(): void;
}

export function serve(registry: Registry, input: Readable, { cwd, env, stdout, stderr }: Terminal): Serving {
  let exit: ExitCode = EXIT.ok;
  let stopping = false;
  let inputFailed = false;

  function log(line: string): void {
    try {
      stderr.write(`jpack mcp: ${sanitize(line)}\n`);
    } catch {
      // A client need not keep stderr open.
    }
  }

  function stop(): void {
    if (stopping) queue.cancelRunning();
    stopping = true;
    queue.halt();
    input.destroy();
  }

  function write(line: string): void {
    try {
      if (exit === EXIT.ok) stdout.write(line);
    } catch (error) {
      if (!(error instanceof OutputError)) throw error;
      // Nobody would hear of a further decision, so none is made.
      exit = EXIT.io;
      log(`cannot write the output: ${error.message}`);
      stop();
      queue.cancelRunning();
    }
  }

  function unreadable(error: unknown): void {
    inputFailed = true;
    log(`cannot read the input: ${describeSystemError(error)}`);
  }

  const transport = new LineTransport(write);
  const queue = new Queue(transport, input);
  const tools = toolsOf(registry);
  const connection = serveStdio(() => makeServer({ cwd, env, tools, queue, log }), { transport });

  async function run(): Promise<ExitCode> {
    await listen(input, READING, (inbound, bytes) => queue.push(withCheckedParams(inbound), bytes), unreadable);
    await queue.drained();
    await connection.close();
    return inputFailed ? EXIT.io : exit;
  }

  return { done: run(), stop };
}
