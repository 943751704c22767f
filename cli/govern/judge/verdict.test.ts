import { expect, test } from "bun:test";
import { jpack } from "../../argv/testing/run.ts";
import { always, exception, fact, packWith, rule } from "../../core/evaluate/testing/packs.ts";
import { PAY_COMMAND, payments, projectWith } from "../testing/project.ts";

async function verdictOf(tool, files, given = "{}") {
  const root = projectWith({ tools: { pay: { ...PAY_COMMAND, ...tool } } }, files);
  return (await jpack(root, ["govern", "try", "pay", "--args", given, "--format", "json"])).json.verdict;
}

test.each([
  ["c2", '{"amount":100}', "SEAL"],
  ["c2", '{"amount":101}', "HOLD"],
  ["c2", '{"amount":9007199254740992}', "HOLD"],
  ["c2", '{"amount":9007199254740993}', "VOID"],
  ["c2", "{}", "VOID"],
  ["irreversible", '{"amount":1}', "HOLD"],
  ["irreversible", '{"amount":9007199254740993}', "VOID"],
])("in tier %s, %s is %s", async (tier, given, verdict) => {
  expect(await verdictOf({ tier }, {}, given)).toBe(verdict);
});

const unknown = fact("/decimal/amount", "greater-than", "5");
const yes = rule("yes", always, "yes");

test.each([
  ["a rule for another outcome was ignored", { rules: [yes, rule("cap", unknown, "no")] }, "VOID"],
  ["a rule for an allowed outcome was ignored", { rules: [yes, rule("also", unknown, "yes")] }, "SEAL"],
  [
    "an exception was ignored",
    { exceptions: [exception("force", unknown, "force-outcome", { outcome: "yes" })] },
    "VOID",
  ],
  [
    "a handoff has nothing to do with approval",
    { exceptions: [exception("ask", always, "escalate")], escalation: payments.escalation },
    "VOID",
  ],
  ["the pack does not apply", { applicability: fact("/tool", "equals", "other") }, "VOID"],
  ["rules conflict", { rules: [yes, rule("no", always, "no")] }, "VOID"],
])("where %s", async (_, members, verdict) => {
  expect(await verdictOf({}, { "packs/payments.pack.json": packWith(members) })).toBe(verdict);
});

test.each([
  ['{"amount":1}', payments, "SEAL"],
  ['{"amount":500}', payments, "HOLD"],
  ["{}", payments, "VOID"],
  ["{}", packWith({ rules: [yes, rule("also", unknown, "yes")] }), "VOID"],
])("a node that the result does not depend on still counts (%s)", async (given, side, verdict) => {
  const nodes = { side: { pack: "payments" }, main: { pack: "open" } };
  const files = {
    "packs/payments.pack.json": side,
    "packs/open.pack.json": packWith(),
    "graphs/both.graph.json": { formatVersion: "1", id: "both", version: "1.0.0", nodes, edges: [], result: "main" },
  };
  expect(await verdictOf({ pack: undefined, graph: "both" }, files, given)).toBe(verdict);
});

test("a result that needs an outcome does not pass a call to which the node before it does not apply", async () => {
  const nodes = { scope: { pack: "payments" }, main: { pack: "open" } };
  const files = (needsOutcome) => ({
    "packs/payments.pack.json": packWith({ applicability: fact("/tool", "equals", "other") }),
    "packs/open.pack.json": packWith(),
    "graphs/both.graph.json": {
      ...{ formatVersion: "1", id: "both", version: "1.0.0", nodes, result: "main" },
      edges: [{ from: "scope", to: "main", fact: "/scope", needsOutcome }],
    },
  });
  expect(await verdictOf({ pack: undefined, graph: "both" }, files(false))).toBe("SEAL");
  expect(await verdictOf({ pack: undefined, graph: "both" }, files(true))).toBe("VOID");
});

test.each(["pack", "graph"])("requireComparableFacts stops a call that a %s would let through", async (kind) => {
  // `arguments` holds a number, which never equals the text "7".
  const rules = [rule("seven", fact("/arguments/amount", "equals", "7"), "no")];
  const nodes = { main: { pack: "payments" } };
  const tool = kind === "graph" ? { pack: undefined, graph: "one" } : {};
  const files = (requireComparableFacts) => ({
    "jpack.json": {
      configVersion: "5",
      requireComparableFacts,
      packs: { payments: { path: "packs/payments.pack.json" } },
      graphs: { one: { path: "graphs/one.graph.json" } },
    },
    "packs/payments.pack.json": packWith({ rules, fallbackOutcome: "yes" }),
    "graphs/one.graph.json": { formatVersion: "1", id: "one", version: "1.0.0", nodes, edges: [], result: "main" },
  });
  expect(await verdictOf(tool, files(false), '{"amount":7}')).toBe("SEAL");
  expect(await verdictOf(tool, files(true), '{"amount":7}')).toBe("VOID");
});

test("a refusal by the fallback says that no rule decided", async () => {
  const pack = packWith({ rules: [rule("other", fact("/tool", "equals", "other"), "yes")], fallbackOutcome: "no" });
  const root = projectWith({ tools: { pay: PAY_COMMAND } }, { "packs/payments.pack.json": pack });
  const { json } = await jpack(root, ["govern", "try", "pay", "--args", "{}", "--format", "json"]);
  expect(json.message).toContain("it is the fallback, as no rule covers the call");
});
