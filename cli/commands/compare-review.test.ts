import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jpack } from "../argv/testing/run.ts";
import { fact, rule } from "../core/evaluate/testing/packs.ts";
import { chain, echo } from "../core/graph/testing/fixtures.ts";
import { writeWorkbook } from "../core/sheet/xlsx/write.ts";
import { decision, decisionTable, model, page } from "../core/source/testing/pages.ts";
import { committed } from "../host/testing/git.ts";
import { limitPack } from "./testing/analysis.ts";
import { GRAPH, ROWS, row } from "./testing/graphs.ts";

setDefaultTimeout(60_000);

const PACK = "packs/limit.pack.json";
const CSV = "matrices/limit.matrix.csv";
const review = (root, more = "") => jpack(root, `compare --since HEAD ${more}`.trim());
const workbook = (...rows) => writeWorkbook([{ name: "Tests", rows: rows.map((line) => line.split(",")) }]).value;

test.each(["markdown", "html"])("the review in %s tells its parts in order", async (format) => {
  const { root, save, git } = committed({ [PACK]: limitPack(), [CSV]: "id,amount,expect\na,400,yes\n" });
  save(
    PACK,
    limitPack("300", {
      fallbackOutcome: "yes",
      evidenceRequirements: [{ id: "form", description: "A form.", required: true }],
    }),
  );
  save(CSV, "id,amount,expect\na,400,no\n");
  save("cases.json", { candidatesVersion: "1", candidates: [{ id: "real", facts: { amount: "400" } }] });
  const { stdout } = await review(root, `--inputs cases.json --format ${format}`);
  const parts = [
    "went from 500 to 300",
    "and now expects",
    "1 of 1 case changes",
    "that no real case met</summary>",
    "the version is still",
    git("rev-parse", "HEAD").trim(),
    "sha256:",
  ];
  const places = parts.map((part) => stdout.indexOf(part));
  expect(places).not.toContain(-1);
  expect(places).toEqual(places.toSorted((a, b) => a - b));
});

test("a small edit gives a short comment, and a new version no warning", async () => {
  const { root, save } = committed({ [PACK]: limitPack(), "packs/other.pack.json": echo });
  save(PACK, limitPack("300", { version: "2.0.0" }));
  const { stdout } = await review(root, "--format markdown");
  expect(stdout.split("\n").filter(Boolean).length).toBeLessThan(20);
  expect(stdout.length).toBeLessThan(1200);
  expect(stdout).not.toContain("Warning");
});

test("tests are compared inside a workbook, though the pack is unchanged", async () => {
  const path = "matrices/limit.matrix.xlsx";
  const { root, save } = committed({
    [PACK]: limitPack(),
    [path]: workbook("id,amount,expect", "a,1,yes", "b,2,yes", "c,3,yes", "d,4,yes"),
  });
  save(path, workbook("id,amount,expect", "new,900,no", "a,1,no", "c,30,yes", "d,4,yes"));
  const { exit, json } = await review(root, "--format json --fail-on-change");
  expect([exit, json.packs[0].change]).toEqual([0, "unchanged"]);
  expect(json.packs[0].tests).toEqual([
    { id: "new", change: "added", new: "no" },
    { id: "a", change: "expectation", old: "yes", new: "no" },
    { id: "c", change: "inputs", old: "yes", new: "yes" },
    { id: "b", change: "removed", old: "yes" },
  ]);
  expect((await review(root, "--format markdown")).stdout).toContain("`a` expected `yes`, and now expects `no`");
});

test("a row put above rows without ids is one added test", async () => {
  const { root, save } = committed({ [PACK]: limitPack(), [CSV]: "amount,expect\n1,yes\n900,no\n" });
  save(CSV, "amount,expect\n800,no\n1,yes\n900,no\n");
  expect((await review(root, "--format json")).json.packs[0].tests).toMatchObject([{ change: "added", new: "no" }]);
});

test("tests that will not load are owned up to, and hide no move", async () => {
  const { root, save } = committed({ [PACK]: limitPack(), [CSV]: "amount,expect\n1,yes\n" });
  save(PACK, limitPack("300"));
  save(CSV, "amount\n1\n");
  expect((await review(root, "--format json")).json.packs).toMatchObject([
    { transitions: [{}], testsNotCompared: expect.stringContaining("`expect`") },
  ]);
});

test("a graph's edits and tests are told, and the picture marks the edge", async () => {
  const { root, save } = committed({
    "packs/echo.pack.json": echo,
    [GRAPH]: chain,
    [ROWS]: { cases: [row("a", "yes")] },
  });
  save(GRAPH, { ...chain, edges: [{ ...chain.edges[0], fact: "/in/other" }] });
  save(ROWS, { cases: [row("a", "yes", "no")] });
  expect((await review(root, "--format json")).json.graphs).toMatchObject([
    {
      edits: [{ pointer: "/edges/0/fact", old: "/in/answer", new: "/in/other" }],
      tests: [{ change: "expectation" }],
      sameVersion: true,
    },
  ]);
  expect((await review(root, "--format html")).stdout.match(/class="edge edited"/g)).toHaveLength(2);
});

test("an author's text stays text", async () => {
  const evil = "`</details><img src=x> @all [a](b) |\n# x\u202e";
  const { root, save } = committed({ [PACK]: limitPack(), [CSV]: "id,amount,expect\na,1,yes\n" });
  const outcomes = ["yes", "no"].map((id) => ({ id, label: evil }));
  const escalation = { triggers: ["unknown"], target: { kind: "queue", name: evil }, message: evil };
  const rules = [
    rule("odd", fact(`/${evil.replaceAll("/", "")}`, "equals", evil), "no", "escalate"),
    ...limitPack().rules,
  ];
  save(
    PACK,
    limitPack("500", {
      title: evil,
      description: evil,
      outcomes,
      escalation,
      rules,
      extensions: { "com.example.x": { [evil]: evil } },
    }),
  );
  save(CSV, `id,amount,expect\n"${evil}",2,yes\n`);
  const markdown = (await review(root, "--format markdown")).stdout;
  const ours = markdown.replace(/`[^`\n]*`/g, "").replace(/^<details><summary>[\w ]+<\/summary>$|^<\/details>$/gm, "");
  expect(markdown).toContain("@all");
  expect(ours).not.toMatch(/[@<`[|\u202e]|# x/);
  const html = (await review(root, "--format html")).stdout;
  expect(html).toContain("@all");
  expect(html).not.toMatch(/<img|\u202e/);
});

const fees = (rate) =>
  page({
    Inputs: ["Input|Type", "price|decimal"],
    "Decision (first)": ["Rule|price|-> outcome|-> fee", "free|< 10|waive|0", `paid|-|charge|price * ${rate}`],
  });

test.each(["md", "xlsx"])(
  "a cell's edit in a %s pack is placed, and a changed output moves a real case",
  async (ending) => {
    const path = `packs/fees.pack.${ending}`;
    const { root, save, commit } = committed({
      "old.pack.md": fees(0.1),
      "new.pack.md": fees(0.2),
      "cases.csv": "id,price\na,5\nb,50\n",
      "packs/.keep": "",
    });
    await jpack(root, `convert old.pack.md --write ${path}`);
    commit();
    await jpack(root, `convert new.pack.md --write next.pack.${ending}`);
    save(path, readFileSync(join(root, `next.pack.${ending}`)));
    const [pack] = (await review(root, "--inputs cases.csv --format json")).json.packs;
    expect(pack.edits).toMatchObject([
      { pointer: "/rules/1", old: "price * 0.1", new: "price * 0.2", location: { file: path } },
    ]);
    expect(pack.differences).toMatchObject([{ id: "b", changed: ["outputs"], new: { outputs: { fee: "10" } } }]);
    expect((await review(root, "--inputs cases.csv --format markdown")).stdout).toMatch(
      /\*\*1 case\*\*: still `charge`.*for `b`, `fee` goes from `5` to `10`/,
    );
  },
);

test("a DMN model that is only partly read blocks no other pack, and is never called equivalent once edited", async () => {
  const dish = (most) =>
    model(
      decision(
        "Dish",
        decisionTable(
          "FIRST",
          ["guests.size():number"],
          ["dish"],
          [
            [`<= ${most}`, '"Steak"'],
            ["-", '"Stew"'],
          ],
        ),
      ),
    );
  const { root, save } = committed({ "packs/dish.dmn": dish(8), [PACK]: limitPack() });
  expect((await review(root, "--fail-on-change")).exit).toBe(0);
  save("packs/dish.dmn", dish(9));
  expect((await review(root, "--format json")).json.packs[0]).toMatchObject({
    equivalent: false,
    exact: true,
    unread: [{ input: "<guests.size()>" }],
    transitions: [{ from: { outcomeId: "stew" }, to: { outcomeId: "steak" } }],
    edits: [{ new: "<= 9" }],
  });
});

test("who gains and who loses a value of a list is told", async () => {
  const drinks = (wine) =>
    model(
      decision(
        "Drinks",
        decisionTable(
          "COLLECT",
          ["dish:string"],
          ["drink"],
          [
            ['"Steak"', `"${wine}"`],
            ["-", '"Water"'],
          ],
        ),
      ),
    );
  const { root, save } = committed({ "packs/drinks.dmn": drinks("Rioja") });
  save("packs/drinks.dmn", drinks("Merlot"));
  const { stdout } = await review(root, "--format markdown");
  expect(stdout).toContain('`Drinks` gains `Merlot` when `dish is "Steak"`');
  expect(stdout).toContain('`Drinks` loses `Rioja` when `dish is "Steak"`');
  expect((await review(root, "--format html")).stdout).toMatch(/gains <code><bdi>Merlot/);
});

test("the project's tests are not called real cases, and a move without an input is only possible", async () => {
  const squared = (formula) =>
    page({
      Inputs: ["Input|Type", "n|decimal"],
      Formulas: ["Name|Formula", `square|${formula}`],
      "Decision (first)": ["square|-> outcome", "< 0|odd", "-|usual"],
    });
  const { root, save } = committed({
    "packs/a.pack.md": squared("n * n"),
    "matrices/a.matrix.csv": "n,expect\n2,usual\n",
  });
  save("packs/a.pack.md", squared("n * n * n * n"));
  const { stdout } = await review(root, "--format markdown");
  expect(stdout).toStartWith("## Decisions may change");
  expect(stdout).toContain("**Which tests move**: 0 of 1 test get another answer");
  expect(stdout).toContain("Possibly `usual` → `odd`");
  expect(stdout).not.toMatch(/real case|For example/);
});

test("a table that was converted to JSON is that one edit", async () => {
  const { root, git } = committed({ "packs/fees.pack.md": fees(0.1) });
  await jpack(root, "convert packs/fees.pack.md --write packs/fees.pack.json");
  git("rm", "packs/fees.pack.md");
  expect((await review(root, "--format json")).json.packs).toMatchObject([
    { equivalent: true, edits: [{ message: "the decision is now written as rules" }] },
  ]);
});

test("a graph's outcomes have the labels of its result's pack, and come before moves between undecided cases", async () => {
  const labelled = {
    ...echo,
    outcomes: [
      { id: "yes", label: "Agreed" },
      { id: "no", label: "Declined" },
    ],
  };
  const { root, save } = committed({ "packs/echo.pack.json": labelled, [GRAPH]: chain });
  save(GRAPH, { ...chain, edges: [{ ...chain.edges[0], fact: "/in/other" }] });
  const cards = (await review(root, "--format html")).stdout.split('<div class="move">').slice(1);
  const hasOutcome = cards.map((card) => /Agreed|Declined/.test(card));
  expect(hasOutcome[0]).toBe(true);
  expect(hasOutcome).toEqual(hasOutcome.toSorted().reverse());
});
