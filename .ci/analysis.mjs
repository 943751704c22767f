// node .ci/analysis.mjs SHARED: holds `analyze` and `compare` to what is known of the public packs in that folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const data = resolve(process.argv[2], "data");
const scratch = mkdtempSync(join(tmpdir(), "jpack-analysis-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

function jpack(...args) {
  return JSON.parse(
    execFileSync(resolve("dist/jpack"), [...args, "--format", "json"], { cwd: scratch, maxBuffer: 2 ** 28 }),
  );
}

function saved(name, document) {
  writeFileSync(join(scratch, name), JSON.stringify(document));
  return name;
}

function replay(pack, { facts, evidence }) {
  return jpack("evaluate", pack, "--facts", saved("facts.json", facts), "--evidence", saved("evidence.json", evidence))
    .disposition;
}

const demo = join(data, "projects/enterprise-demo");
const { packs } = jpack("analyze", "--config", join(demo, "jpack.json"));
assert.equal(packs.length, 4);
for (const { id, path, exact, findings } of packs) {
  const conflicts = findings.filter(({ kind }) => kind === "conflict");
  assert.ok(exact, `${id} is not exact`);
  assert.equal(conflicts.length > 0, id === "intake-triage", `${id} has ${conflicts.length} conflicts`);
  for (const { witness } of conflicts) assert.ok(replay(join(demo, path), witness).reasons.includes("conflict"));
}
console.log("enterprise-demo: intake-triage can conflict, and the other three packs are proven not to");

for (const name of readdirSync(join(data, "large-packs"))) {
  const pack = { ...JSON.parse(readFileSync(join(data, "large-packs", name), "utf8")), specVersion: "0.2.0-draft" };
  const [old, next] = [saved("old.json", pack), saved("new.json", { ...pack, rules: pack.rules.slice(1) })];
  const [analysis, comparison] = [jpack("analyze", old).packs[0], jpack("compare", old, next)];
  assert.ok(analysis.exact && comparison.exact && comparison.transitions.length > 0, `${name} is not settled`);
  for (const { disposition, witness } of analysis.dispositions) assert.deepEqual(replay(old, witness), disposition);
  for (const { from, to, witness } of comparison.transitions)
    assert.deepEqual([replay(old, witness), replay(next, witness)], [from, to]);
  console.log(`${name}: exact, and every witness replays`);
}
