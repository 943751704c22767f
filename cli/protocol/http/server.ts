import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Readable } from "node:stream";
import { describeSystemError, errorCode } from "../../host/system-error.ts";

const HEADERS_MS = 10_000;
const CHECK_EVERY_MS = 1000;
/** Longer than load balancers keep an idle connection, so that they never reuse one that is being closed. */
const KEEP_ALIVE_MS = 75_000;
const DRAIN_POLL_MS = 10;
/** One read can bring ten thousand pipelined requests, and even a refusal of each would have to be held. */
const MOST_PIPELINED = 1000;

export interface Listener {
  /** Such as `http://127.0.0.1:8181`, with the port that was taken. */
  readonly origin: string;
  /** Takes no more connections, gives the answers under way `graceMs` to leave, and cuts what is left. */
  drain(graceMs: number): Promise<void>;
}

export type Handler = (request: IncomingMessage, response: ServerResponse) => void;

/** Gives the reason as a sentence if it cannot listen. Only headers have a time limit here: `readBody` has its own. */
export async function listenHttp(host: string, port: number, handle: Handler): Promise<Listener | string> {
  let unanswered = 0;
  const connections = new WeakMap<Socket, { unanswered: number }>();
  const limits = { headersTimeout: HEADERS_MS, requestTimeout: 0, connectionsCheckingInterval: CHECK_EVERY_MS };
  const server = createServer(limits, (request, response) => {
    const { socket } = request;
    const connection = connections.get(socket) ?? { unanswered: 0 };
    if (connection.unanswered === 0) connections.set(socket, connection);
    if (connection.unanswered >= MOST_PIPELINED) return void socket.destroy();
    unanswered++;
    connection.unanswered++;
    response.on("close", () => {
      unanswered--;
      connection.unanswered--;
    });
    handle(request, response);
  });
  server.keepAliveTimeout = KEEP_ALIVE_MS;

  const bare = host.replace(/^\[(.*)\]$/, "$1");
  const shown = bare.includes(":") ? `[${bare}]` : bare;
  const error = await new Promise<unknown>((resolve) => {
    server.on("error", resolve).listen(port, bare, () => resolve(undefined));
  });
  if (error) {
    const cause = errorCode(error) === "EADDRINUSE" ? "the port is in use" : describeSystemError(error);
    return `cannot listen on ${shown}:${port}: ${cause}`;
  }
  return {
    origin: `http://${shown}:${(server.address() as AddressInfo).port}`,
    async drain(graceMs) {
      server.close();
      const deadline = performance.now() + graceMs;
      do await new Promise((resolve) => setTimeout(resolve, DRAIN_POLL_MS));
      while (unanswered > 0 && performance.now() < deadline);
      server.closeAllConnections();
    },
  };
}

export interface BodyLimits {
  readonly bytes: number;
  /** For the whole body. No limit unless given. */
  readonly milliseconds?: number;
  /** Asked about each chunk, by a server that bounds what all of its requests hold together. */
  readonly admit?: (bytes: number) => boolean;
}

/** Why there is no body. `broken` means that the peer left, or the connection failed. */
export type BodyFault = "too-long" | "no-room" | "too-slow" | "broken";

/** Never holds more than the limit. After a fault the rest is read and dropped, so an answer can still be sent. */
export function readBody(body: Readable, limits: BodyLimits): Promise<Buffer<ArrayBuffer> | BodyFault> {
  return new Promise((resolve) => {
    let chunks: Buffer[] | undefined = [];
    let size = 0;
    const timer = limits.milliseconds === undefined ? undefined : setTimeout(settle, limits.milliseconds, "too-slow");
    function settle(result: Buffer<ArrayBuffer> | BodyFault): void {
      clearTimeout(timer);
      chunks = undefined;
      resolve(result);
    }
    const broken = (): void => settle("broken");
    body.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > limits.bytes) settle("too-long");
      else if (chunks && limits.admit?.(chunk.length) === false) settle("no-room");
      chunks?.push(chunk);
    });
    body.on("end", () => chunks && settle(Buffer.concat(chunks, size)));
    body.on("error", broken);
    body.on("close", broken);
    if (body.destroyed) broken();
  });
}

/** Aborts if the caller leaves before the answer is complete. */
export function departure(response: ServerResponse): AbortSignal {
  const controller = new AbortController();
  response.once("close", () => response.writableEnded || controller.abort());
  return controller.signal;
}
