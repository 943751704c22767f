import type { Transport } from "@modelcontextprotocol/client";
import { quote } from "../../core/diagnostic/text.ts";
import { listen } from "../../protocol/jsonrpc/listen.ts";
import type { Reading } from "../../protocol/jsonrpc/message.ts";
import { LineTransport } from "../../protocol/jsonrpc/transport.ts";
import { type Launch, launch } from "./child.ts";
import { forClient } from "./exact.ts";

/** From closing a server's stdin to SIGTERM. */
const PATIENCE_MS = 1000;
/** How long the last output of a server that has exited may take to arrive. */
const LAST_WORDS_MS = 100;

/** One way to a server. */
export interface Link {
  readonly transport: Transport;
  /** Why it has ended by itself, if that is known. */
  ending(): string | undefined;
  /** Resolves once nothing of it is left. */
  close(): Promise<void>;
}

export function childLink(server: Omit<Launch, "role">, messages: Reading): Link {
  const child = launch({ ...server, role: "server" });
  const { stdin, stdout } = child.streams;
  const lines = new LineTransport((line) => void (stdin?.writable && stdin.write(line)));
  let ending: string | undefined;
  const heard =
    stdout &&
    listen(stdout, { ...messages, responses: true }, (inbound) => {
      const message = forClient(inbound);
      if (message) lines.accept(message);
    });
  const exited = child.exited.then((exit) => {
    if (!exit.started) ending = `cannot start ${quote(server.argv[0] ?? "")}: ${exit.cause}`;
    else ending = exit.code === null ? "it was ended by a signal" : `it exited with status ${exit.code}`;
  });
  const soon = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, LAST_WORDS_MS).unref());
  void Promise.race([heard, exited])
    .then(() => Promise.race([Promise.all([heard, exited]), soon()]))
    .then(() => lines.close());
  return {
    // By these two members the SDK knows a stdio server, whose silence at `server/discover` means the older protocol.
    transport: Object.assign(lines, { pid: undefined, stderr: undefined }),
    ending: () => ending,
    async close() {
      await lines.close();
      await child.stop(PATIENCE_MS);
    },
  };
}
