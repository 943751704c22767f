import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { jpack } from "../../argv/testing/run.ts";
import { chain } from "../../core/graph/testing/fixtures.ts";
import { config, GRAPH, project, refusalOf } from "../testing/graphs.ts";

const json = async (root, args) => (await jpack(root, `${args} --format json`)).json;
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

test("list reads what it can from any file", async () => {
  const root = project({ "graphs/odd.graph.json": { id: "Odd", nodes: {}, edges: 1 }, "graphs/torn.graph.json": "{" });
  const { status, graphs } = await json(root, "list-graphs");
  expect(status).toBe("resolved");
  expect(graphs[0]).toMatchObject({ id: "flow", graphId: "chain", rowsDeclared: true, nodeCount: 2, edgeCount: 1 });
  const bare = { graphVersion: "", formatVersion: "", rowsDeclared: false };
  expect(graphs[1]).toEqual({ id: "odd", graphId: "Odd", path: "graphs/odd.graph.json", nodeCount: 0, ...bare });
  expect(graphs[2]).toMatchObject({ graphId: "", detail: expect.stringContaining("torn.graph.json:1:2") });
});

test("list has a budget, in which a file counts once", async () => {
  const ids = Array.from({ length: 9 }, (_, n) => `g${n}`);
  const files = Object.fromEntries(ids.map((id) => [`${id}.json`, "{}".padEnd(2 ** 20)]));
  const list = (pathOf) => {
    const graphs = Object.fromEntries(ids.map((id) => [id, { path: pathOf(id) }]));
    return jpack(project({ ...files, ...config({ graphs }) }), "list-graphs --format json");
  };
  expect(refusalOf(await list((id) => `${id}.json`))).toBe("GRAPH-INVENTORY-BUDGET 2");
  expect((await list((id) => `${id}/../g0.json`)).exit).toBe(0);
});

test("get gives the exact text, decodable or not", async () => {
  const text = '{ "id" : "torn",';
  const root = project({ [GRAPH]: text });
  expect((await jpack(root, "get-graph flow")).stdout).toBe(text);
  expect(await json(root, `get-graph ${GRAPH}`)).toMatchObject({
    status: "undecodable",
    sha256: sha256(text),
    graphId: "",
  });
  expect(await json(project(), "get-graph flow")).toMatchObject({ status: "valid", resultNode: "end" });
  expect((await jpack(project({ [GRAPH]: Uint8Array.of(0xc3) }), "get-graph flow")).exit).toBe(4);
});

test("a validate walk reports the entry's own faults first", async () => {
  const root = project(
    config({ graphs: { lost: { path: "none.json", rows: "../rows.json" }, flow: { path: GRAPH } } }),
  );
  const { status, summary, graphs } = await json(root, "experimental graph validate");
  expect([status, summary]).toEqual(["invalid", { total: 2, passed: 1, failed: 1 }]);
  expect(graphs[1].diagnostics.map(({ code }) => code)).toEqual(["JPS-GRAPH-ENTRY-ROWS-PATH", "JPS-GRAPH-ENTRY-READ"]);
});

test("validating no graphs is skipped, and succeeds", async () => {
  const result = await jpack(project(config({ graphs: undefined })), "experimental graph validate --format json");
  expect([result.exit, result.json.status]).toEqual([0, "skipped"]);
});

test("a file outranks an id, and a folder does not", async () => {
  const shadowed = project({ flow: { ...chain, id: "draft" } });
  expect((await json(shadowed, "experimental graph validate flow")).graphId).toBe("draft");
  expect((await json(project({ "flow/notes.txt": "" }), "experimental graph validate flow")).graphId).toBe("chain");
});

test("explain plans a graph whose pack is missing, and refuses an invalid one", async () => {
  const root = project({ ...config(), "packs/echo.pack.json": undefined });
  expect((await json(root, "experimental graph explain flow")).steps).toMatchObject([
    { order: 1, node: "source", packId: "", detail: expect.stringContaining("no such file"), feeds: [] },
    { order: 2, node: "end", feeds: [{ from: "source", fact: "/in/answer" }] },
  ]);
  expect((await jpack(root, "experimental graph explain flow --format mermaid")).stdout).toContain(
    'n1 -->|"/in/answer"| n2',
  );
  const invalid = project({ [GRAPH]: { ...chain, result: "other" } });
  expect(refusalOf(await jpack(invalid, "experimental graph explain flow --format json"))).toBe("GRAPH-INVALID 1");
});

test("the schema's report describes the document that it writes", async () => {
  const { stdout } = await jpack(project(), "experimental graph schema --write -");
  const { schemaId, sha256: digest } = await json(project(), "experimental graph schema");
  expect(digest).toBe(sha256(stdout));
  expect(JSON.parse(stdout)).toMatchObject({ $id: schemaId, properties: { nodes: { maxProperties: 64 } } });
});
