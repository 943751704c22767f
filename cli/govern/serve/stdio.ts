import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { listen } from "../../protocol/jsonrpc/listen.ts";
import { LineTransport } from "../../protocol/jsonrpc/transport.ts";
import { LOCAL_CALLER } from "../judge/facts.ts";
import { messagesOf } from "../limits.ts";
import type { Governor } from "./governor.ts";
import { mcpServer, type Origin } from "./mcp-server.ts";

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
  const origin: Origin = ({ mcpReq }) => {
    const pending = transport.pending(mcpReq.id);
    return pending && { caller: LOCAL_CALLER, arguments: pending.arguments };
  };
  let announce = (): void => {};
  governor.listeners.add(() => announce());
  const served = serveStdio(
    () => {
      const server = mcpServer(governor, origin);
      announce = () => void server.sendToolListChanged().catch(() => {});
      return server;
    },
    { transport },
  );
  return {
    ended: listen(process.stdin, messagesOf(governor.setup.config.maxMessageBytes), (inbound) =>
      transport.accept(inbound),
    ),
    async close() {
      process.stdin.destroy();
      await transport.drained();
      await served.close();
      // Output that nobody reads would keep the process alive, and on Deno so would a read of stdin.
      setTimeout(() => process.exit(), LINGER_MS).unref();
    },
  };
}
