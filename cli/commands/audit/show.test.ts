import { expect, test } from "bun:test";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { jpack } from "../../argv/testing/run.ts";
import { sha256 } from "../../audit/testing/scratch.ts";
import { factsPack } from "../../core/evaluate/testing/packs.ts";
import { echo } from "../../core/graph/testing/fixtures.ts";
import { page } from "../../core/source/testing/pages.ts";
import { contrary, project, TRAIL, YES } from "../testing/records.ts";

const NO = '{"in":{"answer":"no"}}';

test("a decision is found by its ref or its line, and explained under the pack as it was", async () => {
  const { decide, run, write, records, human } = project();
  await decide("--ref order-10", '{"in":{"answer":"no"},"ref":"order-1"}');
  const made = await decide("--ref order-1");
  write("packs/echo.json", contrary);
  await decide("--ref order-1");
  const { trail, at, pack } = records()[1];
  expect(made).toMatchObject({
    record: { trail, sequence: 2 },
    contributors: [{ kind: "rule", id: echo.rules[0].id }],
  });
  const { disposition, explanation } = made;
  const first = { line: 2, ref: "order-1", at, pack, inputs: { facts: JSON.parse(YES) }, disposition, explanation };
  const second = { line: 3, disposition: { outcomeId: "no" }, explanation: {} };
  expect(await run("audit show --ref order-1")).toMatchObject({ exit: 0, total: 2, decisions: [first, second] });
  expect(await run("audit show --ref order-1 --limit 1")).toMatchObject({ total: 2, decisions: [first] });
  expect((await run("audit show --line 2")).decisions).toMatchObject([first]);
  expect(await human("audit show --line 2")).toMatch(/^line 2 {2}ref order-1 .*\noutcome:? yes\n.*because/s);
  for (const flags of ["--ref order", "--line 4", "--line 1 --ref order-1"]) {
    expect(await run(`audit show ${flags}`)).toMatchObject({ exit: 1, status: "not-found", decisions: [] });
  }
  expect((await run("audit show")).refusal).toBe("INVOCATION-ARGUMENTS 3");
});

test("each item of a batch is kept under its id, and learns its own line", async () => {
  const { root, run, records } = project();
  const ids = Array.from({ length: 300 }, (_, index) => (index === 7 ? 'a "ü"\\\u001b' : `item-${index}`));
  const stdin = ids
    .map((id, index) => (index % 100 === 1 ? "{" : `{"id":${JSON.stringify(id)},"facts":${NO}}`))
    .join("\n");
  const { stdout } = await jpack(root, "evaluate --pack-id echo --batch - --format json", { stdin });
  const decided = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ exitCode }) => exitCode === 0);
  expect(decided.map(({ id, result }) => [id, result.record])).toEqual(
    records().map(({ ref, trail, sequence }) => [ref, { trail, sequence }]),
  );
  expect((await jpack(root, ["audit", "show", "--ref", ids[7]])).stdout).toStartWith('line 7  ref a "ü"\\');
  expect((await jpack(root, "audit show --line 7")).stdout).not.toContain("\u001b");
  expect((await run("evaluate --pack-id echo --batch - --ref a")).refusal).toBe("INVOCATION-BATCH 3");
});

test("a graph's decision is shown whole, with each node's", async () => {
  const { decideGraph, run, read, path, write } = project();
  const made = await decideGraph("--ref claim");
  const [graph, pack] = ["chain.json", "packs/echo.json"].map((name) => sha256(read(name)).slice(7));
  expect(made).toMatchObject({
    record: { sequence: 3 },
    graphSha256: graph,
    configSha256: sha256(read("jpack.json")).slice(7),
    nodes: [{ packSha256: pack }, {}],
  });
  expect(readdirSync(path("audit/sources")).sort()).toEqual([`${graph}-chain.json`, `${pack}-echo.json`].sort());
  write("packs/echo.json", contrary);
  const nodes = made.nodes.map(({ node, disposition, explanation }, index) => ({
    line: index + 1,
    node,
    disposition,
    explanation,
  }));
  const whole = { ...nodes[1], line: 3, ref: "claim", graph: { digest: `sha256:${graph}` }, nodes };
  for (const flags of ["--ref claim", "--line 3"])
    expect((await run(`audit show ${flags}`)).decisions).toMatchObject([whole]);
  expect((await run("audit show --line 1")).decisions).toMatchObject([nodes[0]]);
});

test("without a saved pack it uses the project's, if that has the digest, and it never explains what was not decided", async () => {
  const { decide, run, path, read, write } = project();
  await decide();
  const shown = async () => (await run("audit show --line 1")).decisions[0];
  const trail = read(TRAIL);
  write(TRAIL, trail.replace('"answer":"yes"', '"answer":"no"'));
  expect(await shown()).toMatchObject({
    disposition: { outcomeId: "yes" },
    unexplained: expect.stringContaining("does not give"),
  });
  write(TRAIL, trail);
  write(`audit/sources/${readdirSync(path("audit/sources"))[0]}`, contrary);
  expect((await shown()).explanation).toBeDefined();
  rmSync(path("audit/sources"), { recursive: true });
  write("packs/echo.json", contrary);
  const { explanation, unexplained } = await shown();
  expect([explanation, unexplained]).toEqual([undefined, expect.stringContaining("was not saved")]);
});

test("a torn line that may have been the decision is named", async () => {
  const { decide, run, read, write } = project();
  await decide("--ref a");
  write(TRAIL, read(TRAIL).slice(0, -20));
  expect(await run("audit show --ref a")).toMatchObject({ exit: 1, unreadable: [{ line: 1 }] });
});

test("show and replay take the trails of several replicas", async () => {
  const { decide, run, path, write } = project();
  for (const replica of ["one", "two"]) {
    await decide("--ref a");
    renameSync(path("audit"), path(replica));
  }
  write("packs/echo.json", contrary);
  const trails = "--trail one --trail two/evaluations.jsonl --trail two";
  const each = ["one", "two"].map((replica) => ({
    trailPath: `${replica}/evaluations.jsonl`,
    line: 1,
    explanation: {},
  }));
  expect((await run(`audit show --ref a ${trails}`)).decisions).toMatchObject(each);
  expect(await run(`audit replay ${trails}`)).toMatchObject({
    summary: { different: 2 },
    changes: [{ count: 2 }],
    differences: each,
  });
  expect((await run(`audit replay ${trails} --since 1`)).refusal).toBe("INVOCATION-ARGUMENTS 3");
});

test("a ref that no trail will keep is warned of", async () => {
  const { warned } = project({ audit: undefined });
  expect(await warned("evaluate --pack-id echo --facts - --ref a", YES)).toContain("there is no audit trail");
});

test("outputs are recorded, shown as they were, and a change in them alone is a difference", async () => {
  const paying = (pay) =>
    factsPack(
      { inputs: { a: "decimal" }, formulas: { pay, same: "a" }, outputs: ["pay", "same"] },
      { fallbackOutcome: "yes" },
    );
  const { decide, run, write, records, human } = project({ graphs: undefined }, { "packs/echo.json": paying("a * 2") });
  const { outputs } = await decide("", '{"a":21}');
  expect([outputs.pay, records()[0].outputs]).toEqual(["42", outputs]);
  write("packs/echo.json", paying("a + a"));
  expect((await run("audit replay")).status).toBe("passed");
  write("packs/echo.json", paying("a * 3"));
  expect(await run("audit replay")).toMatchObject({
    exit: 1,
    changes: [{ detail: expect.stringContaining("other outputs") }],
    differences: [{ old: { outputs: { pay: "42" } }, new: { outputs: { pay: "63" } } }],
  });
  expect(await human("audit replay")).toMatch(/output +pay: "42" → "63"\n +because/);
  expect((await run("audit show --line 1")).decisions).toMatchObject([{ outputs, values: outputs, explanation: {} }]);
});

test.each(["pack.md", "pack.xlsx"])("a pack written as .%s explains its decisions after it is gone", async (ending) => {
  const id = `limits${"-with-a-long-name".repeat(5)}`;
  const text = page({
    Inputs: ["Input|Type", "amount|decimal"],
    "Decision (first)": ["amount|-> outcome", "< 100|grant", "-|deny"],
  });
  const path = `${id}.${ending}`;
  const config = { packs: { echo: { path } }, graphs: undefined };
  const { run, decide, path: inProject } = project(config, { [`${id}.pack.md`]: text });
  if (ending !== "pack.md") expect((await run(`convert ${id}.pack.md --write ${path}`)).exit).toBe(0);
  const { disposition, explanation } = await decide("", '{"amount":"5"}');
  expect(disposition.outcomeId).toBe("grant");
  rmSync(inProject(path));
  const [shown] = (await run("audit show --line 1")).decisions;
  expect(shown).toMatchObject({ disposition, explanation: { causes: [{ message: explanation.causes[0].message }] } });
});
