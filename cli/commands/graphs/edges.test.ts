import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../../argv/testing/run.ts";
import { outcome } from "../../core/evaluate/testing/packs.ts";
import { chain, echo, said, unknown } from "../../core/graph/testing/fixtures.ts";
import { claim, claimProject, config, GRAPH, payPack, project, refusalOf } from "../testing/graphs.ts";

const decide = (root, id, inputs) =>
  jpack(root, `evaluate-graph ${id} --inputs - --format json`, { stdin: JSON.stringify(inputs) });
const flight = (facts) => ({ fare: { facts }, pay: { facts: { rerouted: true } } });
const waiting = {
  ...chain,
  nodes: { ...chain.nodes, last: { pack: "echo" } },
  edges: [
    { from: "source", to: "end", needsOutcome: true },
    { from: "end", to: "last", fact: "/in/answer", needsOutcome: true },
  ],
  result: "last",
};

test("outputs cross an edge, and those of the result are the graph's", async () => {
  const { json } = await decide(claimProject(), "claim", flight({ covered: true, km: 900 }));
  expect(json).toMatchObject({ disposition: { outcomeId: "half" }, outputs: { due: "125" } });
  expect(json.nodes[1].factFeeds).toEqual([
    { from: "fare", pointer: "/fare", outputs: true, injected: true, value: { amount: "250" } },
  ]);
});

test("an output without a value is missing to a pack of plain rules", async () => {
  const when = { op: "fact", path: "/fare/note", operator: "not-equals", value: "far" };
  const root = claimProject({
    "packs/plain.pack.json": { ...echo, rules: [{ ...echo.rules[0], when }] },
    "graphs/claim.graph.json": { ...claim, nodes: { ...claim.nodes, pay: { pack: "plain" } } },
  });
  expect((await decide(root, "claim", flight({ covered: true, km: 900 }))).json.disposition).toEqual(unknown);
});

test("a caller cannot stand in for outputs", async () => {
  const inputs = { pay: { facts: { fare: { amount: 9999 } } } };
  expect(refusalOf(await decide(claimProject(), "claim", inputs))).toBe("GRAPH-FACT-CONFLICT 3");
});

test("`not-applicable` stays so along an edge that needs an outcome", async () => {
  const { json } = await decide(claimProject(), "claim", flight({ covered: false }));
  expect(json.disposition.kind).toBe("not-applicable");
  expect(json.outputs).toBeUndefined();
  expect(json.nodes[1]).toMatchObject({ skippedBy: "fare", trace: [] });
});

test("a handoff is requested once, however many nodes wait", async () => {
  const { json } = await decide(project({ [GRAPH]: waiting }), "flow", { end: said("yes").source });
  expect(json).toMatchObject({ disposition: unknown, handoffTarget: { name: "Desk" } });
  expect(json.handoffs.map(({ node }) => node)).toEqual(["source"]);
  expect(json.nodes.map(({ skippedBy }) => skippedBy)).toEqual([undefined, "source", "end"]);
});

test("a skipped node is recorded as such, shown, and replayed on its own inputs", async () => {
  const root = project({ [GRAPH]: waiting, ...config({ audit: { dir: "audit" } }) });
  await decide(root, "flow", { ...said("maybe"), end: said("no").source });
  const trail = readFileSync(join(root, "audit/evaluations.jsonl"), "utf8").trimEnd().split("\n");
  expect(trail.map((line) => JSON.parse(line).kind)).toEqual([
    "evaluation",
    "skipped-node",
    "skipped-node",
    "graph-composite",
  ]);
  expect((await jpack(root, "audit verify")).exit).toBe(0);
  expect((await jpack(root, "audit replay --format json")).json.summary).toMatchObject({ total: 1, same: 1 });
  const [shown] = (await jpack(root, "audit show --line 2 --format json")).json.decisions;
  expect(shown.nodes.map(({ skippedBy, unexplained }) => skippedBy ?? unexplained)).toEqual([
    undefined,
    "source",
    "end",
  ]);
  expect([shown.explanation, shown.explanation.causes.length > 0]).toEqual([shown.nodes[0].explanation, true]);

  writeFileSync(join(root, "packs/echo.pack.json"), JSON.stringify({ ...echo, fallbackOutcome: "yes" }));
  const { differences } = (await jpack(root, "audit replay --format json")).json;
  expect(differences[0].new.disposition).toEqual(outcome("no"));
});

test.each([
  ["fare.amount | date", "declares as `date`"],
  ["fare.amout | decimal", "never brings"],
  ["amount | decimal", "has no input inside `/fare`"],
  ["fare.amount | decimal < 300", 'can be "400"'],
])("outputs must fit the inputs that take them: %s", async (declaration, message) => {
  const pack = payPack(declaration).replace("fare.amount / 2", "fare.amount");
  const { json } = await decide(claimProject({ "packs/pay.pack.md": pack }), "claim", {});
  expect(json.diagnostics[0].message).toContain(message);
});

test("an edge cannot carry outputs that its pack lacks, or write two things at one place", async () => {
  const refused = async (edge) => {
    const root = project({ [GRAPH]: { ...chain, edges: [{ from: "source", to: "end", ...edge }] } });
    return (await decide(root, "flow", {})).json.diagnostics[0].message;
  };
  expect(await refused({ outputs: "/in" })).toContain("has no outputs");
  expect(await refused({ outputs: "/in", fact: "/in/answer" })).toContain("overlaps");
  expect(await refused({ needsOutcome: false })).toContain("needs `fact`");
});

test("the outline and the drawing show both", async () => {
  const root = claimProject();
  expect((await jpack(root, "experimental graph explain claim")).stdout).toContain("/fare holds the outputs of fare");
  expect((await jpack(root, "experimental graph explain claim --format mermaid")).stdout).toContain(
    'n1 ==>|"needs an outcome"| n2',
  );
});
