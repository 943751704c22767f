import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { sha256 } from "../../audit/testing/scratch.ts";
import { factsPack } from "../../core/evaluate/testing/packs.ts";
import { chain } from "../../core/graph/testing/fixtures.ts";
import { CITES, contrary, project, TRAIL, YES } from "../testing/records.ts";

const BY_PATH = "evaluate packs/echo.json --facts -";

test("a record keeps the caller's spellings, and the citations in their own order", async () => {
  const [{ signature }] = CITES;
  const cites = `[{"signature":"${signature}","callIndex":-0,"sessionId":"s"}]`;
  const { decide, read, records, path } = project({}, { "cites.json": cites, "evidence.json": "\ufeff{ }" });
  const facts = '{ "z": 1.10, "2": 9007199254740993, "1": "\\u0041 b",\n "in": {"answer": 1e0} }';
  const { disposition } = await decide("--cites cites.json --evidence evidence.json", facts);
  const kept = '{"z":1.10,"2":9007199254740993,"1":"\\u0041 b","in":{"answer":1e0}}';
  expect(read(TRAIL)).toContain(`"inputs":{"facts":${kept},"evidence":{},"evidenceSupplied":true}`);
  expect(read(TRAIL)).toContain(`"cites":[{"sessionId":"s","callIndex":0,"signature":"${signature}"}]`);
  const [record] = records();
  expect(Object.keys(record).join(" ")).toBe(
    "recordVersion trail sequence previous run at kind surface tool evaluatorSpecVersion pack inputs artifact cites disposition typeMismatches",
  );
  expect(record).toMatchObject({ disposition, pack: { digest: sha256(read("packs/echo.json")) } });
  expect(fs.statSync(path("audit")).mode & 0o777).toBe(0o700);
});

test("a graph records each node and then the composite, in one run", async () => {
  const { decideGraph, records, run } = project({}, { "cites.json": CITES });
  await run("packs lock");
  expect((await decideGraph("--cites cites.json")).reviewed).toBe(true);
  const shared = { run: records()[0].run, cites: CITES, reviewed: true };
  expect(records()).toMatchObject([
    { ...shared, graph: { node: "source", fed: { facts: [] } } },
    { ...shared, graph: { node: "end", fed: { facts: ["/in/answer"] } }, inputs: { facts: JSON.parse(YES) } },
    { ...shared, kind: "graph-composite", graph: { resultNode: "end" }, disposition: { outcomeId: "yes" } },
  ]);
});

test("rehearsals and refusals leave nothing behind", async () => {
  const { decide, decideGraph, path } = project({}, { "cites.json": CITES });
  expect((await decide("--rehearsal --cites cites.json")).rehearsal).toBe(true);
  expect((await decideGraph("--rehearsal")).rehearsal).toBe(true);
  expect((await decide("", "{")).exit).toBe(3);
  expect(fs.existsSync(path("audit"))).toBe(false);
});

test("a changed pack or configuration cannot decide, but can rehearse or run as a draft", async () => {
  const { decide, decideGraph, run, read, write, records } = project({}, { "draft.json": chain });
  await run("packs lock");
  const reviewedSet = {
    lockDigest: sha256(read("jpack.lock.json")),
    lockVersion: "1",
    configDigest: sha256(read("jpack.json")),
  };
  expect(await decide()).toMatchObject({ reviewed: true, reviewedSet });
  expect((await run("evaluate-graph draft.json")).reviewed).toBe(false);
  const reviewed = read("packs/echo.json");
  write("packs/echo.json", contrary);
  for (const refused of [await decide(), await decideGraph(), await run("evaluate-graph draft.json")]) {
    expect([refused.refusal, refused.evaluationError]).toEqual(["LOCK-VERIFY 1", undefined]);
  }
  expect(await decide("--rehearsal")).not.toHaveProperty("reviewed");
  expect((await run(BY_PATH, YES)).reviewed).toBe(false);
  write("packs/echo.json", reviewed);
  write("jpack.json", `${read("jpack.json")} `);
  expect((await decide()).refusal).toBe("LOCK-VERIFY 1");
  expect(records().map((record) => record.reviewed)).toEqual([true, false, false, false, false]);
});

test("requireReviewed admits only declared documents under a lock, and rehearsals", async () => {
  const { decide, decideGraph, run } = project({ requireReviewed: true }, { "draft.json": chain });
  const REQUIRED = "LOCK-REVIEW-REQUIRED 1";
  expect([(await decide()).refusal, (await decideGraph()).refusal]).toEqual([REQUIRED, REQUIRED]);
  expect((await run(`${BY_PATH} --rehearsal`, YES)).exit).toBe(0);
  await run("packs lock");
  expect([(await decide()).exit, (await decideGraph()).exit]).toEqual([0, 0]);
  expect([(await run(BY_PATH, YES)).refusal, (await run("evaluate-graph draft.json")).refusal]).toEqual([
    REQUIRED,
    REQUIRED,
  ]);
});

test.each(["", "--rehearsal"])("requireComparableFacts refuses a fact that can never match %s", async (flag) => {
  const { decide, decideGraph, records } = project({ requireComparableFacts: true });
  const facts = '{"in":{"answer":true}}';
  for (const refused of [await decide(flag, facts), await decideGraph(flag, `{"source":{"facts":${facts}}}`)]) {
    expect([refused.refusal, refused.evaluationError]).toEqual(["FACTS-COMPARABLE-REQUIRED 1", undefined]);
  }
  expect(records()).toEqual([]);
  expect((await decide(flag, "{}")).exit).toBe(0);
});

test.each([
  ["null"],
  ["{}"],
  ["["],
  [JSON.stringify([{ ...CITES[0], more: 1 }])],
  [JSON.stringify(CITES).replace(":3", ":3.0")],
])("malformed citations are refused even in a rehearsal (%#)", async (text) => {
  const { decide } = project({}, { "cites.json": text });
  expect((await decide("--rehearsal --cites cites.json")).refusal).toBe("INVOCATION-CITES 3");
});

test("citations are refused where they would be lost", async () => {
  const { decide } = project({ audit: undefined }, { "cites.json": CITES, "none.json": [] });
  expect((await decide("--cites cites.json")).refusal).toBe("INVOCATION-CITES 3");
  expect((await decide("--cites none.json")).exit).toBe(0);
});

test.each(["../out", "/tmp", "away", "away/deeper", "chain.json"])(
  "no decision is given if the trail cannot be in %s",
  async (dir) => {
    const { decide, path } = project({ audit: { dir } });
    const outside = folderWith();
    fs.symlinkSync(outside, path("away"));
    const refused = await decide();
    expect([refused.refusal, refused.disposition, fs.readdirSync(outside)]).toEqual(["AUDIT-WRITE 4", undefined, []]);
  },
);

test("chain: false writes plain records", async () => {
  const { decide, records } = project({ audit: { dir: "audit/", chain: false } });
  await decide();
  expect(Object.keys(records()[0]).slice(0, 2)).toEqual(["recordVersion", "run"]);
});

test("a wrong input's diagnostic has its pointer", async () => {
  const pack = JSON.stringify(factsPack({ inputs: { "members[].born": "date" } }));
  const root = folderWith({ "pack.json": pack, "facts.json": '{"members": [{"born": "2023-02-29"}]}' });
  const { stdout } = await jpack(root, "evaluate pack.json --facts facts.json --format json");
  expect(JSON.parse(stdout).diagnostics).toMatchObject([{ code: "JPS-FACTS-INPUT", instancePath: "/members/0/born" }]);
});
