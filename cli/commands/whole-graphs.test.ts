import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../argv/testing/run.ts";
import { all, fact, outcome, packWith, rule } from "../core/evaluate/testing/packs.ts";
import { committed } from "../host/testing/git.ts";

const page = (id, inputs, header, rows) => `---
id: urn:example:${id}
version: 1.0.0
---
# ${id}

Which?

## Inputs

| Input | Type |
|---|---|
${inputs.map((input) => `| ${input} |`).join("\n")}

## Decision (unique)

| ${header} |
|${header.replace(/[^|]+/g, "---")}|
${rows.map((row) => `| ${row} |`).join("\n")}
`;

const scope = (minutes = 180) =>
  page("scope", ["late | integer >= 0"], "Rule | late | -> outcome", [
    `short | < ${minutes} | excused`,
    `long | >= ${minutes} | owed`,
  ]);

const band = (euros = "250", type = "decimal > 0") =>
  page("band", [`km | ${type}`], "Rule | km | -> outcome | -> euros", [
    `near | <= 1500 | short-haul | ${euros}`,
    "far | > 1500 | long-haul | 400",
  ]);

const payout = (domain = "decimal") =>
  page("payout", ["claim | text", `band.euros | ${domain}`], "Rule | claim | -> outcome | -> amount", [
    'excused | "excused" | settle | 0',
    'owed | "owed" | settle | band.euros',
  ]);

const graph = {
  formatVersion: "1",
  id: "claims",
  version: "1.0.0",
  nodes: { scope: { pack: "scope" }, band: { pack: "band" }, payout: { pack: "payout" } },
  edges: [
    { from: "scope", to: "payout", fact: "/claim", needsOutcome: true },
    { from: "band", to: "payout", outputs: "/band" },
  ],
  result: "payout",
};

const ROWS =
  "id,late,km,expect,expect:amount\nbrief,150,900,settle,0\nlong,200,900,settle,250\nfar,200,2000,settle,400\n";

const claims = (files = {}) =>
  committed({
    "packs/scope.pack.md": scope(),
    "packs/band.pack.md": band(),
    "packs/payout.pack.md": payout(),
    "graphs/claims.graph.json": graph,
    "matrices/claims.rows.csv": ROWS,
    ...files,
  });

const run = (root, command) => jpack(root, `${command} --format json`);
const since = (root, more = "") => run(root, `compare --since HEAD${more}`);
const decide = async (root, id, inputs) =>
  (await jpack(root, `evaluate-graph ${id} --inputs - --rehearsal --format json`, { stdin: JSON.stringify(inputs) }))
    .json;

test("a cell of an early table moves payouts from 0 to 250, and the graph says so", async () => {
  const { root, save, git } = claims();
  save("packs/scope.pack.md", scope(120));
  const { exit, json } = await since(root, " --fail-on-change");
  const [{ transitions, ...entry }] = json.graphs;
  expect([exit, entry]).toMatchObject([
    1,
    { id: "claims", change: "changed", exact: true, equivalent: false, editedPacks: ["scope"] },
  ]);
  const paid = transitions.find(({ to }) => to.kind === "outcome");
  expect(paid).toMatchObject({
    outputs: ["amount"],
    fromOutputs: { amount: "0" },
    toOutputs: { amount: "250" },
    nodes: ["scope", "payout"],
  });
  expect(paid.shared.facts).toEqual({ ...paid.inputs.scope.facts, ...paid.inputs.band.facts });
  expect((await decide(root, "claims", paid.inputs)).outputs).toEqual({ amount: "250" });
  expect((await jpack(root, "compare --since HEAD --format markdown")).stdout).toMatch(
    /`amount` goes from `0` to `250`/,
  );
  git("checkout", ".");
  expect((await decide(root, "claims", paid.inputs)).outputs).toEqual({ amount: "0" });
});

test("an output that crosses an edge is followed, and a reworded pack is proven harmless", async () => {
  const { root, save } = claims();
  save("packs/band.pack.md", band("275"));
  expect((await since(root, " --id claims")).json.graphs[0]).toMatchObject({
    exact: true,
    transitions: [{ fromOutputs: { amount: "250" }, toOutputs: { amount: "275" } }],
  });
  save("packs/band.pack.md", band().replace("Which?", "Which band?"));
  expect(await since(root, " --id claims --fail-on-change")).toMatchObject({
    exit: 0,
    json: { graphs: [{ change: "changed", equivalent: true, exact: true }] },
  });
});

test("a calculation that changed is never called exact, and the rows show who moves", async () => {
  const { root, save } = claims({ "packs/band.pack.md": band("km * 0.2") });
  save("packs/band.pack.md", band("km * 0.25"));
  const [entry] = (await since(root)).json.graphs;
  expect(entry).toMatchObject({ exact: false, equivalent: false, inputs: { ownTests: true, different: 1 } });
  expect(entry.differences).toMatchObject([
    { id: "long", old: { outputs: { amount: "180" } }, new: { outputs: { amount: "225" } } },
  ]);
});

test("an output that leaves its taker's domain is a finding, and a change", async () => {
  const { root, save } = claims({ "packs/payout.pack.md": payout("decimal <= 1000") });
  save("packs/band.pack.md", band("km"));
  expect((await since(root)).json.graphs[0].refusals).toEqual([
    expect.stringContaining("only the new graph refuses some inputs"),
  ]);
  const [finding] = (await run(root, "analyze --id claims")).json.graphs[0].findings;
  expect(finding).toMatchObject({ kind: "refused-value", pointer: "/edges/1/outputs", node: "payout" });
  expect((await decide(root, "claims", finding.inputs)).status).toBe("error");
});

test.each([
  ["cases.csv", "id,late,km\na,150,900\nb,10,900\n"],
  ["cases.json", { cases: [150, 10].map((late, at) => ({ id: "ab"[at], facts: { late, km: 900 } })) }],
  [
    "cases.json",
    {
      cases: [150, 10].map((late, at) => ({
        id: "ab"[at],
        inputs: { scope: { facts: { late } }, band: { facts: { km: 900 } } },
      })),
    },
  ],
])("real cases are run through both graphs (%#)", async (name, content) => {
  const { root, save } = claims({ [name]: content });
  save("packs/scope.pack.md", scope(120));
  for (const more of ["", " --id claims"]) {
    const [entry] = (await since(root, ` --inputs ${name}${more}`)).json.graphs;
    expect(entry).toMatchObject({
      inputs: { count: 2, different: 1 },
      differences: [{ id: "a", changed: ["outputs"] }],
    });
    expect(entry.transitions.flatMap(({ examples }) => examples)).toEqual(["a"]);
  }
});

test("the runs in a trail are run again", async () => {
  const packs = Object.fromEntries(["scope", "band", "payout"].map((id) => [id, { path: `packs/${id}.pack.md` }]));
  const config = {
    configVersion: "5",
    packs,
    graphs: { claims: { path: "graphs/claims.graph.json" } },
    audit: { dir: "audit" },
  };
  const { root, save } = claims({ "jpack.json": config });
  for (const late of [150, 10, 300])
    await jpack(root, "evaluate-graph claims --facts -", { stdin: JSON.stringify({ late, km: 900 }) });
  save("packs/scope.pack.md", scope(120));
  const [entry] = (await since(root, " --inputs audit/evaluations.jsonl")).json.graphs;
  expect(entry.inputs).toMatchObject({ kind: "audit", count: 3, different: 1 });
});

test("a pack's gap that its graph cannot reach says so, and is no finding of the graph", async () => {
  const { root } = claims();
  const { packs, graphs } = (await run(root, "analyze")).json;
  expect(packs.find(({ id }) => id === "payout").findings).toMatchObject([{ kind: "gap", reachableInGraphs: false }]);
  expect(graphs[0]).toMatchObject({ exact: true, findings: [] });
  for (const { disposition, inputs } of graphs[0].dispositions)
    expect((await decide(root, "claims", inputs)).disposition).toEqual(disposition);
  expect((await jpack(root, "check")).stdout).toContain("no graph that uses the pack can reach it");
});

/** `second` has a gap for `maybe`, which never comes, and one for `no` with a large amount. */
function twoPacks() {
  const fed = (value) => fact("/first", "equals", value);
  const small = fact("/amount", "less-than", "100");
  const first = packWith({
    rules: [rule("small", small, "yes"), rule("never", all(small, { op: "not", condition: small }), "maybe")],
    fallbackOutcome: "no",
  });
  const second = packWith({
    rules: [
      rule("yes", fed("yes"), "yes"),
      rule("no", all(fed("no"), small), "no"),
      rule("odd", all(fed("yes"), fed("no")), "maybe"),
    ],
  });
  const nodes = { first: { pack: "first" }, second: { pack: "second" } };
  return committed({
    "packs/first.pack.json": first,
    "packs/second.pack.json": second,
    "graphs/flow.graph.json": {
      ...graph,
      nodes,
      edges: [{ from: "first", to: "second", fact: "/first" }],
      result: "second",
    },
    "matrices/flow.rows.json": {
      cases: [{ id: "small", facts: { amount: "5" }, expectedDisposition: outcome("yes") }],
    },
  });
}

test("of a pack's gaps, only those out of reach say so", async () => {
  const { findings } = (await run(twoPacks().root, "analyze --id second")).json.packs[0];
  const gaps = findings.filter(({ kind }) => kind === "gap");
  expect(
    Object.fromEntries(gaps.map(({ witness, reachableInGraphs }) => [witness.facts.first, reachableInGraphs ?? true])),
  ).toEqual({ no: true, other: false });
});

test("a witness has shared facts where there are any, and else gives the nodes different ones", async () => {
  const { dispositions, findings } = (await run(twoPacks().root, "analyze --id flow")).json.graphs[0];
  const gap = findings.find(({ kind }) => kind === "gap");
  expect(gap).toMatchObject({
    node: "second",
    shared: { facts: { amount: "101" } },
    location: { file: "packs/second.pack.json" },
  });
  const { inputs, shared } = dispositions.find(({ disposition }) => disposition.outcomeId === "no");
  expect(shared).toBeUndefined();
  expect(inputs.first).not.toEqual(inputs.second);
});

test("what only the whole graph shows fails a gate only under --whole-graphs", async () => {
  const { root } = twoPacks();
  expect((await run(root, "analyze --id flow --fail-on gap")).exit).toBe(0);
  expect((await run(root, "analyze --id flow --fail-on gap --whole-graphs")).exit).toBe(1);

  const narrow = claims({
    "packs/scope.pack.md": scope().replace("excused |", "owed |"),
    "matrices/claims.rows.csv": "id,late,km,expect\na,1,1,settle\n",
  });
  const deadRow = async (more) =>
    (await run(narrow.root, `check --fail-on dead-rule${more}`)).json.graphs[0].findings.find(
      ({ kind }) => kind === "dead-rule",
    );
  expect(await deadRow("")).toMatchObject({ node: "payout", rules: ["excused"], severity: "warning" });
  expect(await deadRow(" --whole-graphs")).toMatchObject({ severity: "error" });
});

test("the gates fail weak rows, and pass the suggested ones", async () => {
  const { root, save } = twoPacks();
  const gates = "test-graphs --min-coverage 100 --require-boundaries --strength --fail-on-survivor";
  const weak = await run(root, gates);
  expect([weak.exit, weak.json.graphs[0].unmetRequirements]).toEqual([
    1,
    ["min-coverage", "require-boundaries", "fail-on-survivor"],
  ]);
  expect(weak.json.graphs[0].coverage.find(({ probe }) => probe === "node:first:outcome:maybe").reachable).toBe(false);

  const { candidates } = JSON.parse((await jpack(root, "packs suggest --id flow --write -")).stdout);
  const cases = [];
  for (const { rationale: _, ...row } of candidates) {
    const given = row.inputs ?? { first: { facts: row.facts }, second: { facts: row.facts } };
    const { disposition, nodes } = await decide(root, "flow", given);
    cases.push({ ...row, expectedDisposition: disposition, expectedNodes: { first: nodes[0].disposition } });
  }
  save("matrices/flow.rows.json", { cases });
  expect(await run(root, gates)).toMatchObject({
    exit: 0,
    json: { graphs: [{ exact: true, strength: { counts: { survived: 0 } } }] },
  });
});

test("suggestions for a graph make a sheet that runs once it is filled in", async () => {
  const { root } = claims();
  expect((await run(root, "packs suggest --id claims --write new.csv")).json.graphs[0]).toMatchObject({ exact: true });
  const [header, first] = readFileSync(join(root, "new.csv"), "utf8").split("\n");
  expect(header).toBe("\ufeffid,km,late,expect,expect:amount,expect:band,expect:scope,origin,why this case");
  writeFileSync(
    join(root, "matrices/claims.rows.csv"),
    `${header}\n${first.replace(/^((?:[^,]*,){3})/, "$1settle")}\n`,
  );
  expect((await run(root, "test-graphs")).json.summary).toMatchObject({ total: 1, passed: 1 });
});

test("a graph is analysed by its id or its file, beside packs", async () => {
  const { root } = claims();
  const { graphs } = (await run(root, "analyze --id claims")).json;
  expect((await run(root, "analyze claims band")).json).toMatchObject({ graphs, packs: [{ id: "band" }] });
  expect((await run(root, "analyze graphs/claims.graph.json")).json).toMatchObject({ graphs, packs: [] });
});

test.each(["claim", "band.euros", "/band/euros"])("a sheet cannot give %s, which an edge feeds", async (header) => {
  const { root } = claims({ "cases.csv": `late,km,${header}\n200,900,1\n` });
  const { exit, stdout, stderr } = await jpack(root, "evaluate-graph claims --batch cases.csv --format csv");
  expect([exit === 0, stdout]).toEqual([false, ""]);
  expect(stderr).toContain(`the column \`${header}\` gives what an edge of the graph feeds`);
});

test("suggestions keep what they can of the base row", async () => {
  const { root } = claims();
  const { candidates } = JSON.parse((await jpack(root, "packs suggest --id claims --base far --write -")).stdout);
  expect(candidates.map(({ facts }) => facts)).toEqual(
    expect.arrayContaining([
      { late: "180", km: "2000" },
      { late: "200", km: "1500" },
    ]),
  );
  expect((await run(root, "packs suggest --id claims --base near")).exit).toBe(3);
});

test("a renamed node moves nobody, and hides no other change", async () => {
  const { root, save, git } = claims();
  const { scope: delay, ...others } = graph.nodes;
  save("graphs/claims.graph.json", {
    ...graph,
    nodes: { delay, ...others },
    edges: graph.edges.with(0, { ...graph.edges[0], from: "delay" }),
  });
  expect((await since(root)).json.graphs[0]).toMatchObject({
    equivalent: false,
    exact: true,
    transitions: [],
    refusals: [expect.stringContaining("must now name `delay`")],
  });
  save("packs/scope.pack.md", scope(120));
  const paid = (await since(root)).json.graphs[0].transitions.find(({ to }) => to.kind === "outcome");
  expect((await decide(root, "claims", paid.inputs)).outputs).toEqual({ amount: "250" });
  git("checkout", ".");
  expect((await decide(root, "claims", paid.oldInputs)).outputs).toEqual({ amount: "0" });
});

test("the review marks the step whose pack was edited, and a comment folds that pack's own moves", async () => {
  const { root, save } = claims();
  save("packs/scope.pack.md", scope(120));
  const html = (await jpack(root, "compare --since HEAD --format html")).stdout;
  expect(html.match(/(?<=class="node edited">.{0,200}?<text[^>]*>)\w+(?=<)/g)).toEqual(["scope"]);
  const comment = (await jpack(root, "compare --since HEAD --format markdown")).stdout;
  const open = comment.replace(/<details>.*?<\/details>/gs, "");
  expect([comment, open].map((text) => text.includes("`excused` → `owed`"))).toEqual([true, false]);
  expect(open).toContain("`amount` goes from `0` to `250`");
});

test("the report does not call a pack untested that a graph's rows test", async () => {
  const { stdout } = await jpack(claims().root, "check --format html");
  expect(stdout).not.toContain("not tested");
  expect(stdout.match(/It is tested by the tests of <a href="#graph.claims">/g)).toHaveLength(3);
});

test("an explanation shows the fed value that a cell compares with", async () => {
  const rows = ["over | > band.euros | refer", "within | <= band.euros | settle"];
  const inputs = ["claim | text", "band.euros | decimal", "asked | decimal"];
  const { root } = claims({ "packs/payout.pack.md": page("payout", inputs, "Rule | asked | -> outcome", rows) });
  const stdin = JSON.stringify({ late: 200, km: 900, asked: 300 });
  const { stdout } = await jpack(root, "evaluate-graph claims --facts -", { stdin });
  expect(stdout).toContain("asked > band.euros (/band/euros is 250)  it is 300");
});

test("an edit of a pack that makes its graph invalid is said to refuse every run", async () => {
  const { root, save } = claims({ "packs/payout.pack.md": payout("integer") });
  save("packs/band.pack.md", band("2.5"));
  expect((await since(root)).json.graphs[0].refusals).toEqual(["only the new graph is invalid, and refuses every run"]);
});

test("where the conditions about an edit are too long to show, an example shows it", async () => {
  const inputs = ["from | text", "to | text", "isHomeCarrier | boolean"];
  const covering = (countries) =>
    page("scope", inputs, "Rule | from | to | isHomeCarrier | -> outcome", [
      `departs | ${countries} | - | - | owed`,
      `arrives | - | ${countries} | true | owed`,
      "outside | - | - | - | not-applicable",
    ]).replace("unique", "first");
  const { root, save } = claims({
    "packs/scope.pack.md": covering('"DE", "FR", "ES", "GB"'),
    "matrices/claims.rows.csv": "id,from,km,expect\nberlin,DE,900,settle\n",
    "cases.csv": "id,from,to,isHomeCarrier,km\nlondon,GB,US,false,900\n",
  });
  save("packs/scope.pack.md", covering('"DE", "FR", "ES"'));
  const { stdout } = await jpack(root, "compare --since HEAD --inputs cases.csv --format markdown");
  expect(stdout).toMatch(/\*\*1 case\*\*: `settle` .*further conditions hold\. For example `[^`]*"GB".* See `london`/);
  expect(stdout).not.toContain('"US"');
});
