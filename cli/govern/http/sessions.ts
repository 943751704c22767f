import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/server";
import { LIMITS } from "../limits.ts";
import type { ClientSession } from "../serve/mcp-server.ts";
import type { Relay } from "../serve/relay.ts";

interface Open {
  readonly session: ClientSession;
  readonly transport: Transport;
}

/** The sessions of 2025-11-25, which carry cancellations and notices. One never stands in for a token. */
export class Sessions {
  private readonly relay: Relay;
  /** The least recently used first. */
  private readonly open = new Map<string, Open>();

  constructor(relay: Relay) {
    this.relay = relay;
  }

  /** Another caller's session does not exist. */
  find(id: string, subject: string | null): Transport | undefined {
    const found = this.open.get(id);
    if (found?.session.subject !== subject) return undefined;
    this.open.delete(id);
    this.open.set(id, found);
    return found.transport;
  }

  /** Clients often leave without ending their session, so a caller's oldest gives way to a new one. */
  async begin(session: ClientSession): Promise<Transport> {
    const transport: Transport = new Transport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => {
        const own = [...this.open.values()].filter((other) => other.session.subject === session.subject);
        if (own.length >= LIMITS.sessionsPerCaller) void own[0]?.session.server.close();
        this.open.set(id, { session, transport });
        this.relay.join(session);
        session.server.onclose = () => {
          this.open.delete(id);
          this.relay.leave(session);
        };
      },
    });
    await session.server.connect(transport);
    return transport;
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.values()].map(({ session }) => session.server.close()));
  }
}
