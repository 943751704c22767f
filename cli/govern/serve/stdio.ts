import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Stream } from "../../argv/terminal.ts";
import { listen } from "../../mcp/transport/listen.ts";
import { LineTransport } from "../../mcp/transport/transport.ts";
import { LOCAL_CALLER } from "../judge/facts.ts";
import { MESSAGES } from "../limits.ts";
import type { Governor } from "./governor.ts";
import { mcpServer, type Origin } from "./mcp-server.ts";

/** A way in for callers. */
export interface Door {
  /** Resolves when the caller has gone. */
  readonly ended: Promise<void>;
  /** Called once the governor has answered every call. */
  close(): Promise<void>;
}

export function stdioDoor(governor: Governor, stdout: Stream): Door {
  const transport = new LineTransport((line) => {
    try {
      stdout.write(line);
    } catch {
      // Nobody is reading, so nothing more may be carried out.
      process.stdin.destroy();
    }
  });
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
    ended: listen(process.stdin, MESSAGES, (inbound) => transport.accept(inbound)),
    async close() {
      process.stdin.destroy();
      await transport.drained();
      await served.close();
    },
  };
}
