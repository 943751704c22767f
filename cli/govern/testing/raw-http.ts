import { createServer } from "node:http";
import { respond } from "./raw-server.ts";

/** The raw server on loopback, answering with JSON or with events. `/moved` redirects to it. */
export async function rawHttp(folder, style) {
  const headers = [];
  const lost = { session: false };
  const server = createServer(async (request, response) => {
    headers.push(request.headers);
    if (request.url === "/moved") return response.writeHead(307, { location: "/mcp" }).end();
    if (request.method !== "POST") return response.writeHead(405).end();
    const line = Buffer.concat(await Array.fromAsync(request)).toString();
    lost.session &&= !line.includes('"initialize"');
    if (lost.session) return response.writeHead(404).end();
    const send = (text) => {
      if (style === "json") return response.writeHead(200, { "content-type": "application/json" }).end(text);
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(`: hello\r\n\r\nevent: message\r\ndata: ${text.replace(",", ",\r\ndata:")}\r\n\r\n`);
    };
    respond(folder, line, send, () => request.socket.destroy());
    if (JSON.parse(line).id === undefined) response.writeHead(202).end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, headers, lost, stop, [Symbol.dispose]: stop };
}
