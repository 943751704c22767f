import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { outcome } from "../core/evaluate/testing/packs.ts";
import { limitPack, matrixOf } from "./testing/analysis.ts";

const handingTo = (name) =>
  limitPack("500", { escalation: { triggers: ["unknown"], target: { kind: "queue", name } } });
const record = (id, amount) =>
  JSON.stringify({
    recordVersion: "1",
    run: "0",
    at: "2026-01-01T00:00:00Z",
    kind: "evaluation",
    pack: { id, version: "1.0.0", digest: "" },
    inputs: { facts: { amount }, evidence: null, evidenceSupplied: false },
    disposition: outcome("yes"),
  });

const root = folderWith({
  "old.json": limitPack(),
  "new.json": limitPack("300"),
  "respelled.json": limitPack("500.00"),
  "invalid.json": limitPack(500),
  "desk.json": handingTo("Desk"),
  "board.json": handingTo("Board"),
  "evidence.json": limitPack("500", {
    evidenceRequirements: [{ id: "note", description: "A note.", required: false }],
  }),
  "extension.json": limitPack("500", {
    metadata: { requiredExtensions: ["com.example.x"] },
    extensions: { "com.example.x": 1 },
  }),
  "matrix.json": matrixOf(100, 400, 900),
  "candidates.json": {
    candidatesVersion: "1",
    candidates: matrixOf(100, 400, 900).cases.map(({ id, facts }) => ({ id, facts })),
  },
  "cases.csv": "id,amount\nat-100,100\nat-400,400\nat-900,900\n",
  "trail.log": `${[...["100", "400", "900"].map((amount) => record("urn:example:pack", amount)), record("urn:other", "400")].join("\n")}\n`,
});
const compare = (args) => jpack(root, `compare ${args} --format json`);

test("a moved threshold is one transition, with its region and rules", async () => {
  expect(await compare("old.json new.json")).toMatchObject({
    exit: 0,
    json: {
      command: "experimental compare",
      equivalent: false,
      exact: true,
      transitions: [
        {
          from: outcome("yes"),
          to: outcome("no"),
          rules: ["small", "large"],
          when: "/amount > 300 and /amount <= 500",
        },
      ],
    },
  });
});

test("--fail-on-change passes a proven equivalence only", async () => {
  const runs = await Promise.all(
    ["respelled", "new", "evidence", "extension"].map((name) => compare(`old.json ${name}.json --fail-on-change`)),
  );
  expect(runs.map(({ exit, json }) => [exit, json.refusals?.length])).toEqual([
    [0, undefined],
    [1, undefined],
    [1, 1],
    [1, 1],
  ]);
  expect((await compare("old.json extension.json --supported-extension com.example.x")).json.equivalent).toBe(true);
});

test("a changed handoff target is a transition", async () => {
  expect((await compare("desk.json board.json")).json.transitions).toMatchObject([
    { fromTarget: { name: "Desk" }, toTarget: { name: "Board" }, rules: [], settings: ["escalation"] },
  ]);
});

test.each([
  ["matrix.json", "matrix", "at-400"],
  ["candidates.json", "candidates", "at-400"],
  ["cases.csv", "spreadsheet", "at-400"],
  ["trail.log", "audit", "line 2"],
])("the cases of %s are counted", async (file, kind, id) => {
  expect((await compare(`old.json new.json --inputs ${file}`)).json).toMatchObject({
    inputs: { kind, count: 3, same: 2, different: 1, unresolvedUnderBoth: 0 },
    differences: [
      { id, changed: ["outcomeId"], old: { disposition: outcome("yes") }, new: { disposition: outcome("no") } },
    ],
    transitions: [{ count: 1, examples: [id] }],
  });
});

test("the cases of several files are counted together, each file once", async () => {
  const { json } = await compare("old.json new.json --inputs trail.log --inputs cases.csv --inputs ./cases.csv");
  expect(json.inputs).toMatchObject({ kind: "mixed", count: 6, different: 2 });
  expect(json.transitions).toMatchObject([{ count: 2, examples: ["trail.log: line 2", "./cases.csv: at-400"] }]);
});

test("lines of a trail that could not be counted are owned up to in the report itself", async () => {
  writeFileSync(join(root, "torn.jsonl"), `${readFileSync(join(root, "trail.log"), "utf8").trimEnd()}\n{"torn\n`);
  expect((await compare("old.json new.json --inputs torn.jsonl")).json.inputs).toMatchObject({
    count: 3,
    unreadable: 1,
  });
  const { stdout } = await jpack(root, "compare old.json new.json --inputs torn.jsonl --format markdown");
  expect(stdout).toContain("1 of 3 cases changes, and 1 line could not be read");
});

test("cases that one pack refuses are shown, though they make no transition", async () => {
  const { stdout } = await jpack(root, "compare old.json extension.json --inputs matrix.json");
  expect(stdout).toMatch(/yes -> refused \(JPS-CAPABILITY-REQUIRED-EXTENSION\)\n +cases +2: at-100, at-400/);
});

test.each([
  ["old.json", 3, "INVOCATION-COMPARE"],
  ["old.json -", 3, "INVOCATION-STDIN"],
  ["old.json new.json --since main", 3, "INVOCATION-COMPARE"],
  ["old.json absent", 4, "INPUT-READ"],
  ["old.json new.json --inputs absent.json", 4, "INPUT-READ"],
  ["old.json new.json --inputs old.json", 1, "COMPARE-INPUTS"],
  ["old.json invalid.json", 1, "EVALUATION-PACK-NOT-CONFORMANT"],
])("compare %s is refused", async (args, exit, code) => {
  expect(await compare(args)).toMatchObject({ exit, json: { diagnostics: [{ code: `JPS-${code}` }] } });
});
