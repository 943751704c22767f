import { didYouMean } from "../diagnostic/nearest.ts";
import { listed, quote } from "../diagnostic/text.ts";
import { isPointer, pointerTo, tokensOf } from "../json/pointer.ts";
import { parseCell } from "./cell.ts";
import { Checker } from "./check.ts";
import type { Input, InputRecord, InputTree, InputType } from "./extension.ts";
import { MOST_NESTING } from "./limits.ts";
import type { Dialect } from "./parser.ts";
import { Vocabulary } from "./scanner.ts";
import { type Cell, type Checked, FormulaFault, operandsOfTest, orFault, type Test } from "./syntax.ts";
import { BOOLEAN, DATE, DATE_TIME, INTEGER, listOf, NULL, NUMBER, TEXT, type Type } from "./type.ts";
import { compareScalars } from "./value.ts";

export const INPUT_TYPES: Readonly<Record<InputType, Type>> = {
  text: TEXT,
  boolean: BOOLEAN,
  integer: INTEGER,
  decimal: NUMBER,
  date: DATE,
  "date-time": DATE_TIME,
};

const OTHER_NAMES: ReadonlyMap<string, InputType> = new Map([
  ["string", "text"],
  ["number", "decimal"],
  ["float", "decimal"],
  ["int", "integer"],
  ["bool", "boolean"],
  ["timestamp", "date-time"],
]);
const TYPE_WORD = /^\s*([A-Za-z-]*)/;
const DOTTED_STEP = /^([^.[\]]+)((?:\[\])*)$/;

/** Undefined if the name is neither a dotted path nor a JSON Pointer. */
export function stepsOf(name: string): Input["steps"] | undefined {
  if (name.startsWith("/")) return isPointer(name) ? tokensOf(name) : undefined;
  const steps: (string | null)[] = [];
  for (const piece of name.split(".")) {
    const [, member, brackets = ""] = DOTTED_STEP.exec(piece) ?? [];
    if (member === undefined || member !== member.trim() || brackets.length > MOST_NESTING) return undefined;
    steps.push(member, ...Array.from({ length: brackets.length / 2 }, () => null));
  }
  return steps;
}

function requireConstant(test: Test<Checked>): void {
  if (test.kind === "null") throw new FormulaFault(test, "a domain cannot speak of `null`", "any input may be missing");
  const values = operandsOfTest(test).map((operand) => (operand.kind === "literal" ? operand.value : null));
  const [low, high] = values;
  if (values.includes(null)) throw new FormulaFault(test, "a domain holds only constants");
  if (test.kind !== "range" || low == null || high == null) return;
  const order = compareScalars(low, high);
  if (order > 0 || (order === 0 && !(test.includesLow && test.includesHigh))) {
    throw new FormulaFault(test, "this range is empty", "put the lower end first");
  }
}

function domainOf(text: string, type: Type, dialect: Dialect): Cell<Checked> {
  const cell = parseCell(text, new Vocabulary(), dialect, { type, isName: () => false });
  if (cell instanceof FormulaFault) throw cell;
  if (cell.kind === "any") return cell;
  const nothingNamed = { inputs: new Map(), formulas: new Set<string>(), evidence: [], typeOfFormula: () => NULL };
  const tests = new Checker({ dialect, ...nothingNamed }).tests(cell.tests, type);
  tests.forEach(requireConstant);
  return { ...cell, tests };
}

/** Reads a type and its domain, such as `integer [1..20]`. */
export function readDeclaration(text: string, dialect: Dialect): Pick<Input, "type" | "domain"> | FormulaFault {
  const [lead = "", word = ""] = TYPE_WORD.exec(text) ?? [];
  const names = Object.keys(INPUT_TYPES);
  if (!Object.hasOwn(INPUT_TYPES, word)) {
    const usual = OTHER_NAMES.get(word.toLowerCase());
    const hint = usual ? `write ${quote(usual)}` : didYouMean(word, names);
    const span = { start: lead.length - word.length, end: word ? lead.length : text.length };
    const message = word ? `there is no type ${quote(word)}` : "a declaration starts with a type";
    return new FormulaFault(span, message, hint ?? `the types are ${listed(names.map(quote))}`);
  }
  const type = word as InputType;
  if (text.startsWith("[]", lead.length)) {
    const span = { start: lead.length, end: lead.length + 2 };
    return new FormulaFault(span, "`[]` follows a list's name, not its type", `write "name[]": "${type}"`);
  }
  // Blanking the type keeps the domain's offsets those of the whole declaration.
  const domainText = " ".repeat(lead.length) + text.slice(lead.length);
  return orFault(() => ({ type, domain: domainOf(domainText, INPUT_TYPES[type], dialect) }));
}

/** The pointer to an input, if no list is on the way. */
export function pointerOfSteps(steps: Input["steps"]): string | undefined {
  return steps.every((step) => step !== null) ? pointerTo(steps) : undefined;
}

function firstInput(tree: InputTree): Input {
  if (tree.kind === "input") return tree.input;
  return firstInput(tree.kind === "list" ? tree.item : (tree.members.values().next().value as InputTree));
}

function branchFor(input: Input, from: number): InputTree {
  const step = input.steps[from];
  if (step === undefined) return { kind: "input", input };
  const rest = branchFor(input, from + 1);
  return step === null ? { kind: "list", item: rest } : { kind: "record", members: new Map([[step, rest]]) };
}

/** Adds an input to a tree that is still being built. It gives the input that stands in its way, if one does. */
export function addInput(root: InputRecord, input: Input): Input | undefined {
  let tree: InputTree = root;
  for (const [index, step] of input.steps.entries()) {
    if (step === null && tree.kind === "list") tree = tree.item;
    else if (step === null || tree.kind !== "record") break;
    else if (tree.members.has(step)) tree = tree.members.get(step) as InputTree;
    else {
      (tree.members as Map<string, InputTree>).set(step, branchFor(input, index + 1));
      return undefined;
    }
  }
  return firstInput(tree);
}

export function memberTypes({ members }: InputRecord): ReadonlyMap<string, Type> {
  return new Map(Array.from(members, ([name, tree]) => [name, typeOfTree(tree)]));
}

export function typeOfTree(tree: InputTree): Type {
  switch (tree.kind) {
    case "input":
      return INPUT_TYPES[tree.input.type];
    case "list":
      return listOf(typeOfTree(tree.item));
    case "record":
      return { kind: "record", members: memberTypes(tree) };
  }
}
