import { expect, test } from "bun:test";
import fc from "fast-check";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { isAncestor } from "../../core/json/pointer.ts";
import { edited, samplePack } from "../../core/pack/testing/sample.ts";
import { kinshipWith } from "../../workspace/pointer-set.ts";

const hints = (...keys) => Object.fromEntries(keys.map((key) => [key, { source: "crm" }]));
const statuses = ({ checks }) => checks.map(({ name, status }) => `${name} ${status}`);

function project(entry = {}, pack = samplePack()) {
  const packs = { a: { path: "a.json", ...entry }, b: { path: "a.json" } };
  return folderWith({ "a.json": pack, "jpack.json": { configVersion: "1", packs } });
}

async function lint(root, flags = "--id a", manifest = undefined) {
  const args = ["packs lint --format json", flags, manifest && "--producers -"].filter(Boolean).join(" ");
  return jpack(root, args, { stdin: JSON.stringify({ producersVersion: "1", ...manifest }) });
}

test("kinship agrees with comparing every pair", () => {
  const pointer = fc
    .array(fc.constantFrom("/a", "/a-", "/a0", "/", "/b"), { maxLength: 3 })
    .map((parts) => parts.join(""));
  const property = fc.property(fc.array(pointer), pointer, (set, one) => {
    expect(kinshipWith(set)(one)).toEqual({
      leadsTo: set.some((other) => other === one || isAncestor(one, other)),
      liesWithin: set.some((other) => other === one || isAncestor(other, one)),
    });
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("hints are the producers, and one may be deeper than the fact", async () => {
  const { exit, json } = await lint(
    project({ facts: hints("/amount/net", "/country", "/staff"), evidence: hints("receipt") }),
  );
  expect([exit, json.status, json.producersSource]).toEqual([0, "passed", "hints"]);
});

test("what has no producer is placed in the pack, and a stray hint in the configuration", async () => {
  const root = project({ facts: hints("/amounts", "/country", "/staff"), evidence: hints("reciept") });
  const { exit, json } = await lint(root);
  const problems = json.packs[0].checks.flatMap((check) => check.problems);
  expect(exit).toBe(1);
  expect(problems.map(({ location }) => [location.file, location.excerpt.text.trim()])).toEqual([
    ["a.json", '"path": "/amount",'],
    ["a.json", '"id": "receipt",'],
    ["jpack.json", '"reciept": {'],
  ]);
  expect((await jpack(root, "packs lint --id a")).stdout).toContain("did you mean `receipt`?");
});

test("a manifest's unused evidence fails the run, unless --id leaves a pack out", async () => {
  const manifest = { facts: [""], evidence: ["receipt", "spare"] };
  const whole = await lint(project(), "", manifest);
  expect([whole.exit, whole.json.summary.failed, statuses(whole.json)]).toEqual([1, 0, ["evidence-producers failed"]]);
  const part = await lint(project(), "--id a", manifest);
  expect([part.exit, statuses(part.json)]).toEqual([0, ["evidence-producers skipped"]]);
});

test("a run that checks nothing does not pass", async () => {
  const { exit, json } = await lint(project({}, { rules: [] }));
  expect([exit, json.status, json.summary.skipped]).toEqual([1, "skipped", 1]);
});

test("an unreadable pack fails both checks, and quantifiers are left alone", async () => {
  expect(statuses((await lint(project({}, "{"))).json.packs[0])).toEqual([
    "fact-producers failed",
    "evidence-producers failed",
  ]);
  const quantified = edited(samplePack(), { "/applicability": { op: "exists", path: "/items", where: {} } });
  expect(statuses((await lint(project({}, quantified))).json.packs[0])[0]).toBe("quantifier-scope skipped");
});

test("a bad manifest is refused", async () => {
  const refusal = ({ exit, json }) => [exit, json.diagnostics[0].code];
  expect(refusal(await lint(project(), "", { facts: ["amount"] }))).toEqual([3, "JPS-INVOCATION-PRODUCERS"]);
  expect(refusal(await lint(project(), "--producers absent.json"))).toEqual([4, "JPS-LINT-PRODUCERS-READ"]);
});
