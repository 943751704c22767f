import { expect, test } from "bun:test";
import fc from "fast-check";
import { parser } from "lezer-feel";
import { parseExpression } from "./parser.ts";
import { Vocabulary } from "./scanner.ts";

const OURS = ["arithmetic", "negate", "compare", "in", "and", "or", "if", "some", "every", "for", "brackets", "path"];
const THEIRS = /^(?:(?:Arithmetic|If|Quantified|For|Filter|Path)Expression|Comparison|Conjunction|Disjunction)$/;

/** Two parsers group a text alike if their operations cover the same stretches of it. */
function ourGroups(text: string) {
  const groups = new Set<string>();
  const visit = (node) => {
    if (typeof node !== "object" || node === null) return;
    if (OURS.includes(node.kind) && !("value" in node)) groups.add(text.slice(node.start, node.end));
    // Ours has one node for a run of `and`, where theirs leans to the left.
    if (node.parts)
      for (let last = 1; last < node.parts.length - 1; last++) groups.add(text.slice(node.start, node.parts[last].end));
    Object.values(node).forEach(visit);
  };
  const parsed = parseExpression(text, new Vocabulary());
  expect(parsed.message).toBeUndefined();
  visit(parsed);
  return groups;
}

function theirGroups(text: string) {
  const groups = new Set<string>();
  parser.parse(text).iterate({
    enter({ name, type, from, to }) {
      expect([text, type.isError]).toEqual([text, false]);
      if (THEIRS.test(name)) groups.add(text.slice(from, to));
    },
  });
  return groups;
}

const joined = (part, signs: string[]) =>
  fc
    .tuple(part, fc.array(fc.tuple(fc.constantFrom(...signs), part), { maxLength: 2 }))
    .map((parts) => parts.flat(2).join(" "));
const filled = (template: string, ...parts) =>
  fc.tuple(...parts).map((texts) => texts.reduce((text, part) => text.replace("$", part), template));

const { expression } = fc.letrec((tie) => {
  const inner = tie("expression");
  const depth = { maxDepth: 2, depthIdentifier: "formula" };
  const atom = fc.oneof(
    depth,
    { weight: 12, arbitrary: fc.constantFrom("a", "b", "2", "0.5", '"x"', "null", "-a", "a.b", "a.b.c") },
    filled("a[$].b", inner),
    filled("max($, $)", inner, inner),
    filled("[$]", inner),
  );
  const sum = joined(atom, ["+", "-", "*", "/", "**"]);
  const comparison = fc.oneof(sum, filled("$ <= $", sum, sum), filled("$ != $", sum, sum));
  const logic = joined(comparison, ["and", "or"]);
  return {
    expression: fc.oneof(
      depth,
      { weight: 3, arbitrary: logic },
      filled("$ or $ in [1..5)", logic, sum),
      filled("$ between $ and $", sum, sum, atom),
      filled("if $ then $ else $", logic, inner, inner),
      filled("some x in $ satisfies $", atom, inner),
      filled("for x in $ return $", atom, inner),
    ),
  };
});

test("the parser groups operations as lezer-feel does", () => {
  const property = fc.property(expression, (text) => {
    expect([text, ourGroups(text)]).toEqual([text, theirGroups(text)]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
}, 60_000);

test("where lezer-feel departs from FEEL, the parser does not", () => {
  expect([...ourGroups("x in eu or b")]).toEqual(["x in eu or b", "x in eu"]);
  expect([...ourGroups("order.return")]).toEqual(["order.return"]);
});
