import { afterEach, expect, setDefaultTimeout, setSystemTime, test } from "bun:test";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../../argv/testing/run.ts";
import { packWith } from "../../core/evaluate/testing/packs.ts";
import { governorIn, holdIdOf, linesIn, logOf, PAY_COMMAND, projectWith, summary } from "../testing/project.ts";

setDefaultTimeout(60_000);
afterEach(() => setSystemTime());

const LARGE = { amount: 500 };
const LOG = ".jpack/govern/log.jsonl";
const params = [...PAY_COMMAND.params, { name: "note", type: "string", flag: true }];

async function held(given = LARGE, tool = {}) {
  const root = projectWith({ tools: { pay: { ...PAY_COMMAND, params, ...tool } } });
  const { call } = await governorIn(root);
  const reply = await call("pay", given);
  const id = holdIdOf(reply);
  const later = (minutes) => setSystemTime(Date.now() + minutes * 60_000);
  return { root, call, reply, id, later, approve: () => jpack(root, `govern approve ${id} --yes`) };
}

test("a hold is the same until it is approved, and the approval is spent once", async () => {
  const { root, call, reply, id, approve } = await held();
  expect(reply.result).not.toHaveProperty("structuredContent");
  expect(reply.result._meta["jpack/govern"]).toMatchObject({ verdict: "HOLD", handoffTarget: { name: "Treasurer" } });
  expect(reply.result.content[0].text).toContain(`jpack govern approve ${id}`);
  expect(holdIdOf(await call("pay", LARGE))).toBe(id);
  expect((await jpack(root, "govern holds --format json")).json.holds).toMatchObject([
    { id, state: "pending", arguments: LARGE },
  ]);
  expect((await jpack(root, `govern approve ${id}`)).stderr).toContain("add --yes");
  expect(summary(await call("pay", LARGE))).toBe("HOLD HELD");
  expect((await approve()).exit).toBe(0);
  const replies = await Promise.all([call("pay", LARGE), call("pay", LARGE)]);
  expect(replies.map(summary)).toEqual(["ran", "HOLD HELD"]);
  expect(holdIdOf(replies[1])).not.toBe(id);
  expect((await approve()).exit).toBe(1);
  expect(linesIn(root, "ran")).toEqual(["--amount=500"]);
  expect(logOf(root).slice(3, 6)).toMatchObject([
    { kind: "approval", holdId: id },
    { kind: "call", verdict: "SEAL", policyVerdict: "HOLD", holdId: id, facts: { approved: true } },
    { kind: "result", status: "ok" },
  ]);
  expect((await jpack(root, `audit verify --trail ${LOG}`)).exit).toBe(0);
  expect(statSync(join(root, ".jpack/govern")).mode & 0o777).toBe(0o700);
});

test("any change needs a new approval, but the order of members is no change", async () => {
  const given = '{"amount":9007199254740992,"note":"a"}';
  const { root, call, approve } = await held(given);
  await approve();
  const others = [
    await call("pay", '{"amount":9007199254740991,"note":"a"}'),
    await call("pay", given, { caller: { subject: "other", authority: "sovereign" } }),
  ];
  for (const file of ["packs/payments.pack.json", "jpack.govern.json"]) {
    const text = readFileSync(join(root, file));
    appendFileSync(join(root, file), "\n");
    others.push(await (await governorIn(root)).call("pay", given));
    writeFileSync(join(root, file), text);
  }
  expect(others.map(summary)).toEqual(Array(4).fill("HOLD HELD"));
  expect(summary(await call("pay", '{"note":"a","amount":9007199254740992}'))).toBe("ran");
});

test("an approval is not restored after a failure", async () => {
  const { call, approve } = await held(LARGE, { argv: ["false"] });
  await approve();
  expect((await call("pay", LARGE)).result.structuredContent.exitCode).toBe(1);
  expect(summary(await call("pay", LARGE))).toBe("HOLD HELD");
});

test("an approval lasts 15 minutes, and a hold an hour", async () => {
  const first = await held();
  await first.approve();
  first.later(15.1);
  expect(summary(await first.call("pay", LARGE))).toBe("HOLD HELD");
  const second = await held();
  second.later(60.1);
  expect((await second.approve()).exit).toBe(1);
});

test("a rejected call is void until its hold expires", async () => {
  const { root, call, id, later, approve } = await held();
  expect((await jpack(root, `govern reject ${id} --format json`)).json.status).toBe("rejected");
  expect((await approve()).stderr).toContain("already rejected");
  later(59);
  expect(summary(await call("pay", LARGE))).toBe("VOID REJECTED");
  later(2);
  expect(summary(await call("pay", LARGE))).toBe("HOLD HELD");
});

test("approve hides nothing of the call, and refuses one that was altered on disk", async () => {
  const note = "a\u001b[2J\u202e\u200b\u00a0\u3164\u{e0041}é";
  expect((await (await held({ ...LARGE, note })).approve()).stdout).toContain(
    '"a\\u001b[2J\\u202e\\u200b\\u00a0\\u3164\\udb40\\udc41é"',
  );
  const { root, call, approve } = await held();
  const folder = join(root, ".jpack/govern/holds");
  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(file, readFileSync(file, "utf8").replace('"amount":500', '"amount":5'));
  expect((await approve()).stderr).toContain("has been altered");
  expect(summary(await call("pay", LARGE))).toBe("VOID HOLD-ALTERED");
});

test("a caller has at most 100 holds", async () => {
  const { call } = await held();
  for (let amount = 501; amount < 600; amount++) expect(summary(await call("pay", { amount }))).toBe("HOLD HELD");
  expect(summary(await call("pay", { amount: 600 }))).toBe("VOID HOLD-LIMIT");
  expect(summary(await call("pay", { amount: 600 }, { caller: { subject: "b", authority: "medium" } }))).toBe(
    "HOLD HELD",
  );
});

test("while the log cannot be written, nothing runs and nothing is approved", async () => {
  const { root, call, approve } = await held();
  rmSync(join(root, LOG));
  mkdirSync(join(root, LOG));
  expect(summary(await call("pay", { amount: 1 }))).toBe("VOID LOG");
  expect((await approve()).exit).toBe(4);
  rmSync(join(root, LOG), { recursive: true });
  expect(summary(await call("pay", LARGE))).toBe("HOLD HELD");
  expect(linesIn(root, "ran")).toEqual([]);
});

test("replay compares the policy's verdicts, and passes over a line only once it is repaired", async () => {
  const { root, call, approve } = await held();
  await approve();
  for (const given of [LARGE, { amount: 1 }, '{"amount":9007199254740993}', { amount: "1" }]) await call("pay", given);
  const replay = () => jpack(root, "govern replay --format json");
  expect(await replay()).toMatchObject({ exit: 0, json: { summary: { total: 5, same: 4, skipped: 1 } } });
  appendFileSync(join(root, LOG), '{"recordVersion":"1","tr');
  expect(await replay()).toMatchObject({ exit: 1, json: { status: "incomplete" } });
  await jpack(root, `audit repair --trail ${LOG}`);
  expect((await replay()).exit).toBe(0);
  writeFileSync(join(root, "packs/payments.pack.json"), JSON.stringify(packWith()));
  const { exit, json } = await replay();
  expect([exit, ...json.differences.map(({ recorded, current }) => `${recorded} ${current}`)]).toEqual([
    1,
    "HOLD SEAL",
    "HOLD SEAL",
    "VOID SEAL",
  ]);
});
