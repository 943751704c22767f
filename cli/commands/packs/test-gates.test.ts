import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { documentWith, is } from "../../core/analysis/testing/packs.ts";
import { all, outcome, rule } from "../../core/evaluate/testing/packs.ts";
import { page } from "../../core/source/testing/pages.ts";
import { limitPack, matrixOf } from "../testing/analysis.ts";

const projectWith = (matrix, pack = limitPack()) =>
  folderWith({ "packs/limit.pack.json": pack, "matrices/limit.matrix.json": matrix });
const run = (root, args) => jpack(root, `test-packs ${args} --format json`);
const weak = projectWith(matrixOf(100, 900));

test("unreachable probes are set aside, and only under a flag", async () => {
  const marked = ({ json }) => json.packs[0].coverage.filter(({ reachable }) => reachable === false);
  expect(marked(await jpack(weak, "test-packs --format json"))).toEqual([]);
  const half = await run(weak, "--min-coverage 50");
  expect(half).toMatchObject({ exit: 0, json: { minCoverage: 50 } });
  expect(marked(half)).toMatchObject([
    { probe: "conflict", status: "missing" },
    { probe: "no-match", status: "missing" },
  ]);
});

test("a long table needs no --max-variants", async () => {
  const rows = Array.from({ length: 150 }, (_, at) => `[${at * 10}..${at * 10 + 10})|band-${at % 3}`);
  const root = folderWith({
    "packs/bands.pack.md": page({ Inputs: ["Input|Type", "n|integer"], Decision: ["n|-> outcome", ...rows] }),
    "matrices/bands.matrix.csv": "id,n,expect\nlow,5,band-0\n",
  });
  const { exit, json } = await run(root, "--strength");
  expect(exit).toBe(0);
  expect(json.packs[0].strength.counts.derived).toBeGreaterThan(1000);
}, 60_000);

test("missed requirements fail the pack, in order, and leave its rows as they are", async () => {
  expect(await run(weak, "--min-coverage 51 --require-boundaries --strength --fail-on-survivor")).toMatchObject({
    exit: 1,
    json: {
      status: "mismatch",
      summary: { mismatched: 0 },
      packs: [{ status: "mismatch", unmetRequirements: ["min-coverage", "require-boundaries", "fail-on-survivor"] }],
    },
  });
});

test("each variant is noticed, survives with a witness, or is proven equivalent", async () => {
  const { exit, json } = await run(weak, "--strength");
  const variants = Object.fromEntries(json.packs[0].strength.variants.map((variant) => [variant.id, variant]));
  expect([exit, json.strength.summary]).toEqual([
    0,
    { derived: 11, noticed: 4, survived: 7, equivalent: 1, notDerivable: 0 },
  ]);
  expect(variants).toMatchObject({
    "rules/large/outcome:outcome-swapped:yes": { status: "noticed", noticedBy: "at-900" },
    "rules/large/when:operator-reversed:greater-than-or-equal": {
      status: "survived",
      witness: { facts: { amount: "500" } },
    },
    "rules/large/onUnknown:on-unknown-changed": { status: "equivalent" },
  });
});

test("lists and value sets lose one item at a time, but never their last", async () => {
  const inList = { op: "fact", path: "/a", operator: "in", value: [1, 2] };
  const pack = documentWith({
    valueSets: [{ id: "one", entries: [{ value: 1 }] }],
    rules: [
      rule("r", all(inList, all(is("/a", 1)), { op: "fact", path: "/a", operator: "in", valueSet: "one" }), "yes"),
    ],
  });
  const matrix = { cases: [{ id: "row", facts: { a: 1 }, expectedDisposition: outcome("yes") }] };
  const { variants } = (await run(projectWith(matrix, pack), "--strength")).json.packs[0].strength;
  expect(Object.fromEntries(variants.map(({ id, status }) => [id, status]))).toMatchObject({
    "rules/r/when/conditions/0/value/0:in-item-dropped": "noticed",
    "rules/r/when/conditions/0/value/1:in-item-dropped": "equivalent",
    "rules/r/when/conditions/1/conditions/0:condition-dropped": "not-derivable",
    "valueSets/one/entries/0:value-set-entry-removed": "not-derivable",
  });
});

test("strength waits for the rows to pass, even those that were not selected", async () => {
  const failing = projectWith(matrixOf(100, 400), limitPack("300"));
  expect(await run(failing, "--strength --fail-on-survivor --row at-100")).toMatchObject({
    exit: 1,
    json: { packs: [{ strength: { status: "skipped" }, unmetRequirements: ["fail-on-survivor"] }] },
  });
});

test.each([
  ["test-packs --min-coverage 101", 3, "INVOCATION-MIN-COVERAGE"],
  ["test-packs --fail-on-survivor", 3, "INVOCATION-STRENGTH-OPTION"],
  ["test-packs --max-variants 5", 3, "INVOCATION-STRENGTH-OPTION"],
  ["test-packs --strength --max-variants 0", 3, "INVOCATION-MAX-VARIANTS"],
  ["test-packs --strength --max-variants 11", 3, "RESOURCE-STRENGTH-VARIANTS"],
  ["packs suggest --max 0", 3, "INVOCATION-SUGGEST-MAX"],
  ["packs suggest --max 1", 3, "RESOURCE-SUGGEST-CANDIDATE-LIMIT"],
  ["packs suggest --base at-100", 3, "INVOCATION-SUGGEST-BASE"],
  ["packs suggest --id limit --base none", 3, "INVOCATION-SUGGEST-BASE"],
  ["packs suggest --write matrices/LIMIT.matrix.json", 1, "SUGGEST-PATH"],
  ["packs suggest --write absent/out.json", 4, "SUGGEST-WRITE"],
])("%s is refused", async (args, exit, code) => {
  expect(await jpack(weak, `${args} --format json`)).toMatchObject({
    exit,
    json: { diagnostics: [{ code: `JPS-${code}` }] },
  });
});

test("suggested inputs, once given expectations, pass every gate", async () => {
  const root = projectWith(matrixOf(100, 900));
  expect((await jpack(root, "packs suggest --write out.json")).exit).toBe(0);
  const text = readFileSync(join(root, "out.json"), "utf8");
  expect(text).toBe(`${JSON.stringify(JSON.parse(text), null, 2)}\n`);
  expect(text).not.toMatch(/expected|\byes\b/);
  const cases = [];
  for (const { id, facts } of JSON.parse(text).candidates) {
    const { json } = await jpack(root, "evaluate --pack-id limit --facts - --format json", {
      stdin: JSON.stringify(facts),
    });
    cases.push({ id, facts, expectedDisposition: json.disposition });
  }
  expect(cases.length).toBeLessThan(5);
  expect(
    (await run(projectWith({ cases }), "--min-coverage 100 --require-boundaries --strength --fail-on-survivor")).exit,
  ).toBe(0);
});

test("--base keeps what it can of a row, and --include-hugs steps just off each threshold", async () => {
  const root = projectWith({
    cases: [{ id: "row", facts: { amount: "120.50", note: "kept" }, expectedDisposition: outcome("yes") }],
  });
  const { json } = await jpack(root, "packs suggest --id limit --base row --include-hugs --write -");
  const facts = json.candidates.map((candidate) => candidate.facts);
  expect(facts.every(({ note }) => note === "kept")).toBe(true);
  expect(facts.map(({ amount }) => amount)).toEqual(expect.arrayContaining(["499.99", "500", "500.01"]));
});
