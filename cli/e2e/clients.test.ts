// The programs that are built on the Go runtime: each test makes one's calls, and checks the members that it reads.
import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { EXECUTABLE, folderWith } from "../argv/testing/run.ts";
import { echo } from "../core/graph/testing/fixtures.ts";
import { contrary, echoProject, recordsIn, YES } from "./testing/server.ts";

setDefaultTimeout(60_000);

const SAID_YES = { kind: "outcome", outcomeId: "yes", reasons: [], handoff: { state: "none" } };
const MATRIX = JSON.stringify({ matrixVersion: "3", cases: [{ id: "yes", ...YES, expectedDisposition: SAID_YES }] });
const PACK = JSON.stringify(echo);
const FACTS = JSON.stringify(YES.facts);
const CITES = [{ sessionId: "s", callIndex: 0, signature: "0".repeat(128) }];

/** With no HOME and no PATH. */
function run(cwd, line, env = {}) {
  return execa(EXECUTABLE, line.split(" "), {
    cwd,
    env: { LANG: "C", LC_ALL: "C", ...env },
    extendEnv: false,
    reject: false,
  });
}

const json = async (cwd, line, env) => JSON.parse((await run(cwd, `${line} --format json`, env)).stdout);

async function connect(cwd) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: EXECUTABLE, args: ["mcp"], cwd }));
  const { tools } = await client.listTools();
  async function call(name, args = {}) {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: args });
    expect([name, isError && content[0].text]).toEqual([name, false]);
    return structuredContent;
  }
  return { client, tools, call, [Symbol.asyncDispose]: () => client.close() };
}

test("Desk finds its features in the tool list, and edits and tests over MCP", async () => {
  const rows = {
    cases: [{ id: "yes", inputs: { first: YES }, expectedDisposition: SAID_YES, expectedNodes: { first: SAID_YES } }],
  };
  const declared = {
    packs: { echo: { path: "packs/echo.pack.json", matrix: "m.json" }, relay: { path: "packs/relay.pack.json" } },
    graphs: { chain: { path: "graphs/chain.graph.json", rows: "rows.json" } },
  };
  await using desk = await connect(echoProject(declared, { "m.json": MATRIX, "rows.json": rows }));
  const { call, tools, client } = desk;
  const argumentsOf = (name) => Object.keys(tools.find((tool) => tool.name === name).inputSchema.properties);
  expect(argumentsOf("experimental_evaluate")).toContain("rehearsal");
  expect(argumentsOf("experimental_test_graphs")).toContain("include_traces");

  expect((await call("list_packs")).packs[0]).toMatchObject({ id: "echo", matrix: true });
  expect(JSON.parse((await call("get_pack", { pack_id: "echo" })).text)).toEqual(echo);
  expect((await call("experimental_test_packs")).status).toBe("passed");
  expect((await call("experimental_list_graphs")).graphs[0].id).toBe("chain");
  expect((await call("experimental_get_graph", { graph_id: "chain" })).graphId).toBe("chain");
  expect(
    (await call("experimental_test_graphs", { include_traces: true })).graphs[0].rows[0].nodes[0].trace,
  ).toBeArray();
  const expectations = [JSON.stringify(SAID_YES)];
  expect((await call("experimental_validate_expectations", { spec_version: "0.2.0-draft", expectations })).status).toBe(
    "valid",
  );
  expect(await call("experimental_get_test_matrix_contract")).toMatchObject({
    contractVersion: "1",
    specVersion: "0.2.0-draft",
    contract: { contractVersion: "1", matrixVersion: "3", requiredRowMembers: ["id", "facts"] },
  });
  expect((await call("experimental_validate_test_matrix", { matrix: MATRIX })).results).toEqual([
    { index: 0, id: "yes", status: "valid", findings: [] },
  ]);
  expect((await call("experimental_test_cases", { pack: PACK, matrix: MATRIX })).packs[0].rows[0].status).toBe(
    "passed",
  );
  for (const name of ["author_pack", "test_pack"]) expect((await client.getPrompt({ name })).messages).toHaveLength(1);
});

test("Desk makes a signed desk, and reads its audit reports", async () => {
  const key = join(folderWith(), "key");
  const root = echoProject({ audit: { dir: "audit", signingKey: key } }, { "facts.json": FACTS });
  expect((await json(root, "packs schema")).supportedConfigVersions).toContain("6");
  const text = expect.any(String);
  expect(await json(root, `audit key generate ${key}`)).toMatchObject({
    status: "generated",
    publicKey: text,
    keyId: text,
  });
  await run(root, "packs lock");
  const nothingYet = (await json(root, "audit checkpoint")).diagnostics[0].code;
  expect(["JPS-AUDIT-CHECKPOINT-NONE", "JPS-AUDIT-TRAIL-READ"]).toContain(nothingYet);
  await run(root, "evaluate --pack-id echo --facts facts.json");
  expect(await json(root, "audit checkpoint")).toMatchObject({ status: "checkpointed", checkpoint: { sequence: 1 } });
  const { status, coverage } = await json(root, "audit verify --config jpack.json");
  expect([status, coverage.chained, coverage.signed.status, coverage.checkpointed.status]).toEqual([
    "valid",
    1,
    text,
    text,
  ]);
  expect((await json(root, "packs verify")).status).toBe("valid");
});

test("Runner decides in a bare environment, and Gateway reads the signed record", async () => {
  const config = {
    configVersion: "3",
    packs: { target: { path: "pack.json", matrix: "m.json" } },
    audit: { dir: "audit" },
  };
  const root = folderWith({ "jpack.json": config, "pack.json": PACK, "m.json": MATRIX, f: FACTS, e: {}, c: CITES });
  const lines = ["spec validate pack.json", "packs lock", "packs list", "packs test", "packs schema", "version"];
  for (const line of lines)
    expect([line, (await json(root, line)).status]).toEqual([line, expect.stringMatching(/^valid|passed$/)]);
  expect((await json(root, "version")).tool.version).toMatch(/^\d+\.\d+\.\d+$/);

  const key = join(folderWith(), "key");
  const env = {
    JPACK_SIGNING_KEY: key,
    JPACK_SIGNING_PUBLIC_KEY: (await json(root, `audit key generate ${key}`)).publicKey,
  };
  const evaluate = "experimental evaluate --pack-id target --config jpack.json --facts f --evidence e";
  expect((await json(root, `${evaluate} --rehearsal`, env)).rehearsal).toBe(true);
  expect(await json(root, `${evaluate} --cites c`, env)).toMatchObject({
    outputVersion: "2",
    status: "evaluated",
    packId: echo.id,
    packVersion: echo.version,
    evaluatorSpecVersion: "0.2.0-draft",
    disposition: SAID_YES,
  });
  expect(statSync(join(root, "audit/evaluations.jsonl")).mode & 0o077).toBe(0);
  const pack = { digest: expect.stringMatching(/^sha256:/) };
  expect(recordsIn(join(root, "audit"))).toMatchObject([
    {
      recordVersion: "1",
      kind: "evaluation",
      run: expect.any(String),
      reviewed: true,
      pack,
      cites: CITES,
      inputs: YES,
      disposition: SAID_YES,
    },
  ]);
  expect(JSON.parse(readFileSync(join(root, "audit/signatures.jsonl"), "utf8"))).toMatchObject({ sequence: 1 });
});

test("Agent's model drafts with six tools and no project", async () => {
  await using agent = await connect(folderWith());
  const { call } = agent;
  expect(JSON.parse((await call("get_schema")).text).$defs).toBeObject();
  const { text } = await call("get_example", { name: (await call("list_examples")).examples[0].name });
  expect((await call("validate", { document: text })).status).toBe("valid");
  expect((await call("experimental_evaluate", { pack: PACK, facts: FACTS, rehearsal: true })).disposition).toEqual(
    SAID_YES,
  );
  expect((await call("experimental_test_cases", { pack: PACK, matrix: MATRIX })).summary).toMatchObject({ passed: 1 });
});

test("the demo's CI finds its phrases in human output", async () => {
  const root = echoProject({}, { f: FACTS, none: {} });
  expect((await run(root, "experimental evaluate --pack-id echo --facts f")).stdout).toContain("outcome yes");
  expect((await run(root, "experimental evaluate --pack-id echo --facts none")).stdout).toContain("unresolved");
  await run(root, "packs lock");
  writeFileSync(join(root, "packs/echo.pack.json"), JSON.stringify(contrary));
  expect((await run(root, "packs verify")).stdout).toContain("document-drift");
});
