import { expect, test } from "bun:test";
import { jpack } from "../argv/testing/run.ts";
import { all, fact, factsPack, packWith, rule } from "../core/evaluate/testing/packs.ts";
import { PAID, tried } from "./testing/history.ts";
import { JUDGED, PAY_COMMAND, projectWith } from "./testing/project.ts";

const server = { command: "unused" };
const list = { type: "array", items: { type: "string" } };
const inputSchema = { type: "object", properties: { files: list, file: { type: "string" } } };

function projectOf(pack, config = {}) {
  const tools = { pay: PAY_COMMAND, read: { server: "files", paths: ["files", "file"], ...JUDGED } };
  const pins = { pinsVersion: "1", tools: { read: { server, definition: { name: "read", inputSchema } } } };
  return projectWith(
    { mcpServers: { files: server }, tools, history: { paid: PAID }, ...config },
    { "packs/payments.pack.json": pack, "jpack.govern.pins.json": pins },
  );
}

async function found(pack, config) {
  const { json } = await jpack(projectOf(pack, config), "govern check --format json");
  return json.findings.map(({ severity, code, path, tools }) =>
    [severity, code.replace("JPS-GOVERN-", ""), path, tools].filter(Boolean).join(" "),
  );
}

const reading = (...conditions) => packWith({ rules: [rule("reads", all(...conditions), "no", "escalate")] });
const declaring = (inputs, test = "true") =>
  factsPack(
    { inputs, formulas: { test } },
    { rules: [rule("reads", fact("/test", "equals", true), "no", "escalate")] },
  );

const LARGE = fact("/decimal/amount", "greater-than", "5");
const AMOUNT = { tool: "text", "arguments.amount": "decimal" };

test("each tool's facts are checked by themselves, as far as a clause can need them of that tool", async () => {
  expect(await found(reading(LARGE))).toEqual(["warning FACT /decimal/amount read"]);
  expect(await found(reading(fact("/tool", "equals", "pay"), LARGE))).toEqual([]);
  expect(await found(declaring(AMOUNT, "arguments.amount > 5"))).toEqual(["warning FACT /arguments/amount read"]);
  expect(await found(declaring(AMOUNT, 'tool = "pay" and arguments.amount > 5'))).toEqual([]);
});

test.each([
  [{ "paths[]": "text", "commands[].words[]": "text", now: "date-time", "history.paid": "integer" }, []],
  [{ amount: "decimal" }, ["error FACT /amount"]],
  [{ paths: "text" }, ["error FACT /paths"]],
  [{ "commands[].args[]": "text" }, ["error FACT /commands/0/args/0"]],
  [{ "history.payed": "decimal" }, ["error FACT /history/payed"]],
  [{ "caller.claims.groups[]": "text" }, ["error FACT /caller/claims/groups/0"]],
  [{ now: "date" }, ["error FACT /now"]],
  [{ "arguments.amount": "text" }, ["error FACT /arguments/amount"]],
  [{ tool: 'text "pay"' }, ["error FACT read"]],
])("the inputs %j give %j", async (inputs, findings) => {
  expect(await found(declaring(inputs))).toEqual(findings);
});

test.each([
  ["/paths/0", true],
  ["/commands/0/program", true],
  ["/arguments/files/0", true],
  ["/segments/files/0/0", true],
  ["/segments/file/0", false],
])("reading %s is a fixed index: %p", async (path, warns) => {
  const findings = await found(reading(fact("/tool", "equals", "read"), fact(path, "equals", "secrets")));
  expect(findings).toEqual(warns ? [`warning INDEX ${path}`] : []);
});

test("a fixed index is found in a formula, but a command's words have a fixed meaning", async () => {
  const inputs = { "paths[]": "text", "commands[].words[]": "text" };
  expect(await found(declaring(inputs, 'paths[1] = "a"'))).toEqual(["warning INDEX /paths/0"]);
  expect(await found(declaring(inputs, 'some c in commands satisfies c.words[1] = "push"'))).toEqual([]);
});

test("counters and hooks that cannot work are found", async () => {
  const config = { history: { paid: { ...PAID, tools: ["pay", "read"] } }, hooks: { Bash: JUDGED } };
  expect(await found(packWith(), config)).toEqual(["warning SHELL", "error HISTORY read"]);
});

test("a fact that is not what the pack declares makes the call VOID", async () => {
  const pack = factsPack({ inputs: { "arguments.amount": "integer < 10" } });
  const root = projectOf(pack);
  expect((await tried(root, "pay", { amount: 9 })).verdict).toBe("SEAL");
  expect(await tried(root, "pay", { amount: 10 })).toMatchObject({ verdict: "VOID", code: "JPS-GOVERN-EVALUATION" });
});

const counting = (when, tools) =>
  projectOf(packWith(), { hooks: { Any: JUDGED }, history: { seen: { tools, when, window: "1h" } } });
const SECRET = 'some p in paths satisfies glob(p, "**/secrets/**")';

test.each([
  [SECRET, "read", { file: "a", files: ["b", "app/secrets/c"] }, "1"],
  [SECRET, "read", { file: "a", files: ["b"] }, "0"],
  [SECRET, "read", { file: "a" }, "1"],
  ["count(arguments.files) > 1", "read", { files: ["b"] }, "0"],
  ["arguments.amount > 5 or not(supplied.amount)", "pay", { amount: 5 }, "0"],
  ["decimal.amount > 5", "pay", { amount: 6 }, "1"],
  ['arguments.size > 5 and host(arguments.url) = "a"', "Any", { size: 6, url: "https://b/" }, "0"],
  ["arguments.size > 5", "Any", { size: "large" }, "1"],
  ['list contains(caller.claims.groups, "a")', "pay", {}, "1"],
])("where %s, %s with %j counts %s", async (when, tool, given, total) => {
  expect((await tried(counting(when, [tool]), tool, given)).facts.history).toEqual({ seen: total });
});

test.each([
  ["some p in path satisfies true", "`paths`"],
  ["arguments.amont > 5", "`amount`"],
  ["count(paths)", "must be true or false"],
  ["1 +", "jpack.govern.json:"],
])("the `when` %s stops start-up", async (when, words) => {
  expect(await jpack(counting(when, ["pay"]), "govern check")).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining(words),
  });
});

test.each([
  [{ history: { paid: { ...PAID, window: "a day" } } }, 'must be "session", or a duration'],
  [{ history: { paid: { ...PAID, tools: ["pya"] } } }, "there is no tool or hook `pya`"],
  [{ hooks: { pay: JUDGED } }, "is the name of a tool too"],
  [{ hooks: { Bash: {} } }, "needs a `pack` or a `graph`"],
  [{ root: "gone" }, "there is no folder `gone`"],
  [{ onHold: [] }, "onHold"],
])("%j stops start-up", async (config, words) => {
  expect(await jpack(projectOf(packWith(), config), "govern check")).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining(words),
  });
});
