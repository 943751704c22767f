import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { jpack, REPOSITORY } from "../../argv/testing/run.ts";
import { MATRIX, matrix, PACK, pack, packRow, project, rule, withRules } from "../../commands/testing/author.ts";
import { GRAPH, ROWS } from "../../commands/testing/graphs.ts";
import { fact } from "../../core/evaluate/testing/packs.ts";
import { chain } from "../../core/graph/testing/fixtures.ts";
import { page as tablePack } from "../../core/source/testing/pages.ts";

const pageOf = async (cwd, command = "check") => (await jpack(cwd, `${command} --format html`)).stdout;
const textOf = (markup) =>
  markup
    .replace(/<\/?(?:td|th|li|div|p|dt|dd|ul)\b[^>]*>/g, " ")
    .replace(/<[^>]*>/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, " ");

test.each(["check", "test-packs", "test-graphs"])("%s gives a whole page whose links all land", async (command) => {
  const page = await pageOf(REPOSITORY, command);
  const ids = [...page.matchAll(/ id="([^"]*)"/g)].map(([, id]) => `#${id}`);
  expect(new Set(ids).size).toBe(ids.length);
  expect([...page.matchAll(/ href="([^"]*)"/g)].filter(([, target]) => !ids.includes(target))).toEqual([]);
  expect(page).not.toMatch(/<script|<link| src=|url\(|@import/);
  expect(page).toContain("<svg");
  expect(page).toContain('class="decisions"');
});

test("few facts get a column each, and a finding is marked on its rules, with its witness", async () => {
  const range = { op: "all", conditions: [fact("/n", "greater-than", "1"), fact("/n", "less-than-or-equal", "5")] };
  const text = textOf(await pageOf(project({ [PACK]: withRules(rule("small", range)) })));
  expect(text).toContain("Rule When /in/answer and /n Then");
  expect(text).toContain('said-yes conflict is "yes" any Yes yes No decision');
  expect(text).toContain("small conflict any is more than 1 and is at most 5 No no Skip it");
  expect(text).toMatch(/A case that shows it \/in\/answer "yes" \/n "[2-5]"/);
});

test.each([
  [
    { op: "any", conditions: [fact("/a", "equals", true), fact("/b", "equals", "true")] },
    'none of these: /a is true /b is "true"',
  ],
  [
    { op: "all", conditions: [fact("/a", "in", [1, null]), fact("/b", "less-than", "2")] },
    "not all of these: /a is one of 1, null",
  ],
  [fact("/a", "not-equals", 1), "any is 1 "],
  [{ op: "not", condition: fact("/a", "in", [1]) }, "any is one of 1 "],
  [{ op: "literal", value: true }, "never"],
])("the negation of %j", async (condition, words) => {
  const cwd = project({ [PACK]: withRules(rule("negated", { op: "not", condition })) });
  expect(textOf(await pageOf(cwd, "test-packs"))).toContain(words);
});

test("text from packs, graphs and rows stays text", async () => {
  const evil = `"'><img src=x>&amp;`;
  const labels = { "org.judgmentpack.annotations": { team: [evil, "cаfé"] } };
  const path = `/${evil}`;
  const document = {
    ...withRules(
      { ...rule("odd", fact(path, "equals", evil)), description: `${evil}\u202e`, rationale: evil, extensions: labels },
      rule("listed", { op: "fact", path, operator: "in", valueSet: "set" }),
    ),
    title: evil,
    description: evil,
    decision: { intent: evil, question: evil },
    outcomes: pack.outcomes.map(({ id }) => ({ id, label: evil, description: evil, extensions: labels })),
    valueSets: [{ id: "set", description: evil, entries: [{ value: evil, description: evil, extensions: labels }] }],
    escalation: { triggers: ["unknown"], target: { kind: "queue", name: evil }, message: evil },
    extensions: labels,
  };
  const graph = { ...chain, description: evil, edges: [{ ...chain.edges[0], fact: path }] };
  const page = await pageOf(project({ [PACK]: document, [GRAPH]: graph, [MATRIX]: matrix(packRow(evil, evil, evil)) }));
  expect(page).toContain('class="decisions"');
  expect(page).not.toMatch(/<img|&amp;|\u202e/);
  expect(textOf(page)).toContain(`${evil}\\u202e`);
  expect(textOf(page)).toContain("team: cаfé (c\\u0430f\\u00e9)");
});

test("a graph given as a file is drawn from that file, though the project has one of its id", async () => {
  const draft = { ...chain, id: "flow", description: "The draft." };
  const cwd = project({ "draft.json": draft });
  expect(await pageOf(cwd, `test-graphs ${cwd}/draft.json --rows ${ROWS}`)).toContain("The draft.");
});

test("a handoff for no match is not promised where a fallback decides", async () => {
  const escalation = { ...pack.escalation, triggers: ["unknown", "no-match"] };
  const wordsFor = async (document) => textOf(await pageOf(project({ [PACK]: { ...document, escalation } })));
  expect(await wordsFor(pack)).toContain("Desk (queue), when something is unknown.");
  expect(await wordsFor({ ...pack, fallbackOutcome: undefined })).toContain("is unknown or no rule holds.");
});

test("a pack that fails comes before those that pass", async () => {
  const page = await pageOf(project({ "packs/zebra.pack.json": "{\n" }));
  expect(page.match(/<section id="([^"]*)"/)[1]).toBe("pack.zebra");
  expect(page).not.toContain("<pre><mark></mark></pre>");
});

test("a graph's row that fails on a step does not say that it got what it expects", async () => {
  const { cases, ...rest } = JSON.parse(readFileSync(`${REPOSITORY}/matrices/vendor-expense.rows.json`, "utf8"));
  const wrong = JSON.parse(JSON.stringify(cases[0]).replace('"approved"', '"probation"'));
  const cwd = project({ "matrices/vendor-expense.rows.json": { ...rest, cases: [wrong] } });
  for (const folder of ["packs", "graphs"]) cpSync(`${REPOSITORY}/${folder}`, `${cwd}/${folder}`, { recursive: true });
  const text = textOf(await pageOf(cwd, "test-graphs"));
  expect(text).toContain("approve Node vendor: expected probation, got approved");
  expect(text).not.toContain("but got");
});

test("a rule that mixes facts leaves the others their columns", async () => {
  const either = { op: "any", conditions: [fact("/a", "equals", 1), fact("/b", "equals", 2)] };
  const nested = { op: "all", conditions: [fact("/in/answer", "equals", "no"), either] };
  const text = textOf(await pageOf(project({ [PACK]: withRules(rule("nested", nested)) })));
  expect(text).toContain("Rule When /in/answer and also Then");
  expect(text).toContain('is "no" at least one of these: /a is 1 /b is 2 No');
});

test("each test shows its own inputs, though ids repeat or rows are left out", async () => {
  const cwd = project({ "matrices/echo.matrix.csv": "id,in.answer,expect\nother,maybe,no\nsays-no,never,yes\n" });
  const text = textOf(await pageOf(cwd, "test-packs --row says-no"));
  expect(text).toContain('failed says-no /in/answer "never" yes but got no');
  expect(text).toContain('passed says-no /in/answer "no" no');
  expect(textOf(await pageOf(cwd, "test-graphs"))).toContain('passed says-yes source /in/answer "yes" yes');
});

test("sources are listed, and a rule leads to its own", async () => {
  const locator = { kind: "uri", value: "javascript:alert(1)" };
  const sources = [{ id: "act", title: "The Act", locator, citation: { location: "§ 4", excerpt: "Say yes." } }];
  const page = await pageOf(
    project({ [PACK]: { ...pack, sources, rules: [{ ...pack.rules[0], sourceRefs: ["act"] }] } }),
  );
  expect(textOf(page)).toContain("Sources The Act javascript:alert(1) Say yes. § 4");
  expect(page.match(/href="[^"]*(?:source|script)[^"]*"/g)).toEqual(['href="#pack.echo.source.act"']);
});

test("a table pack is shown as its author wrote it, with its inputs and formulas", async () => {
  const written = tablePack({
    Inputs: ["Input|Type", "price|decimal >= 0"],
    Formulas: ["Name|Formula", "net|price * 0.8"],
    "Decision (first)": ["Rule|net|-> outcome", "large|> 500|deny", "other|-|refund"],
  });
  const text = textOf(await pageOf(project({ "packs/table.pack.md": written })));
  expect(text).toContain("What it may be price decimal >= 0");
  expect(text).toContain("Formula net price * 0.8");
  expect(text).toMatch(/The first row that fits decides. Row net → outcome large > 500 .*deny other any .*refund/);
});
