import { afterEach, expect, setSystemTime, test } from "bun:test";
import { appendFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { unwrap } from "../../core/diagnostic/testing/unwrap.ts";
import { Decimal } from "../../core/formula/decimal.ts";
import { folderAt } from "../../host/files.ts";
import { permitFor } from "../../host/permit.ts";
import { ASK_OVER_100, capped, PAID, tried } from "../testing/history.ts";
import { governorIn, holdIdOf, linesIn, logOf, PAY_COMMAND, projectWith, summary } from "../testing/project.ts";
import { takeBack, withLedger } from "./history.ts";
import { ledgerInMemory } from "./ledger.ts";

afterEach(() => setSystemTime());

async function governed({ paid = {}, pay = {}, pack = capped("500"), tools = {} } = {}) {
  const config = { tools: { pay: { ...PAY_COMMAND, ...pay }, ...tools }, history: { paid: { ...PAID, ...paid } } };
  const root = projectWith(config, { "packs/payments.pack.json": pack });
  const { call } = await governorIn(root);
  const paying = async (amount, rest) => summary(await call("pay", { amount }, rest));
  return { root, call, pay: paying, total: async () => (await tried(root, "pay", { amount: 0 })).facts.history.paid };
}

const as = (subject, session) => ({ caller: { subject, authority: "low" }, session });

test("the stored ledger agrees with a list of postings", () => {
  const state = { folder: folderAt(folderWith(), "."), permit: permitFor(["govern-state"]) };
  const step = fc.record({ wait: fc.nat(6), cents: fc.bigInt(0n, 10n ** 22n), scope: fc.nat(1), undone: fc.nat(4) });
  let run = 0;
  const agree = (steps, windowMs) => {
    const counter = `run-${run++}`;
    let kept = [];
    let now = 1000;
    for (const { wait, cents, scope, undone } of steps) {
      now += wait;
      const account = { counter, scope: String(scope), windowMs };
      kept.push(
        unwrap(withLedger(state, (ledger) => ledger.post({ account, at: now, amount: Decimal.scaled(cents, 2) }))),
      );
      const earlier = undone < 2 ? kept.at(-1 - undone) : undefined;
      if (earlier) takeBack(state, [earlier]);
      kept = kept.filter((posting) => posting !== earlier);
      const model = ledgerInMemory();
      kept.forEach(model.post);
      const total = unwrap(withLedger(state, (ledger) => ledger.total(account, now)));
      expect(total.toString()).toBe(model.total(account, now).toString());
    }
  };
  const windows = fc.constantFrom(1, 5, 12, undefined);
  fc.assert(fc.property(fc.array(step, { maxLength: 12 }), windows, agree), { seed: 1, numRuns: 25 });
}, 60_000);

test("a cap counts what was sent and the call itself, and the window slides", async () => {
  const { root, call, pay, total } = await governed();
  const start = Date.now();
  const hours = (count) => setSystemTime(start + count * 3_600_000);
  hours(0);
  expect([await total(), await pay(300)]).toEqual(["0", "ran"]);
  hours(12);
  const refused = await call("pay", { amount: 201 });
  expect(refused.result.content[0].text).toContain("At most 500 a day.");
  expect([await pay(200), await pay(1), await total()]).toEqual(["ran", "VOID DENIED", "500"]);
  hours(23.999);
  expect(await pay(1)).toBe("VOID DENIED");
  hours(24);
  expect([await total(), await pay(300)]).toEqual(["200", "ran"]);
  hours(1);
  expect(await pay(1)).toBe("VOID DENIED");
  expect(logOf(root)[0].facts).toMatchObject({ history: { paid: "300" }, now: expect.stringMatching(/Z$/) });
  expect((await jpack(root, "govern replay --format json")).json.summary).toMatchObject({ same: 7, different: 0 });
});

test.each(["c1", "c2"])("an unknown or negative amount is VOID in tier %s", async (tier) => {
  const { root, pay } = await governed({ pay: { tier } });
  expect([await pay(-1), summary(await (await governorIn(root)).call("pay", {}))]).toEqual(
    Array(2).fill("VOID HISTORY"),
  );
  expect(linesIn(root, "ran")).toEqual([]);
});

test("readonly and c1 calls count, and a held one only once it runs", async () => {
  const look = { ...PAY_COMMAND, tier: "readonly", pack: undefined, allow: undefined };
  const tools = { look, advise: { ...PAY_COMMAND, tier: "c1" } };
  const { root, call, total } = await governed({
    paid: { tools: ["pay", "look", "advise"] },
    tools,
    pack: capped("500", ASK_OVER_100),
  });
  await call("look", { amount: 1 });
  await call("advise", { amount: 110 });
  const held = await call("pay", { amount: 200 });
  expect(await total()).toBe("111");
  await jpack(root, `govern approve ${holdIdOf(held)} --yes`);
  expect([summary(await call("pay", { amount: 200 })), await total()]).toEqual(["ran", "311"]);
});

test.each([
  [{}, ["ran", "ran", "VOID DENIED", "VOID DENIED"]],
  [{ per: "all" }, ["ran", "VOID DENIED", "VOID DENIED", "VOID DENIED"]],
  [{ window: "session" }, ["ran", "ran", "ran", "VOID DENIED"]],
])("a counter with %j", async (paid, verdicts) => {
  const { pay } = await governed({ paid });
  const senders = [as("a", "1"), as("b", "2"), as("a", "3"), as("a", "1")];
  const seen = [];
  for (const sender of senders) seen.push(await pay(300, sender));
  expect(seen).toEqual(verdicts);
});

test("with no session, a session's counter is unknown", async () => {
  const { root, call } = await governed({ paid: { window: "session" } });
  expect((await call("pay", { amount: 1 })).result.content[0].text).toContain("cannot decide without `/history/paid`");
  expect(logOf(root)[0].facts.history).toEqual({});
});

test("a call that was certainly not sent is taken back", async () => {
  const missing = await governed({ pay: { argv: ["no-such-program"] } });
  expect([await missing.pay(100), await missing.total()]).toEqual(["SEAL START", "0"]);
  const { root, pay, total } = await governed();
  await pay(1);
  appendFileSync(join(root, ".jpack/govern/log.jsonl"), '{"torn');
  expect([await pay(100), await total()]).toEqual(["VOID LOG", "1"]);
});

test.each([
  ["text", (path) => writeFileSync(path, "not a database ".repeat(999))],
  ["empty", (path) => writeFileSync(path, "")],
  ["a folder", (path) => mkdirSync(path)],
])("counters that cannot be read stop the call: %s", async (_, damage) => {
  const { root, pay } = await governed();
  const path = join(root, ".jpack/govern/history.db");
  mkdirSync(join(path, ".."), { recursive: true });
  damage(path);
  expect([await pay(1), linesIn(root, "ran")]).toEqual(["VOID STATE", []]);
  expect(await tried(root, "pay", { amount: 1 })).toMatchObject({ verdict: "VOID", code: "JPS-GOVERN-STATE" });
  rmSync(path, { recursive: true });
  expect(await pay(1)).toBe("ran");
});

test("removing the file resets the counters of a running governor, and `try` makes no file", async () => {
  const { root, pay, total } = await governed();
  expect([await total(), readdirSync(root).includes(".jpack")]).toEqual(["0", false]);
  await pay(500);
  rmSync(join(root, ".jpack/govern/history.db"));
  expect([await pay(400), await total()]).toEqual(["ran", "400"]);
});
