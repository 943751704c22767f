import type { Readable } from "node:stream";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { EXIT, type ExitCode } from "../core/diagnostic/result.ts";
import { sanitize } from "../core/diagnostic/text.ts";
import { describeSystemError } from "../host/system-error.ts";
import { OutputError, type Terminal } from "../host/terminal.ts";
import { listen } from "../protocol/jsonrpc/listen.ts";
import type { Inbound } from "../protocol/jsonrpc/message.ts";
import { LineTransport } from "../protocol/jsonrpc/transport.ts";
import type { Connection } from "./call.ts";
import { READING } from "./limits.ts";
import { withCheckedParams } from "./params.ts";
import { Queue } from "./queue.ts";
import { BatchWriter, Revision } from "./revisions.ts";
import { makeServer } from "./server.ts";

export interface Serving {
  /** Resolves when the input has ended or `stop` was called, and all that had started is answered. */
  readonly done: Promise<ExitCode>;
  /** Starts nothing more, and lets the running call finish. A second time, cancels it unless it is a decision. */
  stop(): void;
}

export type Offer = Pick<Connection, "tools" | "config">;

export function serve({ tools, config }: Offer, input: Readable, { cwd, env, stdout, stderr }: Terminal): Serving {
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

  const revision = new Revision();
  const writer = new BatchWriter(write);
  const transport = new LineTransport((line) => writer.write(line));
  const queue = new Queue(transport, input);
  const connection = serveStdio(() => makeServer({ cwd, env, config, tools, queue, log }), { transport });

  function receive(inbound: Inbound, bytes: number, line?: Uint8Array): void {
    const batch = revision.batchIn(inbound, line);
    if (batch) {
      queue.push({ kind: "marker", reach: () => writer.begin() }, 0);
      for (const message of batch) receive(message, 0);
      queue.push({ kind: "marker", reach: () => writer.end() }, bytes);
    } else queue.push(withCheckedParams(revision.check(inbound)), bytes);
  }

  async function run(): Promise<ExitCode> {
    await listen(input, READING, receive, unreadable);
    await queue.drained();
    await connection.close();
    return inputFailed ? EXIT.io : exit;
  }

  return { done: run(), stop };
}
