import { expect, setDefaultTimeout, test } from "bun:test";
import { Queue, rateLimiter } from "../serve/admission.ts";
import { governorIn, isRunning, linesIn, logOf, PAY_COMMAND, projectWith, summary, until } from "../testing/project.ts";

setDefaultTimeout(60_000);

const sh = (script, rest = {}) => ({ tier: "readonly", argv: ["sh", "-c", script, "sh"], ...rest });
const run = async (tool, given, env) => (await governorIn(projectWith({ tools: { tool } }), env)).call("tool", given);
const outputOf = async (...call) => (await run(...call)).result.structuredContent;

test("values are words of their own, and never flags or shell text", async () => {
  const flag = (name, type) => ({ name, type, flag: true });
  const params = [
    { name: "text", type: "string" },
    flag("n", "integer"),
    flag("on", "boolean"),
    flag("off", "boolean"),
    flag("s", "string"),
  ];
  const tool = sh('printf "[%s]" "$@"', { params });
  const { stdout } = await outputOf(tool, '{"text":"$(id) *","n":9007199254740993e1,"on":true,"off":false,"s":"-x y"}');
  expect(stdout).toBe("[--n=90071992547409930][--on][--s=-x y][--][$(id) *]");
  for (const given of [{ text: "-x" }, { text: "a\0" }, {}, { text: "a", n: 1.5 }, { text: "a", more: 1 }, []])
    expect(summary(await run(tool, given))).toBe("VOID ARGUMENTS");
});

test("an exit code is an answer if it is listed", async () => {
  const script = "cat; echo out; echo err >&2; exit 1";
  expect((await run(sh(script, { okExit: [0, 1] }))).result).toMatchObject({
    isError: false,
    structuredContent: { exitCode: 1, stdout: "out\n", stderr: "err\n", truncated: false },
  });
  expect((await run(sh(script))).result.isError).toBe(true);
  expect(summary(await run({ tier: "readonly", argv: ["no-such-program"] }))).toBe("SEAL START");
});

test("a command that the system will not start had no effect", async () => {
  const tool = sh("true", { params: [{ name: "text", type: "string" }] });
  const { result } = await run(tool, { text: "x".repeat(3_000_000) });
  expect(result._meta["jpack/govern"]).toMatchObject({ code: "JPS-GOVERN-START", effect: "none" });
});

test("output is cut at 1 MiB", async () => {
  const { stdout, truncated, exitCode } = await outputOf(sh("yes | head -c 3000000"));
  expect([stdout.length, truncated, exitCode]).toEqual([2 ** 20, true, 0]);
});

test("a child gets PATH, HOME and its own variables", async () => {
  const tool = { tier: "readonly", argv: ["env"], env: { KEY: `is \${SECRET}` } };
  const env = { PATH: process.env.PATH, HOME: "/home/a", SECRET: "s", OTHER: "o" };
  expect((await outputOf(tool, {}, env)).stdout.trim().split("\n").sort()).toEqual([
    "HOME=/home/a",
    "KEY=is s",
    `PATH=${env.PATH}`,
  ]);
  expect(summary(await run(tool, {}, { PATH: env.PATH }))).toBe("VOID ENVIRONMENT");
});

test("in tier c1 the verdict is only recorded, and the other steps still count", async () => {
  const root = projectWith({ tools: { pay: { ...PAY_COMMAND, tier: "c1" } } });
  const { call } = await governorIn(root);
  for (const given of [{}, { amount: 500 }, { amount: "1" }]) await call("pay", given);
  expect(linesIn(root, "ran")).toEqual(["", "--amount=500"]);
  expect(logOf(root).map(({ verdict, status }) => verdict ?? status)).toEqual(["VOID", "ok", "HOLD", "ok", "VOID"]);
});

test("a command that overruns is stopped, with an unknown effect", async () => {
  const { result } = await run(sh("exec sleep 60", { timeoutMs: 30 }));
  expect(result._meta["jpack/govern"]).toMatchObject({ code: "JPS-GOVERN-TIMEOUT", effect: "unknown" });
});

test("commands run one at a time, and one that is cancelled while it waits never starts", async () => {
  const root = projectWith({ tools: { slow: sh("echo $$ >> pids; exec sleep 60"), pay: PAY_COMMAND } });
  const { call } = await governorIn(root);
  const [first, second] = [new AbortController(), new AbortController()];
  const slow = call("slow", {}, { signal: first.signal });
  const [cancelled, kept] = [call("pay", { amount: 1 }, { signal: second.signal }), call("pay", { amount: 2 })];
  await until(() => linesIn(root, "pids").length > 0);
  second.abort();
  expect(summary(await cancelled)).toBe("VOID CANCELLED");
  expect(linesIn(root, "ran")).toEqual([]);
  first.abort();
  expect([summary(await slow), summary(await kept)]).toEqual(["SEAL CANCELLED", "ran"]);
  expect([linesIn(root, "ran"), linesIn(root, "pids").filter(isRunning)]).toEqual([["--amount=2"], []]);
});

test("8 calls run and 64 wait", async () => {
  const queue = new Queue();
  const turns = Array.from({ length: 73 }, () => queue.enter(false, new AbortController().signal));
  expect(turns.filter((turn) => turn.ok)).toHaveLength(8);
  expect(turns[72].refusal.code).toBe("JPS-GOVERN-QUEUE-LIMIT");
  turns[0].value();
  expect([(await turns[8]).ok, Bun.peek.status(turns[9])]).toEqual([true, "pending"]);
});

test("each caller has 600 calls in any minute", () => {
  let time = 0;
  const over = rateLimiter(() => time);
  expect(Array.from({ length: 601 }, () => over("a")).findIndex(Boolean)).toBe(600);
  expect(over("b")).toBeUndefined();
  time = 60_001;
  expect(over("a")).toBeUndefined();
});
