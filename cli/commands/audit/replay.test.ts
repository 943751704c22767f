import { expect, test } from "bun:test";
import { chain, echo, PACKS, signedBy } from "../../core/graph/testing/fixtures.ts";
import { CONFIG, contrary, project, TRAIL, YES } from "../testing/records.ts";

const NO = '{"in":{"answer":"no"}}';

test("replay says which decisions would differ and why, whatever the lock, and writes nothing", async () => {
  const { decide, run, read, write, human } = project();
  await run("packs lock");
  for (const facts of [NO, YES, YES]) await decide("", facts);
  expect(await run("audit replay")).toMatchObject({ exit: 0, status: "passed", summary: { same: 3 } });
  const trail = read(TRAIL);
  write("packs/echo.json", contrary);
  expect(await run("audit replay --limit 1")).toMatchObject({
    exit: 1,
    summary: { total: 3, same: 1, different: 2, skipped: 0 },
    changes: [{ id: "echo", detail: "yes → no", count: 2 }],
    differences: [{ line: 2, old: { disposition: { outcomeId: "yes" } }, new: { disposition: { outcomeId: "no" } } }],
  });
  expect(await human("audit replay")).toContain("rule `said-yes` holds and gives `no`");
  expect((await run("audit replay --since 2")).summary.total).toBe(1);
  expect(await run("audit replay --since 3")).toMatchObject({ exit: 1, status: "skipped" });
  expect(read(TRAIL)).toBe(trail);
});

test("numbers are replayed exactly", async () => {
  const pack = (number) => JSON.stringify(echo).replace('"value":"yes"', `"value":${number}`);
  const { decide, run, write } = project({}, { "packs/echo.json": pack("9007199254740993") });
  await decide("", '{"in":{"answer":9007199254740993}}');
  expect((await run("audit replay")).status).toBe("passed");
  write("packs/echo.json", pack("9007199254740992"));
  expect((await run("audit replay")).status).toBe("mismatch");
});

test("a decision that would now be refused differs, and a pack without an id stops the replay", async () => {
  const { decide, run, write } = project();
  await decide();
  write("packs/echo.json", PACKS.broken);
  expect((await run("audit replay")).differences).toMatchObject([
    { new: { evaluationError: { class: "pack-not-conformant" } } },
  ]);
  write("packs/echo.json", "{");
  expect((await run("audit replay")).refusal).toBe("EVALUATION-PACK-NOT-CONFORMANT 1");
});

test("what cannot be replayed is listed, and fails the run unless it is another pack's", async () => {
  const { decide, run, read, write } = project({}, { "draft.json": { ...echo, id: "https://example.com/draft" } });
  await decide();
  await run("evaluate draft.json --facts -", YES);
  expect(await run("audit replay")).toMatchObject({ exit: 0, skipped: [{ line: 2 }] });
  write(TRAIL, `garbled\n${read(TRAIL)}`);
  expect(await run("audit replay")).toMatchObject({
    exit: 1,
    status: "incomplete",
    skipped: [{ line: 1 }, { line: 3 }],
  });
});

test("of packs that share an id, the same bytes or the same version decide, and otherwise none", async () => {
  const packs = { ...CONFIG.packs, before: { path: "before.json" } };
  const { decide, run, write } = project({ packs }, { "before.json": contrary });
  await decide();
  expect((await run("audit replay")).status).toBe("passed");
  write("packs/echo.json", { ...echo, title: "Edited" });
  expect((await run("audit replay")).status).toBe("incomplete");
  write("before.json", { ...contrary, version: "0.9.0" });
  expect((await run("audit replay")).status).toBe("passed");
});

test.each([true, false])("a graph is run again from the caller's inputs (feeds recorded: %p)", async (recorded) => {
  const packs = { ...CONFIG.packs, signed: { path: "signed.json" } };
  const files = { "signed.json": PACKS.signed, "chain.json": { ...chain, ...signedBy("absent") } };
  const { decideGraph, run, read, write } = project({ packs }, files);
  await decideGraph();
  await decideGraph("", "{}");
  if (!recorded) write(TRAIL, read(TRAIL).replace(/,"fed":\{[^}]*\}/g, ""));
  expect(await run("audit replay")).toMatchObject({ exit: 0, summary: { total: 2, same: 2 } });
  write("packs/echo.json", contrary);
  expect((await run("audit replay --since 2")).differences).toMatchObject([
    { line: 3, kind: "graph", id: "chain", new: { disposition: { outcomeId: "no" } }, firstNode: { node: "source" } },
  ]);
});

test("a fact that came by an edge is gone once the edge is", async () => {
  const { decideGraph, run, write } = project();
  await decideGraph();
  write("chain.json", { ...chain, edges: [] });
  expect((await run("audit replay")).differences).toMatchObject([{ new: { disposition: { reasons: ["unknown"] } } }]);
});

test("a difference does not ask for a fact that only an edge may bring", async () => {
  const { decideGraph, run, write } = project();
  await decideGraph();
  write("chain.json", {
    ...chain,
    nodes: { ...chain.nodes, mute: { pack: "echo" } },
    edges: [{ ...chain.edges[0], from: "mute" }],
  });
  write("packs/echo.json", { ...echo, escalation: undefined });
  const [{ firstNode, explanation }] = (await run("audit replay")).differences;
  expect([firstNode.node, explanation.needs.facts]).toEqual(["end", []]);
});

test("a new node matters if it would ask for a handoff", async () => {
  const { decideGraph, run, write, human } = project();
  await decideGraph();
  write("chain.json", { ...chain, nodes: { ...chain.nodes, extra: { pack: "echo" } } });
  expect((await run("audit replay")).changes).toMatchObject([{ detail: "still yes, but a node differs" }]);
  expect(await human("audit replay")).toContain("node extra: not in the graph → unresolved");
});

test("the nodes of a run that was cut short are no decision", async () => {
  const { decideGraph, run, read, write } = project();
  await decideGraph();
  write(TRAIL, read(TRAIL).slice(0, -40));
  await run("audit repair");
  await decideGraph();
  expect((await run("audit replay")).summary).toEqual({ total: 1, same: 1, different: 0, skipped: 0 });
});
