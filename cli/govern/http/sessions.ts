import { type Server, WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/server";
import { LIMITS } from "../limits.ts";

interface Session {
  readonly subject: string | null;
  readonly server: Server;
  readonly transport: Transport;
}

/** The sessions of 2025-11-25, which carry cancellations and notices. One never stands in for a token. */
export class Sessions {
  /** The least recently used first. */
  private readonly open = new Map<string, Session>();

  /** Another caller's session does not exist. */
  find(id: string, subject: string | null): Transport | undefined {
    const session = this.open.get(id);
    if (session?.subject !== subject) return undefined;
    this.open.delete(id);
    this.open.set(id, session);
    return session.transport;
  }

  /** Clients often leave without ending their session, so a caller's oldest gives way to a new one. */
  async begin(server: Server, subject: string | null): Promise<Transport> {
    const transport: Transport = new Transport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => {
        const own = [...this.open.values()].filter((session) => session.subject === subject);
        if (own.length >= LIMITS.sessionsPerCaller) void own[0]?.server.close();
        this.open.set(id, { subject, server, transport });
        server.onclose = () => this.open.delete(id);
      },
    });
    await server.connect(transport);
    return transport;
  }

  announce(): void {
    for (const { server } of this.open.values()) void server.sendToolListChanged().catch(() => {});
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.values()].map(({ server }) => server.close()));
  }
}
