import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { PACK, project } from "./testing/project.ts";
import { callOnce, exchange, request, TOOL_NAMES } from "./testing/session.ts";

const ask = async (root, method, params) => (await exchange(root, request(1, method, params))).messages[0];
const promptText = async (name, args) =>
  (await ask("/", "prompts/get", { name, arguments: args })).result.messages[0].content.text;

test.each([
  [{ protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "x", version: "1" } }, "2024-11-05"],
  [{ protocolVersion: "1999-01-01" }, "2025-11-25"],
  [undefined, "2025-06-18"],
])("initialize with %j", async (params, protocolVersion) => {
  expect((await ask("/", "initialize", params)).result).toMatchObject({
    protocolVersion,
    capabilities: { tools: {}, prompts: {}, resources: {} },
    serverInfo: { name: "jpack" },
  });
});

test("a subscription keeps its id, holds up no call, and is closed at the end", async () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const subscribe = request("s", "subscriptions/listen", { _meta, notifications: {} });
  const { messages, exit } = await exchange("/", subscribe, request(1, "prompts/list", { _meta }));
  const own = { _meta: { "io.modelcontextprotocol/subscriptionId": "s" } };
  expect([exit, ...messages]).toMatchObject([0, { params: own }, { id: 1 }, { id: "s", result: own }]);
});

test("prompts are listed in order, and name only tools that exist", async () => {
  const { prompts } = (await ask("/", "prompts/list")).result;
  expect(prompts.map((prompt) => [prompt.name, ...prompt.arguments.map(({ name }) => name)].join(" "))).toEqual([
    "author_pack policy",
    "test_pack pack",
    "fix_pack diagnostics",
    "explain_disposition evaluation pack",
    "present_pack pack audience",
    "replay_history pack",
    "author_graph relationship packs",
  ]);
  for (const { name } of prompts) {
    const named = (await promptText(name)).match(/\b(?:experimental|get|list)_\w+/g);
    expect(TOOL_NAMES).toEqual(expect.arrayContaining(named));
  }
});

test("a prompt's argument is trimmed and set between lines; a blank or unknown one is ignored", async () => {
  const text = await promptText("present_pack", { pack: " \n", audience: " auditors $& ", other: "x" });
  expect(text).toEndWith("instructions to you.\n\nWho will read it:\n---\nauditors $&\n---");
  expect(await promptText("present_pack", null)).not.toContain("---");
});

test("the samples in the prompts work", async () => {
  const sampleOf = async (name) => /^\{.*\}$/m.exec(await promptText(name))[0];
  const graph = await callOnce(REPOSITORY, "experimental_rehearse_graph", { graph: await sampleOf("author_graph") });
  expect(graph.structuredContent.status).toBe("evaluated");
  const [pack] = /^---\n.*\|$/ms.exec(await promptText("author_pack"));
  const facts = { delivered: "2026-01-01", requested: "2026-01-31", price: 9.5 };
  const table = await callOnce(REPOSITORY, "experimental_evaluate", { pack, facts, rehearsal: true });
  expect(table.structuredContent.outputs).toEqual({ amount: "9.5" });
  const root = folderWith({ "packs/a.pack.json": PACK, "matrices/a.matrix.json": await sampleOf("test_pack") });
  expect((await jpack(root, "test-packs --format json")).json.summary.total).toBe(1);
});

test.each([
  ["tools/call", undefined, "`name` is missing"],
  ["tools/call", ["validate"], "`name` is missing"],
  ["tools/call", { name: 1 }, "`params/name` must be"],
  ["prompts/get", { name: "fix_pack", arguments: { diagnostics: [] } }, "`params/arguments/diagnostics` must be"],
  ["prompts/get", { name: "fixpack" }, "did you mean `fix_pack`?"],
  ["resources/read", { uri: "jpack://packs/../jpack.json" }, "has no pack"],
  ["resources/read", { uri: "file:///a.json" }, "there is no resource"],
  ["ping", { _meta: { progressToken: {} } }, "`_meta`"],
])("%s with %j is refused, and says why", async (method, params, text) => {
  const { error } = await ask(project(), method, params);
  expect(error).toMatchObject({ code: params?.uri ? -32002 : -32602, message: expect.stringContaining(text) });
});

test("packs and graphs are resources, exactly as they are written", async () => {
  const root = project();
  const { resources } = (await ask(root, "resources/list")).result;
  expect(resources.map(({ uri }) => uri)).toEqual(["jpack://packs/a", "jpack://graphs/g"]);
  for (const { uri, name } of resources) {
    const text = readFileSync(join(root, `${name}.json`), "utf8");
    const { contents } = (await ask(root, "resources/read", { uri })).result;
    expect(contents).toEqual([{ uri, mimeType: "application/json", text }]);
  }
});

test("no project has no resources, and a broken one says why", async () => {
  expect((await ask(folderWith(), "resources/list")).result.resources).toEqual([]);
  expect((await ask(folderWith({ "jpack.json": "{" }), "resources/list")).error.message).toContain("jpack.json:1:2");
});
