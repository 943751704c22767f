import { parseCell } from "../../formula/cell.ts";
import { parseExpression } from "../../formula/parser.ts";
import type { Vocabulary } from "../../formula/scanner.ts";
import { type Expression, FormulaFault, operandsOfTest } from "../../formula/syntax.ts";

/** The expressions directly inside one, left to right. */
export function innerExpressions(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "literal":
    case "name":
    case "evidence":
      return [];
    case "list":
      return node.items;
    case "record":
      return node.members.map(({ value }) => value);
    case "path":
      return [node.of];
    case "negate":
    case "not":
      return [node.operand];
    case "arithmetic":
    case "compare":
      return [node.left, node.right];
    case "and":
    case "or":
      return node.parts;
    case "in":
      return [node.operand, ...node.tests.flatMap(operandsOfTest)];
    case "if":
      return [node.test, node.whenTrue, node.whenFalse];
    case "some":
    case "every":
    case "for":
      return [node.list, node.body];
    case "call":
      return node.operands;
    case "brackets":
      return [node.list, node.inside];
  }
}

/** The names that `node` itself brings into scope for its inner expression at `position`. */
export function namesBoundBy(node: Expression, position: number): readonly string[] {
  if (node.kind === "record") return node.members.slice(0, position).map(({ name }) => name);
  if (position === 0) return [];
  if (node.kind === "brackets") return ["item"];
  return node.kind === "some" || node.kind === "every" || node.kind === "for" ? [node.variable] : [];
}

/** Each text is looked at several times, and a table repeats its cells. */
const parsedWith = new WeakMap<Vocabulary, Map<string, readonly Expression[]>>();

/** The expressions of a formula or a cell. One that does not parse has none: checking it will say why. */
export function expressionsIn(text: string, role: "formula" | "cell", names: Vocabulary): readonly Expression[] {
  const known = parsedWith.get(names) ?? new Map<string, readonly Expression[]>();
  const key = `${role} ${text}`;
  const expressions = known.get(key) ?? parse(text, role, names);
  parsedWith.set(names, known.set(key, expressions));
  return expressions;
}

function parse(text: string, role: "formula" | "cell", names: Vocabulary): readonly Expression[] {
  const parsed = role === "cell" ? parseCell(text, names, "dmn") : parseExpression(text, names, "dmn");
  if (parsed instanceof FormulaFault || parsed.kind === "any") return [];
  return parsed.kind === "tests" ? parsed.tests.flatMap(operandsOfTest) : [parsed];
}
