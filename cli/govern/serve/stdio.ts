import { setImmediate as nextTurn } from "node:timers/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { listen } from "../../protocol/jsonrpc/listen.ts";
import type { Inbound } from "../../protocol/jsonrpc/message.ts";
import { isSubscription, LineTransport } from "../../protocol/jsonrpc/transport.ts";
import { LOCAL_CALLER } from "../judge/facts.ts";
import { messagesOf } from "../limits.ts";
import type { Governor } from "./governor.ts";
import { ClientSession, type Receipts } from "./mcp-server.ts";

const LINGER_MS = 500;

/** A way in for callers. */
export interface Door {
  /** Resolves when the caller has gone. */
  readonly ended: Promise<void>;
  /** Called once the governor has answered every call. */
  close(): Promise<void>;
}

/** A write that blocked on a caller who has stopped reading would keep timeouts and signals from being heard. */
function stdoutWriter(onClosed: () => void): (line: string) => void {
  // Deno's `process.stdout` does block.
  const { Deno } = globalThis as { Deno?: { stdout: { writable: WritableStream<Uint8Array> } } };
  const writer = Deno?.stdout.writable.getWriter();
  if (writer) return (line) => void writer.write(Buffer.from(line)).catch(onClosed);
  process.stdout.on("error", onClosed);
  return (line) => void process.stdout.write(line);
}

export function stdioDoor(governor: Governor): Door {
  const transport = new LineTransport(stdoutWriter(() => process.stdin.destroy()));
  const { relay } = governor;
  const sessionId = crypto.randomUUID();
  const receipts: Receipts = ({ mcpReq }) => {
    const call = transport.pending(mcpReq.id);
    return call && { caller: LOCAL_CALLER, call, sessionId };
  };
  let session: ClientSession | undefined;
  const served = serveStdio(
    () => {
      if (session) relay.leave(session);
      session = new ClientSession(governor, LOCAL_CALLER, receipts);
      relay.join(session);
      return session.server;
    },
    { transport },
  );

  async function receive(inbound: Inbound): Promise<void> {
    const request = transport.accept(inbound);
    if (!request || !isSubscription(request)) return;
    // If this is the first request, the SDK has yet to make the session.
    if (!session) await nextTurn();
    if (session) await relay.listen(session, request.params, request.settled);
  }

  const reading = { ...messagesOf(governor.setup.config.maxMessageBytes), responses: relay.asksClients };
  return {
    ended: listen(process.stdin, reading, (inbound) => void receive(inbound)),
    async close() {
      process.stdin.destroy();
      await transport.drained();
      await served.close();
      // Output that nobody reads would keep the process alive, and on Deno so would a read of stdin.
      setTimeout(() => process.exit(), LINGER_MS).unref();
    },
  };
}
