import { expect, test } from "bun:test";
import { fact, packWith, rule } from "../evaluate/testing/packs.ts";
import { structuralDiff } from "./structural.ts";

const over = (id, limit) => rule(id, fact("/amount", "greater-than", limit), "yes");
const diffOf = (...packs) =>
  JSON.parse(JSON.stringify(structuralDiff(packs.map((document) => ({ document, digest: "d" })))));
const having = (...rules) => packWith({ rules });

test("items are matched by id, and their order is told apart from their content", () => {
  const diff = diffOf(
    having(over("a", "1"), over("b", "2"), over("c", "3")),
    having(over("b", "5"), over("a", "1"), over("d", "4")),
  );
  expect(diff).toMatchObject({ diffVersion: "1", differs: true, pack: { members: [] } });
  expect(diff.rules).toEqual({
    changes: [
      { id: "b", change: "changed", members: [{ pointer: "/when/value", change: "changed", old: "2", new: "5" }] },
      { id: "c", change: "removed", old: over("c", "3") },
      { id: "d", change: "added", new: over("d", "4") },
    ],
    order: { change: "changed", old: ["a", "b"], new: ["b", "a"] },
  });
});

test("other arrays go by position if they are as long, and triggers are a set", () => {
  const listing = (value, triggers) =>
    packWith({
      rules: [rule("a", fact("/x", "in", value), "yes")],
      escalation: { triggers, target: { kind: "queue", name: "Desk" } },
    });
  const old = listing([1, 2], ["unknown", "conflict"]);
  const pointers = (next) => diffOf(old, next).rules.changes[0].members.map(({ pointer }) => pointer);
  expect(diffOf(old, listing([1, 2], ["conflict", "unknown"])).differs).toBe(false);
  expect(pointers(listing([1, 3], ["unknown"]))).toEqual(["/when/value/1"]);
  expect(pointers(listing([1, 2, 3], ["unknown"]))).toEqual(["/when/value"]);
  expect(diffOf(old, listing([1, 2], ["unknown", "no-match"])).pack.members).toMatchObject([
    { pointer: "/escalation/triggers" },
  ]);
});

test("a first annotation is told once, and only versions that have sets report them", () => {
  const labelled = { ...over("a", "1"), extensions: { "org.judgmentpack.annotations": { team: "tax" } } };
  const diff = diffOf(having(over("a", "1")), having(labelled));
  expect([diff.rules.changes, diff.annotations.changes]).toEqual([
    [],
    [{ collection: "rules", id: "a", key: "team", change: "added", new: "tax" }],
  ]);
  const early = { ...having(over("a", "1")), specVersion: "0.2.0-draft" };
  expect(Object.keys(diffOf(early, early))).not.toContain("valueSets");
});

test("three ways, only what both changed differently is a conflict", () => {
  const base = having(over("a", "1"), over("b", "1"), over("c", "1"), over("d", "1"), over("e", "1"));
  const first = having(over("a", "2"), over("b", "1"), over("c", "2"), over("d", "2"));
  const second = having(over("a", "1"), over("b", "2"), over("c", "2"), over("d", "3"), over("e", "2"));
  const diff = diffOf(base, first, second);
  expect(diff.rules.changes.map(({ status }) => status)).toEqual(["first", "second", "both", "conflict", "conflict"]);
  expect(diff).toMatchObject({ threeWayDiffVersion: "1", conflicts: 2 });
  expect(diff.rules.changes[3].members).toEqual([
    { pointer: "/when/value", status: "conflict", base: "1", first: "2", second: "3" },
  ]);
});
