import { expect, test } from "bun:test";
import { folderWith, jpack } from "../argv/testing/run.ts";
import { documentWith, is, outcomes } from "../core/analysis/testing/packs.ts";
import { any, rule } from "../core/evaluate/testing/packs.ts";
import { limitPack } from "./testing/analysis.ts";

const project = folderWith({
  "packs/clean.pack.json": limitPack(),
  "packs/clash.pack.json": limitPack("500", { floor: "300" }),
});

test("a finding is shown with its place, region and input, and fails only on request", async () => {
  const { exit, stdout } = await jpack(project, "analyze");
  expect(exit).toBe(0);
  expect(stdout).toMatch(
    /at +packs\/clash.pack.json:\d+:\d+\n +when +\/amount > 300 and \/amount <= 500\n +facts +{"amount":"\d+"}/,
  );
  expect(stdout).toMatch(/ok +clean +3 dispositions +proven: no conflict, gap or dead rule/);
  const exits = [
    "--fail-on gap,conflict",
    "--fail-on conflict --fail-on gap",
    "--fail-on gap",
    "--id clean --fail-on conflict",
    "clean --fail-on conflict",
    "--fail-on conflicts",
    "--id none",
    "none.json",
  ];
  const runs = await Promise.all(exits.map((args) => jpack(project, `analyze ${args}`)));
  expect(runs.map((run) => run.exit)).toEqual([1, 1, 0, 0, 0, 3, 2, 4]);
});

test("an invalid pack gets the validator's report, and the others are still analysed", async () => {
  const root = folderWith({
    "packs/a.pack.json": limitPack("5", { fallbackOutcome: "yess" }),
    "packs/b.pack.json": limitPack(),
  });
  expect(await jpack(root, "analyze --format json")).toMatchObject({
    exit: 1,
    json: {
      status: "invalid",
      diagnostics: [{ code: "JPS-SEMANTIC-UNRESOLVED-OUTCOME", instancePath: "/fallbackOutcome" }],
      packs: [{ exact: false }, { exact: true }],
    },
  });
});

test("an analysis that is not exact claims no proof and passes no gate", async () => {
  const root = folderWith({ "deep.json": documentWith({ rules: [rule("deep", is("/a".repeat(200), 1), "yes")] }) });
  const plain = await jpack(root, "analyze deep.json");
  expect([plain.exit, plain.stdout.includes("NOT EXACT"), plain.stdout.includes("proven")]).toEqual([0, true, false]);
  expect((await jpack(root, "analyze deep.json --fail-on conflict")).exit).toBe(1);
});

test("a witness is printed so that it can be run, and cannot act on the terminal", async () => {
  const value = "a\u009b\u202e😀";
  const root = folderWith({ "p.json": documentWith({ rules: [rule("a", is("/x", value), "yes")] }) });
  const { stdout } = await jpack(root, "analyze p.json");
  expect(stdout).not.toMatch(/[\u009b\u202e]/);
  expect(JSON.parse(/facts +(.*)/.exec(stdout)[1])).toEqual({ x: value });
});

test("broken graph joins are found", async () => {
  const root = folderWith({
    "packs/up.pack.json": limitPack("5", { outcomes: outcomes("yes", "no", "never") }),
    "packs/down.pack.json": documentWith({
      evidenceRequirements: [{ id: "spare", description: "Nothing tests it.", required: false }],
      rules: [
        rule("fine", is("/up/result", "yes"), "yes"),
        rule("odd", any(is("/up/result", "never"), is("/up/result", "No")), "no"),
      ],
    }),
    "graphs/flow.graph.json": {
      formatVersion: "1",
      id: "flow",
      version: "1.0.0",
      nodes: { up: { pack: "up" }, down: { pack: "down" } },
      edges: [
        { from: "up", to: "down", fact: "/up/result" },
        { from: "up", to: "down", fact: "/up/reslt", evidence: { id: "spare" } },
      ],
      result: "down",
    },
  });
  const { exit, json } = await jpack(root, "analyze --id flow --fail-on unread-edge --format json");
  expect(exit).toBe(1);
  expect(json.graphs[0].findings.filter(({ node }) => node === undefined)).toMatchObject([
    { kind: "impossible-value", pointer: "/edges/0/fact", rules: ["odd"], message: expect.stringContaining('"never"') },
    { kind: "impossible-value", message: expect.stringContaining('"No"') },
    { kind: "unread-edge", pointer: "/edges/1/fact", message: expect.stringContaining("did you mean `/up/result`") },
    { kind: "unread-edge", pointer: "/edges/1/evidence" },
  ]);
});
