// The yardstick for `serve`: it parses each body and answers. `native` uses Bun's own server in place of node:http.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const ANSWER = '{"disposition":{"kind":"outcome"}}';
const headers = { "content-type": "application/json" };

if (process.argv[2] === "native") {
  const { port } = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      await request.json();
      return new Response(ANSWER, { headers });
    },
  });
  console.log(`listening on http://127.0.0.1:${port}`);
} else {
  const server = createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk));
    request.on("end", () => {
      JSON.parse(Buffer.concat(chunks).toString());
      response.writeHead(200, headers).end(ANSWER);
    });
  });
  server.listen(0, "127.0.0.1", () => {
    console.log(`listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  });
}
