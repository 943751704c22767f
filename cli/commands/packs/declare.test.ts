import { expect, test } from "bun:test";
import { folderWith, jpack } from "../../argv/testing/run.ts";
import { documentWith, is } from "../../core/analysis/testing/packs.ts";
import { all, evaluatorOf, fact, rule } from "../../core/evaluate/testing/packs.ts";

const means = documentWith({
  valueSets: [{ id: "small", entries: [{ value: 1 }, { value: "2.0" }] }],
  rules: [
    rule("rich", fact("/household/assets", "greater-than", "3000"), "no"),
    rule(
      "tiny",
      all({ op: "fact", path: "/size", operator: "in", valueSet: "small" }, is("/owns home", true)),
      "no",
      "escalate",
    ),
    rule("abroad", is("/country", "FR"), "no", "escalate"),
  ],
  fallbackOutcome: "yes",
});
const withRule = (when) => documentWith({ rules: [rule("a", when, "yes")] });
const project = folderWith({
  "packs/means.pack.json": means,
  "null.json": withRule(is("/a", null)),
  "mixed.json": withRule(all(is("/a", "none"), fact("/a", "less-than", "5"))),
  "whole.json": withRule(is("/a", { b: 1 })),
});

test("the declared pack orders a JSON number, and refuses what is no number", async () => {
  const { exit, stdout } = await jpack(project, "packs declare means");
  const declared = JSON.parse(stdout);
  expect(exit).toBe(0);
  expect(declared.extensions["jpack.facts"].inputs).toEqual({
    "household.assets": "decimal",
    size: "decimal",
    "/owns home": "boolean",
    country: "text",
  });
  expect(declared.valueSets[0].entries).toEqual([{ value: "1" }, { value: "2" }]);
  const facts = (assets) => ({ household: { assets }, size: 3, "owns home": false, country: "US" });
  expect(evaluatorOf(means).decide(facts(900_000)).value.disposition.outcomeId).toBe("yes");
  expect(evaluatorOf(declared).decide(facts(900_000)).value.disposition.outcomeId).toBe("no");
  expect(evaluatorOf(declared).decide(facts("much")).refusal.code).toBe("JPS-FACTS-INPUT");
});

test("it names each rule that a missing input still gets past", async () => {
  const { json, stderr } = await jpack(project, "packs declare means --format json");
  expect(json).toMatchObject({
    exact: true,
    ignored: [{ id: "rich", missing: ["/household/assets"], location: { file: "packs/means.pack.json" } }],
  });
  expect(evaluatorOf(json.pack).decide(json.ignored[0].witness.facts).value.disposition.outcomeId).toBe(
    json.ignored[0].outcomeId,
  );
  expect(stderr).toContain("without `/household/assets`, `rich` is ignored");
});

test.each([
  ["null.json", "compares it with null"],
  ["mixed.json", "it is a number, but is also compared with a string"],
  ["whole.json", "compares it whole"],
])("a fact with no one type is refused at its rule: %s", async (file, why) => {
  const { exit, stdout, stderr } = await jpack(project, `packs declare ${file}`);
  expect([exit, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(why);
  expect(stderr).toContain(`${file}:`);
});
