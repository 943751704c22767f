// A batch: JSON Lines in and out, one answer for each line, in order.
import type { IncomingMessage, ServerResponse } from "node:http";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { MIB } from "../core/json/limits.ts";
import { stringify } from "../core/json/stringify.ts";
import { answerMembers, type Policy, type ServedDecision } from "../workspace/service.ts";
import type { Allowance } from "./allowance.ts";
import type { Metrics } from "./metrics.ts";
import { busy, internalFault, problemDetails, statusOf } from "./problem.ts";
import { type BatchLine, REQUEST_BYTES, readLine, tooLarge } from "./request.ts";

const NEWLINE = 0x0a;
const GROUP_LINES = 256;
/** Many clients send a whole batch before they read any of it, so this much of the answer may wait for them. */
const UNREAD_BYTES = 64 * MIB;
const POLL_MS = 20;

export interface BatchOptions {
  readonly policy: Policy;
  readonly metrics: Metrics;
  readonly allowance: Allowance;
  /** How long the client may neither send nor read. */
  readonly idleMs: number;
  readonly isStopping: () => boolean;
}

/** Splits chunks into lines. A line that is too long is dropped as it arrives, and stands as a refusal. */
class Lines {
  private pieces: Buffer[] = [];
  /** Of the line that has not ended yet. */
  private length = 0;

  get heldBytes(): number {
    return this.length > REQUEST_BYTES ? 0 : this.length;
  }

  /** With no chunk, the input has ended. */
  *push(chunk: Buffer | undefined): Generator<Result<Buffer>> {
    if (chunk === undefined) {
      if (this.length > 0) yield this.take();
      return;
    }
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.add(chunk.subarray(start, end));
      yield this.take();
      start = end + 1;
    }
    this.add(chunk.subarray(start));
  }

  private add(piece: Buffer): void {
    this.length += piece.length;
    if (this.length > REQUEST_BYTES) this.pieces = [];
    else this.pieces.push(piece);
  }

  private take(): Result<Buffer> {
    const line = this.length > REQUEST_BYTES ? tooLarge() : ok(Buffer.concat(this.pieces));
    this.pieces = [];
    this.length = 0;
    return line;
  }
}

interface Answered {
  readonly ref?: string | undefined;
  readonly result: Result<ServedDecision>;
}

async function answer(policy: Policy, line: Result<Buffer>): Promise<Answered> {
  const { ref, request }: BatchLine = line.ok ? readLine(line.value) : { request: line };
  return { ref, result: request.ok ? await policy.decide(request.value) : request };
}

function tooSlow(): Failure {
  return refuse("REQUEST-TIMEOUT", EXIT.io, "the client stopped sending, or stopped reading");
}

class Batch {
  private readonly response: ServerResponse;
  private readonly options: BatchOptions;
  private readonly lines = new Lines();
  private answered = 0;
  private held = 0;

  constructor(response: ServerResponse, options: BatchOptions) {
    this.response = response;
    this.options = options;
  }

  /** Gives what stopped it, if anything did. */
  async run(request: IncomingMessage): Promise<Failure | undefined> {
    const chunks: AsyncIterator<Buffer> = request[Symbol.asyncIterator]();
    try {
      for (;;) {
        const chunk = await this.next(chunks);
        if (!chunk.ok) return chunk;
        const ready = [...this.lines.push(chunk.value)];
        for (let start = 0; start < ready.length; start += GROUP_LINES) {
          const stop = (await this.decide(ready.slice(start, start + GROUP_LINES))) ?? (await this.room());
          if (stop) return stop;
        }
        if (chunk.value === undefined) return undefined;
        const full = await this.room();
        if (full) return full;
      }
    } finally {
      this.options.allowance.release(this.held);
    }
  }

  /** The line that ends a batch which did not reach its end. */
  stopLine({ refusal }: Failure): string {
    return `${stringify({ ...problemDetails(refusal), stopped: true, answered: this.answered })}\n`;
  }

  private next(chunks: AsyncIterator<Buffer>): Promise<Result<Buffer | undefined>> {
    const { idleMs, isStopping } = this.options;
    const deadline = performance.now() + idleMs;
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        if (isStopping()) settle(stopping());
        else if (performance.now() > deadline) settle(tooSlow());
      }, 10 * POLL_MS);
      function settle(result: Result<Buffer | undefined>): void {
        clearInterval(timer);
        resolve(result);
      }
      chunks.next().then(
        ({ value, done }) => settle(ok(done ? undefined : value)),
        () => settle(refuse("INPUT-READ", EXIT.io, "the connection failed")),
      );
    });
  }

  private async decide(group: readonly Result<Buffer>[]): Promise<Failure | undefined> {
    const { policy, metrics, isStopping } = this.options;
    if (isStopping()) return stopping();
    let text = "";
    let stop: Failure | undefined;
    // The whole group is decided before any is awaited, so that its records share one sync.
    for (const { ref, result } of await Promise.all(group.map((line) => answer(policy, line)))) {
      if (!result.ok && statusOf(result.refusal) >= 500) {
        stop = result;
        break;
      }
      if (result.ok) metrics.countDecision(policy, result.value.decision.disposition, result.value.rehearsal === true);
      const members = result.ok ? answerMembers(policy, result.value) : problemDetails(result.refusal);
      text += `${stringify({ line: ++this.answered, ref, ...members })}\n`;
    }
    if (text !== "") this.response.write(text);
    await yieldToOthers();
    return stop;
  }

  /** Waits while the client is far behind, and counts what is held for it against the server's allowance. */
  private async room(): Promise<Failure | undefined> {
    const { allowance, idleMs } = this.options;
    const deadline = performance.now() + idleMs;
    for (;;) {
      if (this.response.destroyed) return refuse("INPUT-READ", EXIT.io, "the client has left");
      const unread = this.response.writableLength;
      const holding = unread + this.lines.heldBytes;
      allowance.release(this.held);
      const isGranted = allowance.reserve(holding);
      this.held = isGranted ? holding : 0;
      if (!isGranted) return busy();
      if (unread <= UNREAD_BYTES) return undefined;
      if (performance.now() > deadline) return tooSlow();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}

function stopping(): Failure {
  return refuse("SERVE-STOPPING", EXIT.io, "the server is shutting down", { hint: "send the other lines again" });
}

export async function serveBatch(
  request: IncomingMessage,
  response: ServerResponse,
  options: BatchOptions,
): Promise<void> {
  const batch = new Batch(response, options);
  response.writeHead(200, { "content-type": "application/x-ndjson" });
  const stop = await batch.run(request).catch(internalFault);
  response.end(stop && batch.stopLine(stop));
  // A client that will not read its answer, or that still has lines to send, must not keep the connection.
  const cut = setTimeout(() => request.socket.destroy(), options.idleMs).unref();
  if (!stop) response.once("finish", () => clearTimeout(cut));
}
