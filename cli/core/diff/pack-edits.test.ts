import { expect, test } from "bun:test";
import fc from "fast-check";
import { arbitraryPack } from "../evaluate/testing/arbitrary.ts";
import { evaluatorOf, fact, packWith, rule } from "../evaluate/testing/packs.ts";
import { select } from "../json/pointer.ts";
import { equalityKey } from "../json/stringify.ts";
import { packEdits } from "./pack-edits.ts";

const valid = (document) => ({ document, pack: evaluatorOf(document).pack });
const told = (old, next) => packEdits(valid(old), valid(next)).map(({ message }) => message);
const when = (condition) => packWith({ rules: [rule("r", condition, "yes")] });
const all = (...conditions) => ({ op: "all", conditions });
const any = (...conditions) => ({ op: "any", conditions });
const over = (limit, path = "/amount") => fact(path, "greater-than", limit);
const gold = fact("/tier", "equals", "gold");

test.each([
  [over("1632"), over("1696"), "the limit in `r` went from 1632 to 1696"],
  [all(over("1"), over("5", "/age")), all(over("1"), over("6", "/age")), "the limit on `/age` in `r` went from 5 to 6"],
  [over("5"), fact("/amount", "greater-than-or-equal", "5"), "in `r`, `/amount > 5` became `/amount >= 5`"],
  [over("5"), all(gold, over("5")), 'the condition `/tier is "gold"` was added to `r`'],
  [any(gold, over("5")), over("5"), 'the alternative `/tier is "gold"` was removed from `r`'],
  [all(gold, over("5")), all(over("5"), gold), "the conditions of `r` were put in another order"],
  [
    fact("/x", "equals", "true"),
    fact("/x", "equals", true),
    'the value that `r` compares `/x` with went from `"true"` to `true`',
  ],
  [fact("/x", "in", ["a"]), fact("/x", "in", ["b", "a"]), "`b` joined the list for `/x` in `r`"],
  [
    { op: "not", condition: over("1") },
    { op: "not", condition: over("2") },
    "the limit in the negated part of `r` went from 1 to 2",
  ],
])("%# a condition's edit", (old, next, message) => {
  expect(told(when(old), when(next))).toEqual([message]);
});

test("a set's members join and leave", () => {
  const having = (...values) => packWith({ valueSets: [{ id: "eu", entries: values.map((value) => ({ value })) }] });
  expect(packEdits(valid(having("FR", "GB")), valid(having("HR", "FR")))).toEqual([
    { pointer: "/valueSets/0/entries/1/value", old: "GB", message: "`GB` left the set `eu`" },
    { pointer: "/valueSets/0/entries/0/value", new: "HR", message: "`HR` joined the set `eu`" },
  ]);
});

test("rules are added, removed, renamed and given other outcomes", () => {
  const kept = rule("a", over("1"), "yes");
  const old = packWith({ rules: [kept, rule("b", over("2"), "yes"), rule("c", gold, "no")] });
  const next = packWith({ rules: [{ ...kept, id: "z" }, rule("b", over("2"), "no"), rule("d", over("9"), "no")] });
  expect(told(old, next)).toEqual([
    "the rule `a` was renamed `z`",
    "the outcome of `b` went from `yes` to `no`",
    "the rule `d` was added: when `/amount > 9`, the outcome is `no`",
    'the rule `c` was removed: when `/tier is "gold"`, the outcome is `no`',
  ]);
});

test("a long text is cut to what changed, and an author's text cannot leave its backticks", () => {
  const saying = (word) => packWith({ description: `${"Much was said. ".repeat(30)}Pay ${word} at once.` });
  expect(told(saying("half"), saying("`all`\u202e"))).toEqual([
    "in the description, `was said. Pay half at once.` became `was said. Pay 'all'\\u202e at once.`",
  ]);
});

test("no difference goes untold, and each pointer leads to what it tells of", () => {
  const members = ["rules", "exceptions", "applicability", "escalation", "fallbackOutcome"];
  const pairs = fc.tuple(arbitraryPack, arbitraryPack, fc.subarray(members));
  const holds = fc.property(pairs, ([old, other, taken]) => {
    const mixed = { ...other, ...Object.fromEntries(taken.map((name) => [name, old[name]])) };
    const isSound = taken.includes("rules") === taken.includes("exceptions");
    const [before, after] = [old, isSound ? mixed : other].map((each) => valid(JSON.parse(JSON.stringify(each))));
    const edits = packEdits(before, after);
    expect(packEdits(after, after)).toEqual([]);
    for (const name of members.filter((each) => each !== "escalation")) {
      const differs = equalityKey(before.document[name] ?? []) !== equalityKey(after.document[name] ?? []);
      expect(edits.some(({ pointer }) => pointer.startsWith(`/${name}`))).toBe(differs);
    }
    for (const edit of edits.filter(({ message }) => !message.endsWith("another order"))) {
      const [side, value] = edit.new === undefined ? [before, edit.old] : [after, edit.new];
      expect(select(side.document, edit.pointer)).toEqual(value);
      expect(edit.message.split("`").length % 2).toBe(1);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 150 });
}, 120_000);
