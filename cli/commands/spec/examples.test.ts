import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack, REPOSITORY } from "../../argv/testing/run.ts";
import { validated } from "../../core/pack/testing/sample.ts";
import { SPEC_VERSIONS } from "../../core/pack/versions.ts";
import { examplesFor } from "../../workspace/examples.ts";

test.each(SPEC_VERSIONS)("every example for %s is valid in it", (version) => {
  const verdicts = examplesFor(version).map(({ pack }) => validated(pack));
  expect(verdicts.length).toBeGreaterThan(1);
  for (const verdict of verdicts) expect(verdict).toMatchObject({ status: "valid", specVersion: version });
});

test("an example written for an older version still passes its matrix", async () => {
  const root = folderWith({
    "packs/refunds.pack.json": (await jpack(REPOSITORY, "get-example refunds --spec-version 0.2.0-draft")).stdout,
    "matrices/refunds.matrix.json": readFileSync(join(REPOSITORY, "matrices/refunds.matrix.json")),
  });
  expect((await jpack(root, "test-packs --format json")).json).toMatchObject({
    status: "passed",
    evaluatorSpecVersion: "0.2.0-draft",
  });
});

test.each([
  ["spec examples refunds", "JPS-EXAMPLE-WRITE"],
  ["spec schema 0.3.0", "JPS-SCHEMA-WRITE"],
])("%s --write creates the file that it reports, once", async (command, code) => {
  const root = folderWith();
  const { json } = await jpack(root, `${command} --write out.json --format json`);
  const bytes = readFileSync(join(root, "out.json"));
  expect(json).toMatchObject({
    bytes: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
    writtenTo: "out.json",
  });
  expect((await jpack(root, command)).stdout).toBe(bytes.toString());
  expect((await jpack(root, `${command} --write out.json --format json`)).json.diagnostics[0].code).toBe(code);
});

test.each([
  ["spec examples refund", 2, "CAPABILITY-EXAMPLE"],
  ["spec examples --write out.json", 3, "INVOCATION-OUTPUT"],
  ["spec schema 0.4.0", 2, "CAPABILITY-SPEC-VERSION"],
])("%s is refused", async (command, status, code) => {
  const { exit, json } = await jpack(folderWith(), `${command} --format json`);
  expect([exit, json.diagnostics[0].code]).toEqual([status, `JPS-${code}`]);
});
