import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { edited, samplePack } from "../../core/pack/testing/sample.ts";
import { openSuite } from "../../workspace/corpus/suite.ts";
import { onDisk } from "../../workspace/workspace.ts";

const header = { suiteVersion: "0.6.0", specVersion: "0.6.0", status: "draft" };
const untitled = { code: "JPS-STRUCTURE-MIN-LENGTH", path: "/title" };
const broken = edited(samplePack(), { "/title": "", "/version": "1" });

const DOCUMENTS = {
  ...header,
  cases: [
    { id: "good", path: "valid/a.json", layer: "semantic", expectedResult: "valid", expectedDiagnostic: null },
    {
      id: "bad",
      path: "structural/a.json",
      layer: "structural",
      expectedResult: "invalid",
      expectedDiagnostic: untitled,
    },
  ],
};

const ROWS = {
  ...header,
  label: "seed",
  cases: [
    {
      id: "decides",
      pack: "packs/good.json",
      facts: { amount: "1" },
      evidenceAvailability: { receipt: "present" },
      expectedDisposition: {
        kind: "outcome",
        outcomeId: "approve",
        reasons: [],
        handoff: { state: "none", routes: [] },
      },
    },
    { id: "refuses", pack: "packs/bad.json", facts: {}, expectedErrorClass: "pack-not-conformant" },
  ],
};

function corpus(documents = {}, rows = {}) {
  return folderWith({
    "c/manifest.json": edited(DOCUMENTS, documents),
    "c/manifest.schema.json": {},
    "c/valid/a.json": samplePack(),
    "c/structural/a.json": broken,
    "c/evaluation/manifest.json": edited(ROWS, rows),
    "c/evaluation/packs/good.json": samplePack(),
    "c/evaluation/packs/bad.json": broken,
  });
}

const documents = (edits, args = "c") => jpack(corpus(edits), `spec test-conformance ${args} --format json`);
const rows = (edits, args = "c/evaluation") =>
  jpack(corpus({}, edits), `experimental evaluate-corpus ${args} --format json`);
const verdict = ({ exit, json }) => [exit, json.diagnostics?.[0]?.code.slice(4) ?? json.summary.mismatched];

test("a document corpus passes, under the digest of its files", async () => {
  const root = corpus();
  const { exit, json } = await jpack(root, "spec test-conformance c/manifest.json --format json");
  const hash = createHash("sha256");
  for (const name of ["cases/structural/a.json", "cases/valid/a.json", "manifest.json", "manifest.schema.json"]) {
    for (const part of [Buffer.from(name), readFileSync(join(root, "c", name.replace("cases/", "")))]) {
      hash.update(part.length.toString(16).padStart(16, "0"), "hex").update(part);
    }
  }
  expect([exit, json.summary.passed, json.corpusDigest]).toEqual([0, 2, hash.digest("hex")]);
});

test.each([
  [{ "/cases/1/expectedDiagnostic/path": "/id" }, 1, 1],
  [{ "/cases/1/expectedResult": "unsupported" }, 1, 1],
  [{ "/cases/1/expectedDiagnostics": [untitled] }, 1, 1],
  [{ "/cases/1/expectedDiagnostics": [{ code: "JPS-STRUCTURE-PACK-VERSION", path: "/version" }, untitled] }, 0, 0],
  [{ "/specVersion": "0.5.0" }, 1, 2],
  [{ "/specVersion": "0.4.0" }, 2, "CAPABILITY-SPEC-VERSION"],
  [{ "/cases": [] }, 3, "SUITE-MANIFEST"],
  [{ "/cases/1/id": "good" }, 3, "SUITE-MANIFEST"],
  [{ "/cases/0/path": "valid/../manifest.json" }, 3, "SUITE-FIXTURE-PATH"],
  [{ "/cases/0/path": "valid/absent.json" }, 4, "SUITE-FIXTURE-PATH"],
])("a document corpus with %j", async (edits, exit, outcome) => {
  expect(verdict(await documents(edits))).toEqual([exit, outcome]);
});

test.each([
  [{}, 0, 0],
  [{ "/cases/0/expectedDisposition/outcomeId": "deny" }, 1, 1],
  [{ "/cases/1/pack": "packs/good.json" }, 1, 1],
  [{ "/cases/1/expectedErrorClass": undefined }, 3, "SUITE-MANIFEST"],
  [{ "/cases/0/workBudget": 5 }, 3, "SUITE-MANIFEST"],
  [{ "/cases/0/pack": "../valid/a.json" }, 3, "SUITE-MANIFEST"],
  [{ "/specVersion": "0.1.0-draft" }, 2, "CAPABILITY-EVALUATION-CORPUS"],
])("an evaluation corpus with %j", async (edits, exit, outcome) => {
  expect(verdict(await rows(edits))).toEqual([exit, outcome]);
});

test("the wrong version, the wrong kind of corpus and no corpus are each named", async () => {
  expect(verdict(await documents({}, "c --spec-version 0.5.0"))).toEqual([3, "SUITE-SPEC-VERSION"]);
  expect(verdict(await documents({}, "absent"))).toEqual([4, "SUITE-PATH"]);
  expect((await rows({}, "c")).json.diagnostics[0].message).toBe("this is a document corpus");
  expect((await documents({}, "c/evaluation")).json.diagnostics[0].message).toBe("this is an evaluation corpus");
  for (const command of ["spec test-conformance", "experimental evaluate-corpus"]) {
    const { exit, stdout } = await jpack(corpus(), command);
    expect([exit, stdout.includes("judgment-pack-spec")]).toEqual([2, true]);
  }
});

test("over MCP a suite must lie inside the project", () => {
  const context = { ...onDisk({ cwd: join(corpus(), "c/evaluation"), env: {} }), isConfined: true };
  expect(openSuite(context, "manifest.json").ok).toBe(true);
  for (const path of ["..", "../manifest.json", join(context.cwd, "..")]) {
    expect(openSuite(context, path).refusal.code).toBe("JPS-SUITE-PATH");
  }
});

test("from Core 0.3.0 on, a case may lie in any folder, and the manifest may name its advisories", async () => {
  const [good] = DOCUMENTS.cases;
  const expectedAdvisories = [{ code: "JPS-RULES-OVERLAP", path: "/rules/1" }];
  const cases = [
    { ...good, id: "carrier-spaces", path: "carrier/spaces.json", layer: "carrier" },
    { ...good, id: "two-rules", path: "advisory/two-rules.json", expectedAdvisories },
  ];
  const run = async (specVersion) => {
    const root = folderWith({
      "manifest.json": { ...header, specVersion, diagnosticVocabulary: { advisory: ["JPS-RULES-OVERLAP"] }, cases },
      "manifest.schema.json": {},
      ...Object.fromEntries(cases.map(({ path }) => [path, samplePack()])),
    });
    return (await jpack(root, "spec test-conformance . --format json")).json;
  };
  expect((await run("0.6.0")).summary).toEqual({ total: 2, passed: 2, mismatched: 0 });
  expect((await run("0.2.0-draft")).diagnostics[0].code).toBe("JPS-SUITE-FIXTURE-PATH");
});
