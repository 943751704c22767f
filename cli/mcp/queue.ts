import type { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Inbound } from "../protocol/jsonrpc/message.ts";
import { CANCELLED, cancels, isSubscription, type LineTransport, type Pending } from "../protocol/jsonrpc/transport.ts";
import { BACKLOG } from "./limits.ts";

const SHUTTING_DOWN = { code: -32000, message: "the server is shutting down, and did not start this request" };
/** After this long, pings no longer wait for the running call. */
const PING_PATIENCE_MS = 250;

/** Something to do in its turn between two messages. */
interface Marker {
  readonly kind: "marker";
  readonly reach: () => void;
}

interface Waiting {
  readonly inbound: Inbound | Marker;
  readonly bytes: number;
}

/** Lets input and signals in. One turn may end before the event loop has polled for them; two cannot. */
async function poll(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Gives messages to the transport in order, each request only when the one before it has ended. */
export class Queue {
  /** It is `silent` once it has been cancelled. */
  running: Pending | undefined;
  private readonly transport: LineTransport;
  private readonly input: Pick<Readable, "pause" | "resume" | "isPaused">;
  private waiting: Waiting[] = [];
  private bytes = 0;
  private startedAt = 0;
  private committed = false;
  private halted = false;
  private working: Promise<void> | undefined;

  constructor(transport: LineTransport, input: Queue["input"]) {
    this.transport = transport;
    this.input = input;
  }

  push(inbound: Inbound | Marker, bytes: number): void {
    if (inbound.kind === "notification" && inbound.method === CANCELLED) {
      this.withdraw(inbound);
      return;
    }
    this.waiting.push({ inbound, bytes });
    this.bytes += bytes;
    if (this.isFull()) this.input.pause();
    // Starting a moment later lets a cancel in the same chunk arrive first.
    this.working ??= Promise.resolve().then(() => this.work());
  }

  /** The running call will be answered even if it is cancelled. */
  commit(): void {
    this.committed = true;
  }

  cancelRunning(): void {
    if (this.running && !this.committed) this.running.silent = true;
  }

  /** Long work calls this between its parts. False once it has been cancelled. */
  async yieldToInput(): Promise<boolean> {
    await poll();
    // A ping that passed a marker would be answered on the wrong side of a batch.
    const isLate = performance.now() - this.startedAt > PING_PATIENCE_MS;
    if (isLate && !this.waiting.some(({ inbound }) => inbound.kind === "marker")) {
      const pings = this.take((inbound) => inbound.kind === "request" && inbound.method === "ping");
      for (const ping of pings) this.transport.accept(ping);
    }
    return !this.running?.silent;
  }

  /** No further request starts. Each that waits is told so. */
  halt(): void {
    this.halted = true;
  }

  async drained(): Promise<void> {
    await this.working;
    await this.transport.drained();
  }

  private isFull(): boolean {
    return this.waiting.length >= BACKLOG.messages || this.bytes >= BACKLOG.bytes;
  }

  private released({ inbound, bytes }: Waiting): Inbound | Marker {
    this.bytes -= bytes;
    if (this.input.isPaused() && !this.isFull()) this.input.resume();
    return inbound;
  }

  private take(wanted: (inbound: Inbound) => boolean): Inbound[] {
    const isWanted = ({ inbound }: Waiting): boolean => inbound.kind !== "marker" && wanted(inbound);
    const taken = this.waiting.filter(isWanted);
    if (taken.length > 0) this.waiting = this.waiting.filter((entry) => !isWanted(entry));
    return taken.map((entry) => this.released(entry) as Inbound);
  }

  private withdraw(cancel: Inbound): void {
    this.take((inbound) => inbound.kind === "request" && cancels(cancel, inbound.id));
    // The SDK is not told of this one: it would stay silent, and nothing would show when the call has ended.
    if (this.running && cancels(cancel, this.running.id)) this.cancelRunning();
    else this.transport.accept(cancel);
  }

  private async work(): Promise<void> {
    for (let next = this.waiting.shift(); next; next = this.waiting.shift()) {
      const inbound = this.released(next);
      if (inbound.kind === "marker") inbound.reach();
      else if (inbound.kind !== "request" || isSubscription(inbound)) this.transport.accept(inbound);
      else if (this.halted) this.transport.accept({ kind: "fault", id: inbound.id, ...SHUTTING_DOWN });
      else {
        [this.startedAt, this.committed] = [performance.now(), false];
        this.running = this.transport.accept(inbound);
        await this.running?.settled;
        this.running = undefined;
        // A cancel or a signal that came during that request must be seen before the next one starts.
        if (this.waiting.length > 0) await poll();
      }
    }
    this.working = undefined;
  }
}
