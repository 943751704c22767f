import { expect, test } from "bun:test";
import { folderWith, jpack, REPOSITORY } from "../../argv/testing/run.ts";
import { edited, samplePack } from "../../core/pack/testing/sample.ts";

const ROWS = { cases: [{ id: "one", facts: {}, expectedErrorClass: "malformed-input" }] };
const hint = { source: "crm" };

function project(entry, files = {}, settings = {}) {
  const config = { configVersion: "3", packs: { a: { path: "a.json", ...entry } }, ...settings };
  return folderWith({ "a.json": samplePack(), "rows.json": ROWS, "jpack.json": config, ...files });
}

test.each([
  ["nothing optional", {}, {}, "ppssss"],
  [
    "everything right",
    { path: "a-1.0.0.pack.json", expectedVersion: "1.0.0", facts: { "": hint }, matrix: "rows.json" },
    { "a-1.0.0.pack.json": samplePack() },
    "pppppp",
  ],
  ["an escaping path", { path: "../a.json", matrix: "rows.json" }, {}, "fsssss"],
  ["a missing pack", { path: "b.json", expectedVersion: "1.0.0", matrix: "rows.json" }, {}, "pfsssp"],
  ["an invalid pack", { expectedVersion: "1.0.0" }, { "a.json": { version: "1.0.0" } }, "pfpsss"],
  [
    "a required extension",
    {},
    { "a.json": edited(samplePack(), { "/metadata/requiredExtensions/0": "com.example.note" }) },
    "pfssss",
  ],
  ["a moved version", { expectedVersion: "2.0.0" }, {}, "ppfsss"],
  ["another version in the name", { path: "a-2.0.0.pack.json" }, { "a-2.0.0.pack.json": samplePack() }, "ppsfss"],
  ["another id in the name", { path: "x/a-b-1.0.0.pack.json" }, { "x/a-b-1.0.0.pack.json": samplePack() }, "ppsfss"],
  ["a hint below a fact", { facts: { "/amount/net": hint } }, {}, "ppssfs"],
  ["a hint for undeclared evidence", { evidence: { other: hint } }, {}, "ppssfs"],
  ["an escaping matrix", { matrix: "../rows.json" }, {}, "ppsssf"],
])("%s", async (_, entry, files, initials) => {
  const { exit, json } = await jpack(project(entry, files), "packs validate --format json");
  expect(json.packs[0].checks.map(({ status }) => status[0]).join("")).toBe(initials);
  expect(exit).toBe(initials.includes("f") ? 1 : 0);
});

test.each([
  ["not/yet", "passed"],
  [".", "passed"],
  ["..", "failed"],
  ["a.json", "failed"],
  ["a.json/trail", "failed"],
])("the audit folder %s has %s", async (dir, status) => {
  const { exit, json } = await jpack(project({}, {}, { audit: { dir } }), "packs validate --format json");
  expect([json.checks[0].status, exit]).toEqual([status, status === "failed" ? 1 : 0]);
});

test("a misnamed matrix makes a discovered project invalid", async () => {
  const root = folderWith({ "packs/refunds.pack.json": samplePack(), "matrices/refund.matrix.json": ROWS });
  const { exit, stdout } = await jpack(root, "packs validate");
  expect(exit).toBe(1);
  expect(stdout).toContain("did you mean `refunds.matrix.json`?");
});

test("the example project is valid", async () => {
  expect((await jpack(REPOSITORY, "packs validate --format json")).json.status).toBe("valid");
});
