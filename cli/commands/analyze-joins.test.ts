import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { documentWith, is, outcomes } from "../core/analysis/testing/packs.ts";
import { all, fact, rule } from "../core/evaluate/testing/packs.ts";
import { limitPack } from "./testing/analysis.ts";

/** `middle` decides only on a `no` from `first`, so no example will do that does not go back that far. */
function chain(lastRules, edge) {
  return folderWith({
    "packs/first.pack.json": limitPack(),
    "packs/middle.pack.json": documentWith({
      outcomes: outcomes("cleared", "blocked"),
      evidenceRequirements: [{ id: "form", description: "A form.", required: true }],
      rules: [
        rule("clear", all(is("/first/0", "no"), is("/listed", false)), "cleared"),
        rule("block", all(is("/first/0", "no"), is("/listed", true)), "blocked"),
      ],
    }),
    "packs/last.pack.json": documentWith({ rules: lastRules, fallbackOutcome: "no" }),
    "graphs/flow.graph.json": {
      formatVersion: "1",
      id: "flow",
      version: "1.0.0",
      nodes: { first: { pack: "first" }, middle: { pack: "middle" }, last: { pack: "last" } },
      edges: [
        { from: "first", to: "middle", fact: "/first/0", evidence: { id: "form" } },
        { from: "middle", to: "last", ...edge },
      ],
      result: "last",
    },
  });
}

async function findingsIn(root) {
  const { findings } = (await jpack(root, "analyze --id flow --format json")).json.graphs[0];
  return findings.filter(({ node }) => node === undefined);
}

test("an impossible value has inputs on which all else that its rule asks for holds", async () => {
  const pay = rule("pay", all(is("/check", "clear"), fact("/sum", "greater-than", "70")), "yes");
  const root = chain([pay, rule("stop", is("/check", "blocked"), "no")], { fact: "/check" });
  const [finding, ...others] = await findingsIn(root);
  expect(others).toEqual([]);
  expect(finding.witness).toEqual({ facts: { sum: "71", check: "cleared" }, evidence: {} });
  expect(finding.inputs).toEqual({
    first: { facts: { amount: "501" } },
    middle: { facts: { listed: false } },
    last: { facts: { sum: "71" } },
  });

  writeFileSync(join(root, "inputs.json"), JSON.stringify(finding.inputs));
  const run = await jpack(
    root,
    "experimental graph evaluate graphs/flow.graph.json --inputs inputs.json --format json",
  );
  expect(run.json.disposition.outcomeId).toBe("no");
  expect(finding.message).toEndWith('`middle` gives "cleared" and `last` ends in no');
});

test("an unread edge has inputs that leave out the fact that it was meant to feed", async () => {
  const [finding] = await findingsIn(
    chain([rule("pay", is("/check", "cleared"), "yes", "escalate")], { fact: "/chek" }),
  );
  expect(finding).toMatchObject({ kind: "unread-edge", message: expect.stringContaining("unresolved (unknown)") });
  expect([finding.witness.facts, finding.inputs.last]).toEqual([{ chek: "cleared" }, { facts: {} }]);
});

test("a pointer below the fed one is impossible", async () => {
  const rules = [rule("pay", is("/check", "cleared"), "yes"), rule("deep", is("/check/state", "blocked"), "no")];
  expect(await findingsIn(chain(rules, { fact: "/check" }))).toMatchObject([
    { kind: "impossible-value", rules: ["deep"], message: expect.stringContaining("/check/state") },
  ]);
});

test("an example can need an earlier node to give no outcome", async () => {
  const root = chain([rule("pay", is("/check", "clear"), "yes")], { fact: "/check" });
  const save = (path, content) => writeFileSync(join(root, path), JSON.stringify(content));
  const rules = [rule("a", is("/first/0", "yes"), "no"), rule("b", is("/first/0", "no"), "no")];
  const clash = rule("c", fact("/first/0", "in", ["yes", "no"]), "yes");
  save("packs/middle.pack.json", documentWith({ rules: [...rules, clash], fallbackOutcome: "no" }));
  const graph = JSON.parse(readFileSync(join(root, "graphs/flow.graph.json"), "utf8"));
  save("graphs/flow.graph.json", { ...graph, edges: graph.edges.map(({ evidence: _, ...edge }) => edge) });
  expect(await findingsIn(root)).toMatchObject([{ witness: { facts: { check: "no" } } }]);
});
