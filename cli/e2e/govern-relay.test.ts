import { expect, setDefaultTimeout, test } from "bun:test";
import { Client, LOG_LEVEL_META_KEY, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { jpack } from "../argv/testing/run.ts";
import { fact, packWith, rule } from "../core/evaluate/testing/packs.ts";
import { KINDS } from "../govern/setup/shape.ts";
import { callText, HTTP, JPACK, KEYS, started, tokenWith } from "../govern/testing/process.ts";
import { logOf, projectWith, script, summary, until } from "../govern/testing/project.ts";
import { RICH_TOOLS } from "../govern/testing/rich-server.ts";

setDefaultTimeout(120_000);

const env = { PATH: process.env.PATH };
const REVISIONS = { legacy: "2025-11-25", modern: "2026-07-28" };
const TRACEPARENT = "00-0af7651916cd43dd8448eb211c80319c-00f067aa0ba902b7-01";

async function projectFor(era, server, { servers, tools, files } = {}) {
  const config = {
    mcpServers: { rich: { type: "stdio", ...script("rich-server.ts", era), ...server }, ...servers },
    tools: Object.fromEntries(RICH_TOOLS.map((name) => [name, { server: "rich", tier: "readonly", ...tools?.[name] }])),
    http: { ...HTTP, claims: ["groups"] },
  };
  const root = projectWith(config, { "keys.json": KEYS, ...files });
  expect((await jpack(root, "govern pin --format json", { env })).json.status).toBe("pinned");
  return root;
}

/** `to` is a project's root, for stdio, or a governor that serves HTTP. The client answers with its subject's name. */
async function clientOf(to, era, claims = { sub: "Ada" }) {
  const capabilities = { elicitation: {}, sampling: {}, roots: {} };
  const mode = era === "modern" ? { pin: REVISIONS.modern } : "legacy";
  const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode } });
  const heard = [];
  client.fallbackNotificationHandler = async (notice) => void heard.push(notice);
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: claims.sub } }));
  client.setRequestHandler("sampling/createMessage", () => ({
    model: "m",
    role: "assistant",
    content: { type: "text", text: "Hi" },
  }));
  client.setRequestHandler("roots/list", () => ({ roots: [{ uri: "file:///work" }] }));
  const requestInit = { headers: { authorization: `Bearer ${await tokenWith(claims)}` } };
  await client.connect(
    typeof to === "string"
      ? new StdioClientTransport({ command: JPACK, args: ["govern"], cwd: to, env })
      : new StreamableHTTPClientTransport(new URL(await to.address()), { requestInit }),
  );
  const call = (name, _meta) => client.callTool({ name, arguments: {}, _meta });
  return {
    client,
    call,
    said: async (name, meta) => JSON.parse((await call(name, meta)).content[0].text),
    heard: (method) =>
      heard.filter((notice) => notice.method === `notifications/${method}`).map(({ params }) => params),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

const ERAS = Object.keys(REVISIONS);
const PAIRINGS = ERAS.flatMap((client) =>
  ERAS.flatMap((server) => ["stdio", "HTTP"].map((door) => [client, door, server])),
);

test.each(PAIRINGS)("a %s client on %s gets every kind from a %s server", async (era, door, serverEra) => {
  const root = await projectFor(serverEra, { expose: KINDS, perCaller: true });
  await using governor = door === "HTTP" ? started(root, ["--http", "--port", "0"]) : undefined;
  await using it = await clientOf(governor ?? root, era);
  const { client, call, said, heard } = it;

  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual(["test://open", "shared://both"]);
  expect((await client.listResourceTemplates()).resourceTemplates).toHaveLength(1);
  const read = await client.readResource({ uri: "test://notes/1" });
  expect(read.contents[0].text).toBe("test://notes/1 from test");
  expect([read.ttlMs ?? 0, read.cacheScope ?? "private"]).toEqual([0, "private"]);
  expect((await client.listPrompts()).prompts).toMatchObject([{ name: "test-greeting" }]);
  const prompt = await client.getPrompt({ name: "test-greeting", arguments: { who: "Ada" } });
  expect(prompt.messages[0].content.text).toBe("Greet Ada");
  const ref = { type: "ref/prompt", name: "test-greeting" };
  expect((await client.complete({ ref, argument: { name: "who", value: "A" } })).completion.values).toEqual(["Ada"]);

  expect(await said("elicit")).toEqual({ action: "accept", content: { name: "Ada" } });
  expect(await said("sample")).toMatchObject({ content: { text: "Hi" } });
  expect(await said("roots")).toEqual({ roots: [{ uri: "file:///work" }] });

  if (era === "legacy") await client.setLoggingLevel("warning");
  await call("log", era === "modern" ? { [LOG_LEVEL_META_KEY]: "warning" } : undefined);
  await until(() => heard("message").length > 0);
  expect(heard("message")).toEqual([{ level: "error", data: "an error" }]);

  if (era === "legacy") await client.subscribeResource({ uri: "test://open" });
  else await client.listen({ resourceSubscriptions: ["test://open"], promptsListChanged: true });
  await until(async () => (await call("touch")) && heard("resources/updated").length > 0);
  await until(() => heard("prompts/list_changed").length > 0);
  expect(new Set(heard("resources/updated").map(({ uri }) => uri))).toEqual(new Set(["test://open"]));

  const trace = { traceparent: TRACEPARENT, tracestate: "a=b" };
  const meta = await said("meta", { ...trace, baggage: "unjudged=text" });
  expect([meta.traceparent, meta.tracestate, meta.baggage]).toEqual([TRACEPARENT, "a=b", undefined]);

  const log = logOf(root);
  expect(log.filter(({ tool }) => tool === "elicit")).toHaveLength(1);
  expect(log.find(({ tool }) => tool === "rich/resources").facts.arguments).toEqual({ uri: "test://notes/1" });
  expect(log.filter(({ kind }) => kind === "relay").map(({ method }) => method)).toEqual(
    expect.arrayContaining(["resources/list", "completion/complete", "elicitation/create", "notifications/message"]),
  );
  expect(JSON.stringify(log)).not.toContain("Your name?");
  expect((await jpack(root, "govern replay --format json")).json.status).toBe("same");
});

test.each(ERAS)("by default nothing of a %s server passes but tools, and status says so", async (era) => {
  const root = await projectFor(era, {});
  await using it = await clientOf(root, "legacy");
  expect(it.client.getServerCapabilities()).toEqual({ tools: { listChanged: true } });
  await expect(it.client.readResource({ uri: "test://open" })).rejects.toMatchObject({ code: -32601 });
  expect(JSON.stringify(await it.call("elicit").catch(String))).not.toContain("Ada");
  await it.call("log");
  await it.call("touch");
  expect([...it.heard("message"), ...it.heard("prompts/list_changed")]).toEqual([]);
  expect((await jpack(root, "govern status", { env })).stdout).toContain("withheld: resources, prompts, completions");
});

test("a pack judges reads and prompts, and each goes to the one server that has it", async () => {
  const judged = { pack: "reads", allow: ["yes"] };
  const reads = packWith({ rules: [rule("open", fact("/arguments/uri", "equals", "test://open"), "yes")] });
  const other = { ...script("rich-server.ts", "modern", "other"), expose: ["resources"] };
  const root = await projectFor(
    "legacy",
    { expose: ["resources", "prompts"], resources: judged, prompts: judged },
    { servers: { other }, files: { "packs/reads.pack.json": reads } },
  );
  await using it = await clientOf(root, "legacy");
  const outcome = (reply) =>
    reply.then(
      ({ contents }) => contents[0].text,
      ({ data, message }) => data?.["jpack/govern"].code ?? message,
    );
  const read = (uri) => outcome(it.client.readResource({ uri }));
  expect((await it.client.listResources()).resources.map(({ uri }) => uri)).toEqual(["test://open", "other://open"]);
  expect(await read("test://open")).toBe("test://open from test");
  expect(await read("other://notes/7")).toBe("other://notes/7 from other");
  expect(await read("other://unlisted")).toBe("other://unlisted from other");
  expect(await read("test://notes/7")).toBe("JPS-GOVERN-DENIED");
  for (const uri of ["test://a/../open", "test://a/%2E%2e/b", "test://%6fpen", "test://a\\b"])
    expect(await read(uri)).toBe("JPS-GOVERN-ARGUMENTS");
  expect(await read("shared://both")).toContain("more than one server");
  expect(await read("nowhere://x")).toContain("no server has");
  expect(await outcome(it.client.getPrompt({ name: "test-greeting" }))).toBe("JPS-GOVERN-DENIED");
  await expect(it.call("other/resources")).rejects.toMatchObject({ code: -32602 });
});

test("a shared server's question goes to nobody while two subjects have calls, and it gets no roots", async () => {
  const root = await projectFor("legacy", { expose: KINDS });
  await using governor = started(root, ["--http", "--port", "0"]);
  await using ada = await clientOf(governor, "legacy");
  await using bob = await clientOf(governor, "legacy", { sub: "Bob" });
  expect(await bob.said("pid")).toBe(await ada.said("pid"));
  expect((await bob.said("elicit")).content.name).toBe("Bob");
  expect((await bob.call("roots")).isError).toBe(true);
  void ada.call("hang").catch(() => {});
  await until(() => ada.heard("message").length > 0);
  expect((await bob.call("elicit")).content[0].text).toContain("cannot tell which client");
  await bob.call("log");
  expect([ada.heard("message").length, bob.heard("message").length]).toEqual([1, 0]);
});

test("perCaller gives each subject a server, and visibleTo hides a tool from lists, status and calls", async () => {
  const visibleTo = { groups: ["finance", "audit"] };
  const server = { perCaller: true, expose: ["resources"], resources: { tier: "readonly", visibleTo } };
  const root = await projectFor("legacy", server, { tools: { meta: { visibleTo } } });
  await using governor = started(root, ["--http", "--port", "0"]);
  await using ada = await clientOf(governor, "modern", { sub: "Ada", groups: ["staff", "audit"], email: "unlisted" });
  await using again = await clientOf(governor, "legacy", { sub: "Ada" });
  await using bob = await clientOf(governor, "modern", { sub: "Bob", groups: "auditors" });
  expect(await ada.said("pid")).toBe(await again.said("pid"));
  expect(await ada.said("pid")).not.toBe(await bob.said("pid"));

  await ada.said("meta");
  const { caller } = logOf(root).findLast(({ kind }) => kind === "call").facts;
  expect(caller).toEqual({ subject: "Ada", authority: "medium", claims: { groups: ["staff", "audit"] } });
  expect((await ada.client.listResources()).resources).toHaveLength(2);
  for (const { client, call, said } of [again, bob]) {
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("meta");
    expect((await said("govern_status")).tools.map(({ name }) => name)).not.toContain("meta");
    await expect(call("meta")).rejects.toMatchObject({ code: -32602 });
    expect((await client.listResources()).resources).toEqual([]);
    await expect(client.readResource({ uri: "test://open" })).rejects.toMatchObject({ code: -32602 });
  }
});

test("a requestState continues only its own request, and only once", async () => {
  const root = await projectFor("modern", { expose: ["elicitation"] });
  await using governor = started(root);
  const meta = JSON.stringify({
    "io.modelcontextprotocol/protocolVersion": REVISIONS.modern,
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  });
  let id = 0;
  function send(name, more = {}) {
    const request = JSON.parse(callText(++id, name, "{}", meta));
    return governor.ask(id, JSON.stringify({ ...request, params: { ...request.params, ...more } }));
  }
  const first = (await send("elicit")).result;
  const inputResponses = { [Object.keys(first.inputRequests)[0]]: { action: "decline" } };
  expect(summary(await send("meta", { requestState: first.requestState, inputResponses }))).toBe("error -32602");
  const { requestState, inputRequests } = (await send("elicit", { requestState: first.requestState })).result;
  expect(inputRequests).toEqual(first.inputRequests);
  expect((await send("elicit", { requestState, inputResponses })).result.content[0].text).toContain("decline");
  expect(summary(await send("elicit", { requestState, inputResponses }))).toBe("error -32602");
  const urlsOnly = { ...JSON.parse(meta), "io.modelcontextprotocol/clientCapabilities": { elicitation: { url: {} } } };
  expect(JSON.stringify(await send("elicit", { _meta: urlsOnly }))).not.toContain("input_required");
  // Answers that nobody asked for never reach the server.
  const unasked = await send("elicit", { inputResponses: { question: { action: "accept", content: {} } } });
  expect(unasked.result.resultType).toBe("input_required");
});
