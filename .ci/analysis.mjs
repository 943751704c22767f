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

function answerOf(model, { facts }) {
  const { disposition, outputs } = jpack("evaluate", model, "--facts", saved("facts.json", facts));
  return { disposition, outputs };
}

/** Copies of a model, each with one cell of one text made another text. The first, middle and last of each kind. */
function oneCellEdits(xml) {
  const visible = xml.replace(/<!--.*?-->/gs, (comment) => " ".repeat(comment.length));
  return ["inputEntry", "outputEntry"].flatMap((tag) => {
    const cell = new RegExp(`<${tag}[^>]*>\\s*<text>(?:<!\\[CDATA\\[)?\\s*"(?=[^"<]+"\\s*(?:]]>)?</text>)`, "g");
    const places = Array.from(visible.matchAll(cell), (match) => match.index + match[0].length);
    const chosen = new Set([places[0], places[places.length >> 1], places.at(-1)].filter(Boolean));
    return Array.from(chosen, (at) => `${xml.slice(0, at)}edited-${xml.slice(at)}`);
  });
}

for (const folder of ["hmcts-ia", "camunda"].map((name) => join(data, "dmn", name))) {
  for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.includes(".dmn"))) {
    const xml = readFileSync(join(folder, name), "utf8");
    writeFileSync(join(scratch, "old.dmn"), xml);
    assert.ok(jpack("analyze", "old.dmn").exact, `the analysis of ${name} is not exact`);
    const edits = oneCellEdits(xml);
    let shown = 0;
    for (const edited of edits) {
      writeFileSync(join(scratch, "new.dmn"), edited);
      const { exact, reason, equivalent, transitions, edits: cells, unread } = jpack("compare", "old.dmn", "new.dmn");
      assert.ok(exact, `an edit to ${name} is not compared exactly: ${reason}`);
      assert.ok(cells.length > 0 && equivalent === (transitions.length === 0));
      for (const { witness } of unread ? [] : transitions.slice(0, 1))
        assert.notDeepEqual(answerOf("old.dmn", witness), answerOf("new.dmn", witness));
      shown += Number(!equivalent);
    }
    assert.ok(shown > 0, `no edit to ${name} changes an answer`);
    console.log(`${name}: exact, and so is each of ${edits.length} one-cell edits, of which ${shown} change an answer`);
  }
}
