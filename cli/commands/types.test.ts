import { expect, test } from "bun:test";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { folderWith, jpack, REPOSITORY } from "../argv/testing/run.ts";
import { any, fact, packWith, requirement, rule } from "../core/evaluate/testing/packs.ts";
import { compilerErrors } from "../library/testing/compiler.ts";

const ODD = '*/ export const x = 1; /* @ts-ignore "\\ `x`\n\u2028\u202e\u001b[2J\u009b';
const reading = (...facts) => ({ rules: [rule("reads", any(...facts), "yes")] });

const odd = packWith({
  title: ODD,
  evidenceRequirements: [{ ...requirement("receipt"), description: ODD }, requirement("constructor", false)],
  ...reading(
    fact("/order/amount", "greater-than", "10"),
    fact("/order/gift", "equals", true),
    fact("/order/kind", "in", ["a", ODD]),
    fact("/mixed", "in", [1, null, [1]]),
    fact("/mixed", "less-than", "1"),
    fact("/whole", "equals", { a: true }),
    fact("/whole/a", "equals", true),
    fact("/items/1/price", "less-than", "5"),
    fact("/items/0", "equals", true),
    fact("/far/4000000000", "equals", true),
    fact(`/${ODD.replaceAll("/", "~1")}`, "equals", true),
    fact("/", "equals", true),
    fact("/toString", "equals", true),
    fact("/__proto__", "equals", true),
  ),
});

const RIGHT = [
  [{}],
  [{ order: { amount: "42.5", gift: true, kind: "another" } }, { receipt: "present" }],
  [{ order: { kind: ODD }, [ODD]: true, "": false, toString: true }, { constructor: "absent" }],
  ...[2, null, [], "0.5"].map((mixed) => [{ mixed }]),
  [{ whole: { a: false } }],
  [{ items: [true, { price: "4" }, 3] }],
  [{ items: { 1: { price: "4" } }, far: [false] }],
];
const WRONG = [
  [{ order: { amount: 42.5 } }],
  [{ order: { gift: "true" } }],
  [{ order: { kind: 1 } }],
  [{ order: null }],
  [{ mixed: true }],
  [{ whole: { a: 1 } }],
  [{ items: [true, { price: 4 }] }],
  [{ items: [{ price: "4" }] }],
  [{ items: { 0: "true" } }],
  [{ far: ["true"] }],
  [{ [ODD]: "true" }],
  [{ toString: "true" }],
  [{}, { reciept: "present" }],
  [{}, { receipt: true }],
];

const project = folderWith({
  "packs/odd.pack.json": odd,
  "packs/a-1.pack.json": packWith(),
  "packs/a1.pack.json": packWith(reading(fact("", "equals", true))),
  "packs/deep.pack.json": packWith(reading(fact("/0".repeat(40), "equals", 1), fact("/a".repeat(20_000), "equals", 1))),
});

test("tsc accepts right facts and evidence, and refuses wrong ones", async () => {
  const call = (inputs) =>
    `odd.decide(${inputs.map((input) => JSON.stringify(input).replaceAll("\u2028", "\\u2028"))});`;
  const program = `import { analyze, type Pack } from ${JSON.stringify(join(REPOSITORY, "cli/index.ts"))};
    import type { A1Types, A1_2Types, DeepTypes, OddOutcome, OddTypes } from "./types.ts";
    declare const [odd, none, root, deep]: [Pack<OddTypes>, Pack<A1Types>, Pack<A1_2Types>, Pack<DeepTypes>];
    ${RIGHT.map(call).join("\n")}
    ${WRONG.map((inputs) => `// @ts-expect-error\n${call(inputs)}`).join("\n")}
    interface Wider { order: { amount: string; id: number }; far: boolean[]; note: string }
    declare const wider: Wider;
    const answer = odd.decide(wider);
    if (answer.ok && answer.value.disposition.kind === "outcome") answer.value.disposition.outcomeId satisfies OddOutcome;
    // @ts-expect-error
    if (answer.ok && answer.value.disposition.outcomeId === "yess") odd.id;
    // @ts-expect-error
    odd.decide({ order: { amont: "1" } });
    // @ts-expect-error
    none.decide({ any: 1 }, { receipt: "present" });
    none.decide(wider, {});
    root.decide(true);
    deep.decide([[[]]]);
    analyze(odd);`;
  const { stdout } = await jpack(project, "types");
  expect(await compilerErrors({ "program.ts": program, "types.ts": stdout })).toBe("");
}, 120_000);

test("the JSON Schema judges the same cases alike, and checks digits too", async () => {
  const { json } = await jpack(project, "types --id odd --format json-schema");
  const validate = new Ajv({ strict: true, strictTuples: false, ownProperties: true }).compile(json);
  const accepts = ([facts, evidence]) => validate({ facts, evidence });
  expect(RIGHT.filter((inputs) => !accepts(inputs))).toEqual([]);
  expect([...WRONG, [{ order: { amount: "1e3" } }], [undefined]].filter(accepts)).toEqual([]);
  expect(["yes", "yess"].map((outcome) => validate({ facts: {}, outcome }))).toEqual([true, false]);
});

test("a project's schema holds each pack under its id", async () => {
  const { json } = await jpack(project, "types --format json-schema");
  const validate = new Ajv({ strictTuples: false }).compile(json);
  const cases = [{ a1: { facts: true } }, { a1: { facts: "true" } }, { facts: true }];
  expect(cases.map((each) => validate(each))).toEqual([true, false, false]);
});

test.each(["typescript", "json-schema"])("pack text stays text in %s", async (format) => {
  const { stdout } = await jpack(project, `types odd --format ${format}`);
  expect(stdout).not.toMatch(/[^\n -~]/);
  expect(stdout).toContain("\\u2028\\u202e\\u001b[2J\\u009b");
  if (format === "typescript") expect(new Bun.Transpiler({ loader: "ts" }).transformSync(stdout).trim()).toBe("");
});

test("types are named after the id, the file, or for stdin the pack's own id", async () => {
  const stdin = JSON.stringify(packWith());
  const cwd = folderWith({ "2024 crédit.v2.json": stdin });
  expect((await jpack(cwd, ["types", "2024 crédit.v2.json"])).stdout).toContain("type Pack2024CreditV2Facts = object;");
  expect((await jpack(cwd, "types -", { stdin })).stdout).toContain("export type TestOutcome =");
});

test("an invalid pack prints no types", async () => {
  const cwd = folderWith({ "packs/good.pack.json": packWith(), "packs/bad.pack.json": packWith({ rules: [] }) });
  expect(await jpack(cwd, "types")).toMatchObject({ exit: 1, stdout: "", stderr: expect.stringContaining("bad.pack") });
  expect((await jpack(cwd, "types good --id good")).exit).toBe(3);
});
