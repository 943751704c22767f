// node .ci/dmn.mjs SHARED: each public DMN model there is read whole and analysed, and a one-cell edit is proven.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "jpack-dmn-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

function jpack(...args) {
  const options = { cwd: scratch, maxBuffer: 2 ** 28 };
  return JSON.parse(execFileSync(resolve("dist/jpack"), [...args, "--format", "json"], options));
}

const models = ["hmcts-ia", "camunda"].flatMap((name) => {
  const folder = resolve(process.argv[2], "data/dmn", name);
  return readdirSync(folder)
    .filter((file) => file.includes(".dmn"))
    .map((file) => join(folder, file));
});
assert.ok(models.length > 0);

for (const model of models) {
  assert.equal(jpack("validate", model).status, "valid", model);
  assert.equal(jpack("analyze", model).packs[0].exact, true, model);
  const xml = readFileSync(model, "utf8");
  const edited = xml.replace(/<outputEntry[^>]*>\s*<text>(?:<!\[CDATA\[)?"/, "$&edited ");
  writeFileSync(join(scratch, "edited.dmn"), edited);
  const { exact, equivalent, edits } = jpack("compare", model, "edited.dmn");
  assert.deepEqual({ exact, equivalent }, { exact: true, equivalent: false }, model);
  assert.equal(edits.filter(({ pointer }) => !pointer.startsWith("/outcomes")).length, 1, model);
}
console.log(`${models.length} DMN models were read, analysed and compared`);
