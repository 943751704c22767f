import { expect, test } from "bun:test";
import { edited, samplePack, times, validated } from "./testing/sample.ts";

const C = "/rules/0/when";

function hintAt(pointer, value, version) {
  const { diagnostics } = validated(edited(samplePack(version), { [pointer]: value }));
  return diagnostics.find(({ instancePath }) => instancePath === pointer).hint;
}

test.each([
  ["/rules/0/outcome", "aprove", "did you mean `approve`?"],
  ["/rules/0/outcome", "small", "`small` is declared in `rules`, not in `outcomes`"],
  ["/rules/0/outcome", "pay", "use `approve` or `deny`"],
  ["/rules/0/priority", 1, "rules have no priority"],
  ["/rules/1/rational", "r", "did you mean `rationale`?"],
  ["/rules/0/id", "smallOrder_2", 'write "small-order-2"'],
  ["/rules/0/onUnknown", undefined, "`escalate` leaves the case unresolved"],
  ["/exceptions/0/effect", undefined, "use `suppress-rule`, `force-outcome` or `escalate`"],
  ["/decision", undefined, "the decision has `intent` and `question`"],
  ["/$schema", "x", "cannot name a schema"],
  ["/version", "v1.2", 'write "1.2.0"'],
  ["/description", null, "delete it"],
  ["/specVersion", "0.4.0", "holds Core 0.3.0"],
  ["/evidenceRequirements/0/required", "true", "write true without quotes"],
  ["/sources/0/publishedAt", "2026-01-31T00:00:00Z", 'write "2026-01-31"'],
  ["/escalation/routes", times(9, () => samplePack().escalation.routes[1]), '"profile": "extended"'],
  [`${C}/value`, 500, 'thresholds are decimal strings: write "500"'],
  [`${C}/value`, "$500", 'write "500"'],
  [`${C}/value`, "2024-12-25T10:00:00Z", "not dates"],
  [`${C}/value`, "25.12.2024", "not dates"],
  [`${C}/value`, { path: "/budget" }, "another fact"],
  [`${C}/value`, "/budget", "another fact"],
  [`${C}/value`, "1,500", "with no separator"],
  [`${C}/operator`, "==", "did you mean `equals`?"],
  [`${C}/operator`, ">=", "did you mean `greater-than-or-equal`?"],
  [`${C}/operator`, "less_than", "did you mean `less-than`?"],
  [`${C}/operator`, "not-in", "wrap an `in` condition in a `not`"],
  [`${C}/path`, "order.items[0].price", 'write "/order/items/0/price"'],
  [C, { op: "and", conditions: [] }, "did you mean `all`?"],
  [C, { op: "equals" }, '"op": "fact"'],
  [C, true, '{"op": "literal", "value": true}'],
])("%s = %j", (pointer, value, hint) => {
  expect(hintAt(pointer, value)).toContain(hint);
});

test("a member of a later version names that version", () => {
  expect(hintAt("/valueSets", [], "0.3.0")).toBe('`valueSets` needs "specVersion": "0.5.0" or later');
});

test("an author's text cannot reach the terminal through a message", () => {
  const attack = "\u001b[2J\u202e";
  const edits = { [`/${attack}`]: 1, "/rules/0/id": attack, [`${C}/operator`]: attack, [`${C}/path`]: attack };
  const { diagnostics } = validated(edited(samplePack(), edits));
  expect(diagnostics).toHaveLength(4);
  for (const { message, hint } of diagnostics) expect(message + hint).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});
