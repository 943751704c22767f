// testing/stored-by-0.1 is a project as jpack 0.1 (commit cfa149b) left it. Never regenerate or reformat it.
// Its trail has a decision, a graph's three lines, a torn line, that line's repair and one more decision.
import { afterEach, expect, setDefaultTimeout, setSystemTime, test } from "bun:test";
import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { EXECUTABLE, folderWith, jpack } from "../argv/testing/run.ts";
import { callsReceived, governorIn, holdIdOf, logOf, script, summary } from "../govern/testing/project.ts";

setDefaultTimeout(60_000);
afterEach(() => setSystemTime());

const TRAIL = "audit/evaluations.jsonl";
const LOG = ".jpack/govern/log.jsonl";
const DECIDE = "evaluate --pack-id refunds --facts order.json --evidence evidence.json";
const VERIFY = "audit verify --expect checkpoints.jsonl --require-checkpoint-through 7";

function storedProject() {
  const root = folderWith();
  cpSync(join(import.meta.dir, "testing/stored-by-0.1"), root, { recursive: true });
  // Git ignores a folder of this name.
  mkdirSync(join(root, ".jpack"));
  renameSync(join(root, "governor-state"), join(root, ".jpack/govern"));
  return root;
}

const read = (root, name) => readFileSync(join(root, name), "utf8");

async function ask(cwd, line) {
  const { stdout } = await execa(EXECUTABLE, [...line.split(" "), "--format", "json"], { cwd, reject: false });
  return JSON.parse(stdout);
}

test("the project passes its tests, and its lock holds and would be written the same", async () => {
  const root = storedProject();
  const lock = read(root, "jpack.lock.json");
  expect((await ask(root, "test-packs")).summary).toMatchObject({ passed: 8, mismatched: 0 });
  expect(await ask(root, "packs verify")).toMatchObject({ status: "valid", findings: [] });
  expect((await jpack(root, "packs lock")).exit).toBe(0);
  expect(read(root, "jpack.lock.json")).toBe(lock);

  appendFileSync(join(root, "packs/refunds.pack.json"), "\n");
  expect((await ask(root, DECIDE)).diagnostics).toMatchObject([{ code: "JPS-LOCK-VERIFY" }]);
});

test("the trail verifies, replays and explains its decisions", async () => {
  const root = storedProject();
  const checkpoint = JSON.parse(read(root, "checkpoints.jsonl"));
  expect(await ask(root, VERIFY)).toMatchObject({
    status: "segmented",
    head: checkpoint,
    coverage: { chained: 6, damaged: 1, checkpointed: 7 },
    discontinuities: [{ line: 6, damagedLine: 5 }],
    findings: [],
  });
  expect(await ask(root, "audit replay")).toMatchObject({ status: "passed", summary: { total: 3, same: 3 } });
  expect((await ask(root, "audit show --line 1")).decisions).toMatchObject([
    { disposition: { outcomeId: "refund" }, explanation: expect.any(Object) },
  ]);
});

test("the trail is continued, through a second repair, and keeps every byte", async () => {
  const root = storedProject();
  const before = read(root, TRAIL);
  const { trail } = JSON.parse(read(root, "checkpoints.jsonl"));
  expect(await ask(root, DECIDE)).toMatchObject({ reviewed: true, record: { trail, sequence: 8 } });
  appendFileSync(join(root, TRAIL), '{"recordVersion":');
  expect((await jpack(root, "audit repair")).exit).toBe(0);
  expect(await ask(root, "evaluate-graph vendor-expense --inputs claim.json")).toMatchObject({
    record: { trail, sequence: 13 },
  });

  expect(read(root, TRAIL)).toStartWith(before);
  expect(await ask(root, VERIFY)).toMatchObject({ status: "segmented", lines: 13, discontinuitiesTotal: 2 });
  expect(await ask(root, "audit replay")).toMatchObject({ status: "passed", summary: { total: 5, same: 5 } });
});

test("the governor keeps its pins, honours each hold and continues its log", async () => {
  const root = storedProject();
  const before = read(root, LOG);
  // Holds expire, so it is a minute after the last of them was made.
  setSystemTime(Date.parse(logOf(root).at(-1).at) + 60_000);
  const { holds } = (await jpack(root, "govern holds --format json")).json;
  expect(holds.map(({ state }) => state).sort()).toEqual(["approved", "pending", "rejected"]);
  const pending = holds.find(({ state }) => state === "pending");

  const server = script("raw-server.ts");
  await using governor = await governorIn(root, { ...process.env, BUN: server.command, RAW_SERVER: server.args[0] });
  const commit = (amount) => governor.call("git_commit", `{"amount":${amount}}`);
  expect(summary(await commit("1.10"))).toBe("ran");
  expect(summary(await commit("1.10"))).toBe("HOLD HELD");
  expect(summary(await commit("2"))).toBe("VOID REJECTED");
  expect(holdIdOf(await commit("3"))).toBe(pending.id);
  expect((await jpack(root, `govern approve ${pending.id} --yes`)).exit).toBe(0);
  expect(summary(await commit("3"))).toBe("ran");
  expect(callsReceived(root)).toHaveLength(2);
  expect(summary(await governor.call("git_add", { path: "notes/plan.txt" }))).toBe("ran");

  expect(read(root, LOG)).toStartWith(before);
  expect((await ask(root, `audit verify --trail ${LOG}`)).status).toBe("valid");
  expect((await ask(root, "govern replay")).summary).toMatchObject({ total: 11, same: 11 });
});
