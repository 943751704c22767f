import { expect, test } from "bun:test";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../../argv/testing/run.ts";
import { outcome } from "../../core/evaluate/testing/packs.ts";
import { chain, echo, said } from "../../core/graph/testing/fixtures.ts";
import { config, GRAPH, project, refusalOf } from "../testing/graphs.ts";

const TRAIL = "audit/evaluations.jsonl";
const audited = (members) => config({ audit: { dir: "audit" }, ...members });
const trailOf = (root) => readFileSync(join(root, TRAIL), "utf8").trimEnd().split("\n");
const decide = (root, inputs, args = "flow") =>
  jpack(root, `evaluate-graph ${args} --inputs - --format json`, {
    stdin: typeof inputs === "string" ? inputs : JSON.stringify(inputs),
  });

async function locked(files) {
  const root = project(files);
  expect((await jpack(root, "packs lock")).exit).toBe(0);
  return root;
}

test("a handoff elsewhere is reported beside the result's outcome", async () => {
  const root = project({ [GRAPH]: { ...chain, nodes: { ...chain.nodes, aside: { pack: "echo" } } } });
  expect((await decide(root, said("yes"))).json).toMatchObject({
    disposition: outcome("yes"),
    handoffs: [{ node: "aside", triggeredBy: ["unknown"], target: { name: "Desk" } }],
  });
  const { stdout } = await jpack(root, "evaluate-graph flow --inputs -", { stdin: JSON.stringify(said("yes")) });
  expect(stdout).toStartWith("outcome yes\na handoff is requested by `aside`\n");
});

test("nodes explain themselves, and ask only for what the caller may supply", async () => {
  const { nodes } = (await jpack(project(), "evaluate-graph flow --format json")).json;
  expect(nodes.map(({ explanation }) => explanation.needs.facts)).toEqual([["/in/answer"], []]);
  expect((await decide(project(), said(true))).json.nodes[0].warnings[0].path).toBe("/in/answer");
});

test("a decision records each node and the whole, with numbers as written and its citations", async () => {
  const cites = [{ sessionId: "s", callIndex: 0, signature: "a".repeat(128) }];
  const root = project({ ...audited(), "cites.json": cites });
  const inputs = '{"source": {"facts": {"in": {"answer": "yes"}}}, "end": {"facts": {"n": 1.10}}}';
  expect((await decide(root, inputs, "flow --cites cites.json")).exit).toBe(0);
  const lines = trailOf(root);
  expect(lines[1]).toContain('"facts":{"in":{"answer":"yes"},"n":1.10}');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { kind: "evaluation", graph: { node: "source" }, cites },
    { kind: "evaluation", graph: { node: "end" }, cites },
    { kind: "graph-composite", disposition: outcome("yes"), cites },
  ]);
});

test("a rehearsal and a refusal record nothing", async () => {
  const root = project(audited());
  expect((await decide(root, said("yes"), "flow --rehearsal")).json.rehearsal).toBe(true);
  expect(refusalOf(await decide(root, { end: { evidence: { x: "present" } } }))).toBe("EVALUATION-EVIDENCE-KEY 3");
  expect(existsSync(join(root, "audit"))).toBe(false);
});

test("no decision is given that cannot be recorded", async () => {
  const result = await decide(project({ ...audited(), audit: "a file" }), said("yes"));
  expect([refusalOf(result), result.json.disposition]).toEqual(["AUDIT-WRITE 4", undefined]);
});

test.each([GRAPH, "packs/echo.pack.json", "jpack.json"])("after %s drifts, only a rehearsal runs", async (path) => {
  const root = await locked(config());
  expect((await decide(root, {}, `./${GRAPH}`)).json.reviewed).toBe(true);
  appendFileSync(join(root, path), " ");
  expect(refusalOf(await decide(root, {}))).toBe("LOCK-VERIFY 1");
  expect((await decide(root, {}, "flow --rehearsal")).exit).toBe(0);
});

test("a draft graph is not reviewed, and its packs are still checked", async () => {
  const root = await locked({ ...config(), "draft.json": chain });
  expect((await decide(root, {}, "draft.json")).json.reviewed).toBe(false);
  appendFileSync(join(root, "packs/echo.pack.json"), " ");
  expect(refusalOf(await decide(root, {}, "draft.json"))).toBe("LOCK-VERIFY 1");
  const strict = await locked({ ...config({ requireReviewed: true }), "draft.json": chain });
  expect(refusalOf(await decide(strict, {}, "draft.json"))).toBe("LOCK-REVIEW-REQUIRED 1");
});

test("requireComparableFacts holds for rehearsals, and for the facts that edges feed", async () => {
  const strict = config({ requireComparableFacts: true });
  expect(refusalOf(await decide(project(strict), said(1), "flow --rehearsal"))).toBe("FACTS-COMPARABLE-REQUIRED 1");
  const when = { op: "fact", path: "/n", operator: "greater-than", value: "1" };
  const root = project({
    ...strict,
    "packs/echo.pack.json": { ...echo, rules: [{ ...echo.rules[0], when }] },
    [GRAPH]: { ...chain, edges: [{ from: "source", to: "end", fact: "/n" }] },
  });
  expect((await decide(root, { source: { facts: { n: "2" } } })).json.diagnostics[0].message).toStartWith("node `end`");
});

test("a node's oversized pack is an evaluation error", async () => {
  const refused = await decide(project({ "packs/echo.pack.json": " ".repeat(10 * 2 ** 20 + 1) }), said("yes"));
  expect(refusalOf(refused)).toBe("RESOURCE-INPUT-BYTE-LIMIT 4");
  expect(refused.json.evaluationError).toMatchObject({ class: "pack-not-conformant", phase: "preflight" });
});
