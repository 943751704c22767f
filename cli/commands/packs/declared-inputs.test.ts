import { expect, test } from "bun:test";
import Ajv from "ajv/dist/2020.js";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { fact, factsPack, packWith, rule } from "../../core/evaluate/testing/packs.ts";
import { chain } from "../../core/graph/testing/fixtures.ts";
import { packSchema } from "../../core/pack/json-schema.ts";
import { loadPack } from "../../index.ts";

const packFor = (inputs = {}) =>
  factsPack(
    {
      inputs: { "items[].price": "decimal >= 0", tier: 'text "yes", "no", "maybe"', ...inputs },
      formulas: { total: "sum(items.price)", refund: "total * 0.8", note: 'if total > 1 then "large" else null' },
      outputs: ["refund", "note"],
    },
    { rules: [rule("small", fact("/total", "less-than", "500"), "yes", "escalate")] },
  );
const FACTS = '{"items": [{"price": 0.1}, {"price": "0.20", "sku": 1}], "total": "900"}';
const graphTo = (pointer) => ({
  ...chain,
  nodes: { first: { pack: "plain" }, second: { pack: "refund" } },
  edges: [{ from: "first", to: "second", fact: pointer }],
  result: "second",
});

function project(pack = packFor(), pointer = "/tier") {
  const root = folderWith({
    "jpack.json": {
      configVersion: "6",
      requireComparableFacts: true,
      packs: { refund: { path: "refund.json" }, plain: { path: "plain.json" } },
      graphs: { both: { path: "graph.json" } },
    },
    "refund.json": pack,
    "plain.json": packWith(),
    "graph.json": graphTo(pointer),
    "producers.json": { producersVersion: "1", facts: ["/items", "/tier"] },
  });
  return (args, stdin = FACTS) => jpack(root, args, { stdin });
}

test("evaluate gives outputs and values, and explains down to the inputs", async () => {
  const run = project();
  const { json } = await run("evaluate --pack-id refund --facts - --format json");
  expect(json).toMatchObject({ outputs: { refund: "0.24", note: null }, values: { total: "0.3" } });
  expect(json.warnings).toBeUndefined();
  const { stdout } = await run("evaluate --pack-id refund --facts -");
  expect(stdout).toContain('outcome yes with refund "0.24" and note null');
  expect(stdout).toContain("total is 0.3  = sum(items.price)");
  expect(stdout).toContain("/items is a list of 2 items");
});

test("a wrong input is shown at its place in the facts", async () => {
  const { exit, stderr } = await project()("evaluate --pack-id refund --facts -", '{\n "tier": "gold"}');
  expect(exit).toBe(3);
  expect(stderr).toContain('`/tier` must be text ("yes", "no", "maybe"), not "gold"');
  expect(stderr).toContain(":2:10");
});

test("--prepare prints a facts document", async () => {
  const { stdout } = await project()("evaluate --pack-id refund --facts - --prepare");
  expect(JSON.parse(stdout)).toEqual({ items: [{ price: "0.1" }, { price: "0.2" }], total: "0.3", refund: "0.24" });
});

test("a caller is asked for inputs, and never for a formula", async () => {
  const run = project();
  const { packs } = (await run("packs list --format json")).json;
  expect(packs.find(({ id }) => id === "refund")).toMatchObject({
    consultedFactPaths: ["/items", "/tier"],
    inputs: { "items[].price": "decimal >= 0" },
    outputs: ["refund", "note"],
  });
  expect((await run("packs lint --id refund --producers producers.json")).exit).toBe(0);
});

test("an edge must feed an input that admits every outcome", async () => {
  const inputs = `{"second": {"facts": ${FACTS}}}`;
  const { json } = await project()("evaluate-graph both --inputs - --format json", inputs);
  expect(json.outputs).toEqual({ refund: "0.24", note: null });
  for (const [run, words] of [
    [project(packFor(), "/total"), "has no input `/total`"],
    [project(packFor({ tier: 'text "yes", "no"' })), "can carry `maybe`"],
  ]) {
    for (const args of ["experimental graph validate both", "evaluate-graph both --inputs -"]) {
      const { exit, stdout, stderr } = await run(args, inputs);
      expect([exit, stdout + stderr]).toEqual([1, expect.stringContaining(words)]);
    }
  }
});

test("generated types describe the inputs and the outputs", async () => {
  const { typescript, jsonSchema } = (await project()("types --id refund --format json")).json;
  expect(typescript).toContain('readonly tier?: "yes" | "no" | "maybe" | null | undefined;');
  expect(typescript).toContain("readonly refund: DecimalString;\n  readonly note: string | null;");
  const fits = new Ajv().compile(jsonSchema);
  expect(fits({ facts: JSON.parse(FACTS), outputs: { refund: "0.24", note: null } })).toBe(true);
  expect(fits({ facts: { items: [{ price: "x" }] } })).toBe(false);
});

test("the schema for editors knows the extension", () => {
  const fits = new Ajv({ strict: false, validateFormats: false }).compile(packSchema("0.6.0"));
  expect([fits(packFor()), fits(packFor({ tier: "string" }))]).toEqual([true, false]);
});

test("the library reads only declared inputs, and refuses what JSON could not hold", () => {
  const pack = loadPack(JSON.stringify(packFor())).value;
  const items = [{ price: 5, seen: new Date(0) }, undefined];
  expect(pack.digest).toMatch(/^sha256:[0-9a-f]{64}$/);
  expect(pack.decide({ items: items.slice(0, 1) }).value.outputs).toEqual({ refund: "4", note: "large" });
  expect(pack.explain({ items }).value).toMatchObject({
    values: { total: null },
    explanation: { needs: { facts: ["/items/1/price"] } },
  });
  for (const price of [Number.NaN, 5n, new Date(0), () => 1, -1]) {
    expect(pack.decide({ items: [{ price }] }).refusal.errorClass).toBe("malformed-input");
  }
  expect(pack.decide({ items: [new Map([["price", 1]])] }).ok).toBe(false);
});
