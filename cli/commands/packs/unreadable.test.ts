import { expect, test } from "bun:test";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { edited, samplePack } from "../../core/pack/testing/sample.ts";

const config = { configVersion: "1", packs: { a: { path: "a.json", matrix: "rows.json", expectedVersion: "1.0.0" } } };

function project(pack, members = {}) {
  const cases = [{ id: "refused", facts: {}, expectedErrorClass: "pack-not-conformant", ...members }];
  return folderWith({ "jpack.json": config, "a.json": pack, "rows.json": { cases } });
}

test.each(["", "{", "[]", '{"a":1,"a":2}'])("no row runs against the pack file %j", async (text) => {
  const { exit, json } = await jpack(project(text), "test-packs --format json");
  expect(exit).toBe(1);
  expect(json.packs[0]).toMatchObject({ status: "mismatch", rows: [], detail: expect.stringContaining("a.json") });
});

test.each([{}, { supportedExtensions: [null] }])("the row %j runs against an invalid object", async (members) => {
  const { exit, json } = await jpack(project({}, members), "test-packs --format json");
  expect([exit, json.summary.passed]).toEqual([0, 1]);
});

test.each([
  [undefined, "unknown"],
  ["", "unknown"],
  [1, "unknown"],
  ["next", "differs"],
])("the version %j makes the pin's status %s", async (version, status) => {
  const { json } = await jpack(project(edited(samplePack(), { "/version": version })), "list-packs --format json");
  expect(json.packs[0].expectedVersionStatus).toBe(status);
});
