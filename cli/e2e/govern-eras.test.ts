import { expect, setDefaultTimeout, test } from "bun:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldStdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as OldHttp } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { jpack } from "../argv/testing/run.ts";
import { HTTP, JPACK, KEYS, started, tokenWith } from "../govern/testing/process.ts";
import { PAY_COMMAND, projectWith, script, until } from "../govern/testing/project.ts";
import { serveHttp } from "../govern/testing/sdk-server.ts";

setDefaultTimeout(120_000);

const SERVERS = ["legacy-stdio", "modern-stdio", "legacy-http", "modern-http"];
const entries = SERVERS.flatMap((server) =>
  ["greet", "change"].map((name) => [`${server}-${name}`, { server, name, tier: "readonly" }]),
);
const tools = { ...Object.fromEntries(entries), pay: PAY_COMMAND };
let pins: Promise<string>;

function projectFor(files) {
  const mcpServers = {
    "legacy-stdio": script("sdk-server.ts", "legacy"),
    "modern-stdio": script("sdk-server.ts", "modern"),
    "legacy-http": { url: `\${LEGACY}` },
    "modern-http": { url: `\${MODERN}` },
  };
  return projectWith({ mcpServers, tools, http: HTTP }, { "keys.json": KEYS, ...files });
}

async function pinned(env) {
  const root = projectFor();
  const { servers } = (await jpack(root, "govern pin --format json", { env })).json;
  expect(servers.map(({ protocolVersion }) => protocolVersion)).toEqual([
    "2025-11-25",
    "2026-07-28",
    "2025-11-25",
    "2026-07-28",
  ]);
  return Bun.file(`${root}/jpack.govern.pins.json`).text();
}

test.each([
  ["2025-11-25", "stdio"],
  ["2026-07-28", "stdio"],
  ["2025-11-25", "HTTP"],
  ["2026-07-28", "HTTP"],
])("a %s client on %s reaches servers of both eras on both transports", async (era, door) => {
  using legacy = serveHttp("legacy");
  using modern = serveHttp("modern");
  const env = { PATH: process.env.PATH, LEGACY: legacy.url.href, MODERN: modern.url.href };
  pins ??= pinned(env);
  const root = projectFor({ "jpack.govern.pins.json": await pins });
  await using governor = door === "HTTP" ? started(root, ["--http", "--port", "0"], env) : undefined;

  const old = era === "2025-11-25";
  let changes = 0;
  const listChanged = { tools: { autoRefresh: false, debounceMs: 0, onChanged: () => changes++ } };
  const client = new (old ? OldClient : Client)(
    { name: "test", version: "1" },
    { listChanged, versionNegotiation: { mode: { pin: era } } },
  );
  const requestInit = { headers: { authorization: `Bearer ${await tokenWith()}` } };
  await client.connect(
    governor
      ? new (old ? OldHttp : StreamableHTTPClientTransport)(new URL(await governor.address()), { requestInit })
      : new (old ? OldStdio : StdioClientTransport)({ command: JPACK, args: ["govern"], cwd: root, env }),
  );
  await using _ = { [Symbol.asyncDispose]: () => client.close() };
  // The older SDK drops progress that arrives in one chunk with its result, so the test looks at what arrives.
  const arrived = [];
  const { onmessage } = client.transport;
  client.transport.onmessage = (message, ...rest) => {
    if (message.method === "notifications/progress") arrived.push(message.params);
    if (message.result?.structuredContent) arrived.push("result");
    onmessage(message, ...rest);
  };
  const call = (name, given, options) =>
    client.callTool({ name, arguments: given }, ...(old ? [undefined, options] : [options]));
  const listed = async () => (await client.listTools()).tools.map(({ name }) => name);

  expect(await listed()).toEqual([...Object.keys(tools), "govern_status"]);
  for (const [index, server] of SERVERS.entries()) {
    arrived.length = 0;
    const { structuredContent } = await call(`${server}-greet`, { region: "é" }, { onprogress: () => {} });
    expect(structuredContent).toEqual({ region: "é", header: server === "modern-http" ? "=?base64?w6k=?=" : null });
    expect(arrived).toMatchObject([{ progress: 1, total: 2 }, "result"]);
    await call(`${server}-change`, {});
    await until(() => changes === index + 1);
    expect(await listed()).not.toContain(`${server}-change`);
  }
  expect((await call("pay", { amount: 1 })).structuredContent.exitCode).toBe(0);
  expect(await call("pay", { amount: 500 })).toMatchObject({
    isError: true,
    _meta: { "jpack/govern": { verdict: "HOLD" } },
  });
});
