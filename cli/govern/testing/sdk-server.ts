// A server on the SDK, which speaks one protocol revision only and lists one tool a page.
import { createMcpHandler, Server, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";

function serverFor(world, announce) {
  const server = new Server({ name: "sdk", version: "1" }, { capabilities: { tools: { listChanged: true } } });
  const properties = { region: { type: "string", "x-mcp-header": "Region" } };
  server.setRequestHandler("tools/list", ({ params }) => {
    const names = ["filler", "greet", "change"];
    const at = Number(params?.cursor ?? 0);
    const description = names[at] === "change" ? `edition ${world.edition}` : "steady";
    const tools = [{ name: names[at], description, inputSchema: { type: "object", properties } }];
    return at < 2 ? { tools, nextCursor: String(at + 1) } : { tools };
  });
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq, http }) => {
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken !== undefined)
      await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 1, total: 2 } });
    if (params.name === "change") {
      world.edition++;
      await (announce ?? (() => server.sendToolListChanged()))();
    }
    const header = http?.req?.headers.get("mcp-param-region") ?? null;
    return { content: [], structuredContent: { region: params.arguments.region, header } };
  });
  return server;
}

export function serveHttp(era) {
  const world = { edition: 1 };
  const modern = createMcpHandler(() => serverFor(world, () => modern.notify.toolsChanged()), { legacy: "reject" });
  const sessions = new Map();
  async function legacy(request) {
    const known = sessions.get(request.headers.get("mcp-session-id"));
    if (known) return known.handleRequest(request);
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await serverFor(world).connect(transport);
    return transport.handleRequest(request);
  }
  return Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: era === "modern" ? (request) => modern.fetch(request) : legacy,
  });
}

if (import.meta.main) {
  const world = { edition: 1 };
  if (process.argv[2] === "modern") serveStdio(() => serverFor(world), { legacy: "reject" });
  else await serverFor(world).connect(new StdioServerTransport());
}
