import { describe, expect, test } from "bun:test";
import { ANNOTATIONS, edited, findingsIn, samplePack } from "./testing/sample.ts";

const A = `/extensions/${ANNOTATIONS}`;
const C = "/rules/1/when";
const ROUTES = "/escalation/routes";
const ENTRY = "/valueSets/0/entries/0";
const target = { kind: "queue", name: "Data" };
const set = (id) => ({ id, entries: [{ value: 1 }] });

/** A row is a pointer, its new value and the faults. A finding without a pointer is at the edited one. */
function table(rows, version) {
  test.each(rows.map(([pointer, value, ...found]) => [pointer, value, found]))("%s = %j", (pointer, value, found) => {
    const expected = found.map((finding) => (finding.includes(" ") ? finding : `${finding} ${pointer}`));
    expect(findingsIn(edited(samplePack(version), { [pointer]: value }))).toEqual(expected);
  });
}

describe("structure", () =>
  table([
    ["/title", undefined, "REQUIRED-MEMBER"],
    ["/title", "", "MIN-LENGTH"],
    ["/description", null, "TYPE"],
    ["/constructor", 1, "UNKNOWN-MEMBER"],
    ["/rules", [], "COLLECTION-ARITY"],
    ["/rules/0/onUnknown", 1, "ENUM"],
    ["/rules/0/sourceRefs", ["policy", "policy"], "UNIQUE-ITEMS"],
    ["/outcomes/2", { label: "Deny", id: "deny" }, "UNIQUE-ITEMS /outcomes"],
    [C, { op: "toString", stray: 1 }, "CONDITION-SHAPE"],
    [C, true, "TYPE"],
    [C, { op: "any", conditions: [null] }, `TYPE ${C}/conditions/0`],
    [C, { op: "all", conditions: [] }, `CONDITION-ARITY ${C}/conditions`],
    ["/rules/0/when/value", 500, "DECIMAL-OPERAND"],
    ["/rules/0/when/path", "/a~2", "FACT-PATH"],
    [C, { op: "fact", path: "", operator: "in", value: [] }, `COLLECTION-ARITY ${C}/value`],
    ["/exceptions/0/targetRule", undefined, "EXCEPTION-SHAPE"],
    ["/exceptions/0/outcome", "deny", "EXCEPTION-SHAPE"],
    ["/exceptions/1/effect", "escalate", "EXCEPTION-SHAPE /exceptions/1/outcome"],
  ]));

describe("references", () =>
  table([
    ["/rules/1/id", "small", "DUPLICATE-ID"],
    ["/rules/1/id", "approve"],
    ["/rules/0/outcome", "small", "UNRESOLVED-OUTCOME"],
    ["/fallbackOutcome", "constructor", "UNRESOLVED-OUTCOME"],
    ["/exceptions/0/targetRule", "x", "UNRESOLVED-RULE"],
    ["/exceptions/0/sourceRefs/0", "x", "UNRESOLVED-SOURCE"],
    ["/exceptions/0/when/condition/evidenceRequirement", "x", "UNRESOLVED-EVIDENCE"],
    ["/metadata/requiredExtensions/0", "com.example.other", "MISSING-REQUIRED-EXTENSION"],
  ]));

describe("members of later versions", () => {
  table(
    [
      ["/profile", "base", "UNKNOWN-MEMBER"],
      [ROUTES, [{ target }], "UNKNOWN-MEMBER"],
      ["/escalation/target", undefined, "REQUIRED-MEMBER"],
    ],
    "0.2.0-draft",
  );
  table(
    [
      ["/valueSets", [], "UNKNOWN-MEMBER"],
      [A, { a: "b" }, "EXTENSION-NAME"],
      [C, samplePack().rules[1].when, `REQUIRED-MEMBER ${C}/value`, `UNKNOWN-MEMBER ${C}/valueSet`],
    ],
    "0.3.0",
  );
});

describe("routes", () =>
  table([
    ["/escalation/target", target, "ONEOF /escalation"],
    [ROUTES, undefined, "ONEOF /escalation"],
    [ROUTES, [], "COLLECTION-ARITY"],
    [ROUTES, [{ target }, { target }]],
    [`${ROUTES}/0/target`, undefined, "REQUIRED-MEMBER"],
    [`${ROUTES}/0/message`, "m", "UNKNOWN-MEMBER"],
    [`${ROUTES}/0/triggers`, [], "ESCALATION-TRIGGERS"],
    [`${ROUTES}/0/triggers`, ["no-match", "not-applicable"], "NOT"],
    [`${ROUTES}/0/triggers/0`, "exception-escalation", "ENUM"],
  ]));

describe("names", () =>
  table([
    ["/fallbackOutcome", "deny\n", "LOCAL-ID"],
    ["/version", "1.0.0\u2028", "PACK-VERSION"],
    ["/rules/0/when/value", "5\n", "DECIMAL-OPERAND"],
    ["/extensions/a.b\n", 1, "EXTENSION-NAME"],
    ["/extensions/org.judgmentpack", 1],
    ["/extensions/org.judgmentpackx.a", 1],
    [`${ENTRY}/value`, { extensions: { "Not a name": 1 } }],
  ]));

describe("annotations", () =>
  table([
    ...["/outcomes/0", "/rules/0", ENTRY].map((owner) => [owner + A, { a: "b" }]),
    ...["/decision", "/evidenceRequirements/0", "/sources/0", "/exceptions/0", "/escalation", "/metadata"].map(
      (owner) => [owner + A, {}, "EXTENSION-NAME"],
    ),
    ["/extensions/org.judgmentpack.other", 1, "EXTENSION-NAME"],
    ["/metadata/requiredExtensions/0", ANNOTATIONS, "EXTENSION-NAME"],
    [A, [], "TYPE"],
    [A, {}, "MIN-PROPERTIES"],
    [`${A}/Team`, "a", "LOCAL-ID"],
    [`${A}/team`, 1, "TYPE"],
    [`${A}/region/0`, ["a"], "TYPE"],
    [`${A}/region`, [], "COLLECTION-ARITY"],
    [`${A}/region`, ["a", "a"], "UNIQUE-ITEMS"],
    [`${A}/region`, ["é", "e\u0301", "É", "a\u00a0b"]],
    [`${A}/team`, "", "MIN-LENGTH"],
    ...["a\u200bb", "a\u00adb", "a\u{e0001}b", "a\ufe0f", " a", "a\u3000"].map((text) => [
      `${A}/region/0`,
      text,
      "NOT",
    ]),
  ]));

describe("value sets", () =>
  table([
    ["/valueSets/1", samplePack().valueSets[0], "UNIQUE-ITEMS /valueSets"],
    ["/valueSets/1", set("eu"), "DUPLICATE-ID /valueSets/1/id"],
    ["/valueSets/1", set("approve")],
    ["/valueSets/0/entries", [], "COLLECTION-ARITY"],
    ["/valueSets/0/entries", [{ value: null }, { value: null }, { value: { valueSet: "x" } }]],
    ...["/valueSets/0/id", "/valueSets/0/entries", `${ENTRY}/value`].map((at) => [at, undefined, "REQUIRED-MEMBER"]),
    ["/valueSets/0/extensions", {}, "UNKNOWN-MEMBER"],
    [`${ENTRY}/extensions/com.example.note`, 1, "UNKNOWN-MEMBER"],
    ["/valueSets/0/id", "EU", "LOCAL-ID"],
    [`${C}/valueSet`, "EU", "LOCAL-ID"],
    [`${C}/value`, [1], `VALUE-SET-REFERENCE ${C}`],
    [`${C}/operator`, "equals", "VALUE-SET-REFERENCE"],
    [
      C,
      { op: "fact", path: "", operator: "equals", value: 1, valueSet: "eu" },
      "VALUE-SET-REFERENCE",
      `VALUE-SET-REFERENCE ${C}/operator`,
    ],
    [`${C}/valueSet`, undefined, `REQUIRED-MEMBER ${C}/value`],
    [C, { op: "fact", path: "", operator: "in", value: { valueSet: "eu" } }, `IN-OPERAND ${C}/value`],
    [`${C}/valueSet`, "uk", "UNRESOLVED-VALUE-SET"],
  ]));

test("an `extensions` member inside data satisfies no requirement", () => {
  const edits = { [`${ENTRY}/value`]: { extensions: { "a.b": 1 } }, "/metadata/requiredExtensions": ["a.b"] };
  expect(findingsIn(edited(samplePack(), edits))).toEqual([
    "MISSING-REQUIRED-EXTENSION /metadata/requiredExtensions/0",
  ]);
});
