import { expect, test } from "bun:test";
import { appendFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { packWith } from "../core/evaluate/testing/packs.ts";
import { ASK_OVER_100, capped, eventText, hooked, PAID } from "./testing/history.ts";
import { governorIn, JUDGED, logOf, PAY_COMMAND, projectWith, summary } from "./testing/project.ts";

const paying = (paid = {}, hook = {}) =>
  projectWith(
    {
      tools: { pay: PAY_COMMAND },
      hooks: { Pay: { ...JUDGED, ...hook } },
      history: { paid: { ...PAID, tools: ["pay", "Pay"], ...paid } },
    },
    { "packs/payments.pack.json": capped("500", ASK_OVER_100) },
  );

test("a hook answers as the client expects, and shares the counters and the log", async () => {
  const root = paying();
  expect((await hooked(root, "Other", {})).decision).toBe("none");
  expect(existsSync(join(root, ".jpack"))).toBe(false);
  expect((await hooked(root, "Pay", { amount: 100, undeclared: true })).decision).toBe("none");
  expect((await hooked(root, "Pay", { amount: 350 })).output).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "ask",
    permissionDecisionReason: expect.stringContaining("Over 100 needs a person."),
  });
  const { call } = await governorIn(root);
  expect([summary(await call("pay", { amount: 51 })), summary(await call("pay", { amount: 50 }))]).toEqual([
    "VOID DENIED",
    "ran",
  ]);
  expect(await hooked(root, "Pay", { amount: 1 })).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("At most 500"),
  });
  expect((await jpack(root, "govern replay --format json")).json.summary).toMatchObject({ total: 5, same: 5 });
  expect((await jpack(root, "govern holds --format json")).json.holds).toEqual([]);
  expect((await jpack(root, "audit verify --trail .jpack/govern/log.jsonl")).exit).toBe(0);
});

test("the session is the event's", async () => {
  const root = paying({ window: "session" });
  const seen = [];
  for (const session_id of ["a", "b", "a", undefined])
    seen.push((await hooked(root, "Pay", { amount: 300 }, { session_id })).decision);
  expect(seen).toEqual(["ask", "ask", "deny", "deny"]);
});

test.each([
  ["c1", 900, "none"],
  ["c1", 200, "none"],
  ["irreversible", 1, "ask"],
])("in tier %s, paying %d is answered with %s", async (tier, amount, decision) => {
  expect((await hooked(paying({}, { tier }), "Pay", { amount })).decision).toBe(decision);
});

test("paths resolve from the event's folder, below a root that is apart from the policy", async () => {
  const top = folderWith({
    "policy/packs/payments.pack.json": packWith(),
    "policy/jpack.govern.json": { governVersion: "1", root: "../repo", hooks: { Write: { ...JUDGED, paths: ["to"] } } },
    "repo/app/deep/a": "",
  });
  const root = join(top, "policy");
  symlinkSync("app/deep", join(top, "repo/link"));
  const write = async (to, cwd = "repo/app") => (await hooked(root, "Write", { to }, { cwd: join(top, cwd) })).decision;
  for (const to of [".env", ["../x", join(top, "repo/link/a")], undefined]) expect(await write(to)).toBe("none");
  expect(logOf(root).map(({ facts }) => facts.paths)).toEqual([["app/.env"], ["x", "app/deep/a"], undefined]);
  for (const to of ["../../policy/jpack.govern.json", "/etc/passwd", "~/x", " x", "../link/../x", "", 7, null])
    expect([to, await write(to)]).toEqual([to, "deny"]);
  expect(await write("x", "policy")).toBe("deny");
  expect((await hooked(root, "Write", { to: "x" }, { cwd: undefined })).decision).toBe("deny");
});

test.if(process.platform === "linux")("a link that leads elsewhere for each process is not followed", async () => {
  const root = projectWith({ hooks: { Read: { tier: "readonly", paths: ["from"] } } });
  const read = async (from) => (await hooked(root, "Read", { from })).decision;
  expect([await read(join(root, "a")), await read(join("/proc/self/root", root, "a"))]).toEqual(["none", "deny"]);
});

const EVENT = eventText("/", "Pay", { amount: 1 });

test.each(
  [
    ["no input", "govern hook", ""],
    ["broken JSON", "govern hook", EVENT.slice(0, -1)],
    ["a repeated member", "govern hook", EVENT.replace('"amount":1', '"amount":900,"amount":1')],
    ["another event", "govern hook", EVENT.replace("PreToolUse", "PostToolUse")],
    ["no tool", "govern hook", eventText("/", undefined, {})],
    ["no arguments", "govern hook", eventText("/", "Pay", [])],
    ["a relative folder", "govern hook", eventText(".", "Pay", {})],
    ["a bad flag", "govern hook --confg x", EVENT],
    ["a flag without its value", "govern hook --config", EVENT],
    ["a stray word", "govern hook now", EVENT],
    ["a missing configuration", "govern hook --config gone/jpack.govern.json", EVENT],
    ["a broken configuration", "govern hook", EVENT, (root) => writeFileSync(join(root, "jpack.govern.json"), "{")],
    ["a broken pack", "govern hook", EVENT, (root) => appendFileSync(join(root, "packs/payments.pack.json"), "x")],
    ...["log.jsonl", "history.db"].map((name) => [
      `an unusable ${name}`,
      "govern hook",
      EVENT,
      (root) => mkdirSync(join(root, ".jpack/govern", name), { recursive: true }),
    ]),
  ].map(([name, args, stdin, damage]) => [name, args, stdin, damage ?? (() => {})]),
)("%s blocks the call with exit 2", async (_, args, stdin, damage) => {
  const root = paying();
  damage(root);
  expect(await jpack(root, args, { stdin })).toMatchObject({
    exit: 2,
    stdout: "",
    stderr: expect.stringMatching(/\S/),
  });
});
