import { quote } from "../../diagnostic/text.ts";
import type { InputType } from "../../formula/extension.ts";
import type { Vocabulary } from "../../formula/scanner.ts";
import { type Expression, operandsOfTest } from "../../formula/syntax.ts";
import { type Type, typeOfScalar } from "../../formula/type.ts";
import { pointerTo } from "../../json/pointer.ts";
import type { DraftInput } from "../draft.ts";
import { standingFor, type Written } from "../written.ts";
import { expressionsIn, innerExpressions, namesBoundBy } from "./expressions.ts";
import { type Feel, type ItemType, type Model, type ModelTable, typeNamed } from "./model.ts";
import type { ResolvedModel } from "./resolve.ts";

// Finds a model's inputs. A type comes from the model where it gives one, and else from how the value is used. A wrong
// guess can only make jpack refuse a caller's facts: it never changes an answer.

const BUILT_IN_TYPES: ReadonlyMap<string, InputType> = new Map([
  ["string", "text"],
  ["boolean", "boolean"],
  ["number", "decimal"],
  ["double", "decimal"],
  ["decimal", "decimal"],
  ["integer", "integer"],
  ["long", "integer"],
  ["date", "date"],
  ["datetime", "date-time"],
  ["date and time", "date-time"],
]);
const LACKING_TYPES = /^(?:time|.*duration)$/i;
const TEXT_FUNCTIONS = ["string length", "upper case", "lower case", "starts with", "ends with", "contains", "split"];
const NUMBER_FUNCTIONS = ["abs", "floor", "ceiling", "modulo", "decimal", "round half up"];
const AGGREGATES = ["sum", "mean", "min", "max"];
const LIST_FUNCTIONS = ["count", "flatten", "distinct values", "list contains"];
const DATE_FUNCTIONS: ReadonlyMap<string, InputType> = new Map([
  ["years", "date"],
  ["months", "date"],
  ["days", "date"],
  ["minutes", "date-time"],
]);
const DATE_PARTS = ["year", "month", "day"];
export const DEEPEST_TYPE = 8;
/** Any input may be missing, so a domain does not list `null`. */
const OR_NULL = /^null\s*,|,\s*null$/;
const MOST_FACTS = 4000;

/** One place in the facts. */
class Fact {
  readonly at: Written;
  readonly members = new Map<string, Fact>();
  item: Fact | undefined;
  type: InputType | undefined;
  allowed: Written | undefined;
  /** The model gives its type or its members, so no use changes them. */
  isDeclared = false;
  /** It has a type, or a part, that a pack cannot declare. */
  lack: string | undefined;

  constructor(at: Written) {
    this.at = at;
  }

  /** What a caller sends may then hold more than the pack would keep. */
  get isPartlyKnown(): boolean {
    const parts = this.item ? [this.item] : [...this.members.values()];
    return (
      this.lack !== undefined || (!this.isDeclared && this.members.size > 0) || parts.some((part) => part.isPartlyKnown)
    );
  }

  member(name: string, at: Written): Fact | undefined {
    if (this.item) return this.item.member(name, at);
    if (this.type !== undefined && (this.isDeclared || DATE_PARTS.includes(name))) return undefined;
    if (!this.isDeclared && !this.members.has(name)) this.members.set(name, new Fact(at));
    return this.members.get(name);
  }

  items(): Fact {
    if (this.isDeclared || this.item) return this.item ?? this;
    this.item = new Fact(this.at);
    for (const [name, member] of this.members) this.item.members.set(name, member);
    this.members.clear();
    return this.item;
  }
}

interface Use {
  readonly feel: Feel;
  readonly bound: ReadonlyMap<string, Fact | undefined>;
}

export function builtInType(typeRef: string | undefined, types: Model["types"]): InputType | undefined {
  let name = typeRef;
  for (let depth = 0; depth < DEEPEST_TYPE && types.has(name ?? ""); depth++) name = types.get(name ?? "")?.typeRef;
  return BUILT_IN_TYPES.get(name?.toLowerCase() ?? "");
}

function inputTypeOf({ kind }: Type): InputType | undefined {
  if (kind === "number") return "decimal";
  return kind === "text" || kind === "boolean" || kind === "date" || kind === "date-time" ? kind : undefined;
}

/** The type of the first literal in these cells. */
export function typeOfCells(cells: readonly Written[], names: Vocabulary): InputType | undefined {
  for (const { text } of cells) {
    for (const node of expressionsIn(text, "cell", names)) {
      const type = node.kind === "literal" ? inputTypeOf(typeOfScalar(node.value)) : undefined;
      if (type) return type;
    }
  }
  return undefined;
}

export function inputName(steps: readonly (string | null)[]): string {
  const isDotted = steps.includes(null) || steps.every((step) => !/^\/|^\s|\s$|[.[\]:]/.test(step ?? ""));
  if (!isDotted) return pointerTo(steps as string[]);
  return steps.map((step, index) => (step === null ? "[]" : index === 0 ? step : `.${step}`)).join("");
}

class InputFinder {
  private readonly model: Model;
  private readonly resolved: ResolvedModel;
  private readonly decisions: ReadonlyMap<string, InputType | undefined>;
  private readonly roots = new Map<string, Fact>();
  /** Each use of a fact as a whole value, which is more than asking whether it is null. */
  private readonly wholeUses: { readonly feel: Feel; readonly fact: Fact; readonly text: string }[] = [];
  private readonly lacks = new Map<Written, string>();
  private readonly columnDomains = new Map<Fact, (Written | undefined)[]>();
  private declaredFacts = 0;

  constructor(model: Model, resolved: ResolvedModel) {
    this.model = model;
    this.resolved = resolved;
    this.decisions = new Map([
      ...resolved.formulas.map(({ name, formula }) => [name.text, this.typeOf(formula)] as const),
      ...resolved.tables.map(({ name, rows }) => [name.text, this.typeOf(rows[0]?.values[0])] as const),
    ]);
  }

  find(): { inputs: DraftInput[]; lacks: ReadonlyMap<Written, string> } {
    const { tables, formulas } = this.resolved;
    for (const table of tables) this.declareColumns(table);
    // A type that one use shows may tell another use what it is compared with.
    for (let pass = 0; pass < 2; pass++) {
      for (const table of tables) this.visitTable(table);
      for (const { formula } of formulas) this.visitText(formula, "formula", this.typeOf(formula));
    }
    for (const { feel, fact, text } of this.wholeUses) {
      if (!fact.isPartlyKnown) continue;
      this.lacks.set(feel, fact.lack ?? `${quote(text)} is used whole, but the model does not give all its members`);
    }
    for (const [fact, domains] of this.columnDomains) {
      if (domains.every((domain) => domain?.text === domains[0]?.text)) fact.allowed ??= domains[0];
    }
    return { inputs: [...this.roots].flatMap(([name, fact]) => this.inputsOf(fact, [name])), lacks: this.lacks };
  }

  private typeOf(feel: Feel | undefined): InputType | undefined {
    return builtInType(feel?.typeRef, this.model.types);
  }

  /** Modellers give a new column the type `string`, and authors often leave it so above cells of numbers. */
  private columnType(expression: Feel, cells: readonly Feel[]): InputType | undefined {
    const declared = this.typeOf(expression);
    const isDoubtful = declared === undefined || expression.typeRef === "string";
    return (isDoubtful ? typeOfCells(cells, this.resolved.vocabulary) : undefined) ?? declared;
  }

  private inputsOf(fact: Fact, steps: readonly (string | null)[]): DraftInput[] {
    if (fact.item) return this.inputsOf(fact.item, [...steps, null]);
    if (fact.members.size > 0)
      return [...fact.members].flatMap(([name, part]) => this.inputsOf(part, [...steps, name]));
    if (fact.lack !== undefined) return [];
    const { at, type = "text", allowed } = fact;
    const declaration =
      allowed && fact.type
        ? standingFor(allowed, `${type} ${allowed.text.replace(OR_NULL, "")}`)
        : standingFor(at, type);
    return [{ name: standingFor(at, inputName(steps)), type: declaration }];
  }

  private declare(fact: Fact, { typeRef, allowed, isCollection, components }: ItemType, depth: number): void {
    if (depth > DEEPEST_TYPE || ++this.declaredFacts > MOST_FACTS) {
      fact.lack = "its type is nested too deeply";
      fact.isDeclared = true;
      return;
    }
    const target = isCollection ? fact.items() : fact;
    const defined = this.model.types.get(typeRef ?? "");
    for (const [name, component] of components) {
      const member = target.member(name, fact.at);
      if (member) this.declare(member, component, depth + 1);
    }
    if (defined) this.declare(target, defined, depth + 1);
    else if (LACKING_TYPES.test(typeRef ?? ""))
      target.lack = `an input of the type ${quote(typeRef ?? "")} is not supported`;
    else target.type = builtInType(typeRef, this.model.types);
    target.allowed = allowed ?? target.allowed;
    target.isDeclared ||= components.size > 0 || target.type !== undefined || target.lack !== undefined;
    if (isCollection) fact.isDeclared = true;
  }

  private declareAs(fact: Fact, typeRef: string | undefined): void {
    this.declare(fact, typeNamed(typeRef), 0);
  }

  private root(name: string, at: Written): Fact {
    const known = this.roots.get(name);
    if (known) return known;
    const inputData = this.model.inputs.get(name);
    const fact = new Fact(inputData ?? at);
    this.declareAs(fact, inputData?.typeRef ?? this.resolved.clocks.get(name));
    this.roots.set(name, fact);
    return fact;
  }

  private factOf(node: Expression, use: Use): Fact | undefined {
    if (node.kind === "path") {
      const owner = this.factOf(node.of, use);
      if (owner?.lack !== undefined) this.lacks.set(use.feel, owner.lack);
      return owner?.member(node.name, use.feel);
    }
    if (node.kind === "brackets") return this.factOf(node.list, use)?.items();
    if (node.kind !== "name" || node.name === "?") return undefined;
    if (use.bound.has(node.name)) return use.bound.get(node.name);
    if (use.bound.has("item")) {
      const item = use.bound.get("item");
      if (item?.members.has(node.name)) return item.members.get(node.name);
      if (item && !item.isDeclared) {
        this.lacks.set(
          use.feel,
          `${quote(node.name)} could be a member of the list's items, whose type the model does not give`,
        );
      }
      if (!this.model.inputs.has(node.name)) return undefined;
    }
    return this.decisions.has(node.name) ? undefined : this.root(node.name, use.feel);
  }

  /** A column that is just a variable gives that variable its type and its allowed values. */
  private declareColumns({ columns, rows }: ModelTable): void {
    for (const [index, { expression, allowed }] of columns.entries()) {
      const [node] = expression.lack ? [] : expressionsIn(expression.text, "formula", this.resolved.vocabulary);
      const fact = node && this.factOf(node, { feel: expression, bound: new Map() });
      if (!fact || rows.every(({ tests }) => /^-?$/.test(tests[index]?.text ?? ""))) continue;
      const cells = rows.map(({ tests }) => tests[index] as Feel);
      const isOpen = !fact.isDeclared && fact.members.size === 0 && !fact.item;
      if (isOpen && this.columnType(expression, cells) === this.typeOf(expression))
        this.declareAs(fact, expression.typeRef);
      if (allowed) this.columnDomains.set(fact, [...(this.columnDomains.get(fact) ?? []), allowed]);
    }
  }

  private visitTable({ columns, outputs, rows }: ModelTable): void {
    for (const [index, { expression }] of columns.entries()) {
      const cells = rows.map(({ tests }) => tests[index] as Feel).filter(({ text }) => !/^-?$/.test(text));
      const type = this.columnType(expression, cells);
      const asksOnlyNull = cells.every(({ text }) => /^(?:null|not\(\s*null\s*\))$/.test(text));
      this.visitText(expression, "formula", type, !asksOnlyNull);
      for (const cell of cells) this.visitText(cell, "cell", type);
    }
    const fallbacks = outputs.flatMap(({ fallback }) => fallback ?? []);
    for (const value of [...rows.flatMap(({ values }) => values), ...fallbacks]) {
      this.visitText(value, "formula", this.typeOf(value));
    }
  }

  private visitText(feel: Feel, role: "formula" | "cell", wanted: InputType | undefined, isWhole = true): void {
    if (feel.lack !== undefined) return;
    for (const node of expressionsIn(feel.text, role, this.resolved.vocabulary)) {
      this.visit(node, { feel, bound: new Map() }, wanted, isWhole);
    }
  }

  /** The type that an expression shows by itself. */
  private evidentType(node: Expression, use: Use): InputType | undefined {
    if (node.kind === "literal") return inputTypeOf(typeOfScalar(node.value));
    if (node.kind === "name" && this.decisions.has(node.name)) return this.decisions.get(node.name);
    if (node.kind === "name" || node.kind === "path") return this.factOf(node, use)?.type;
    if (node.kind === "list") return node.items[0] && this.evidentType(node.items[0], use);
    if (node.kind === "call") return [...NUMBER_FUNCTIONS, "sum", "count"].includes(node.name) ? "decimal" : undefined;
    if (node.kind !== "arithmetic") return undefined;
    if (node.operator !== "+" && node.operator !== "-") return "decimal";
    return this.evidentType(node.right, use) ?? this.evidentType(node.left, use);
  }

  private visit(node: Expression, use: Use, wanted: InputType | undefined, isWhole = true): void {
    const inner = innerExpressions(node);
    const visitAll = (type: InputType | undefined, whole = true): void => {
      for (const [position, part] of inner.entries()) this.visit(part, this.inside(node, position, use), type, whole);
    };
    switch (node.kind) {
      case "name":
      case "path":
      case "brackets": {
        const fact = this.factOf(node, use);
        const isDatePart = node.kind === "path" && fact === undefined && DATE_PARTS.includes(node.name);
        visitAll(undefined, fact === undefined && !isDatePart);
        if (fact && !fact.isDeclared) fact.type ??= wanted === "integer" ? "decimal" : wanted;
        const text = use.feel.text.slice(node.start, node.end);
        if (fact && (isWhole || fact.lack)) this.wholeUses.push({ feel: use.feel, fact, text });
        return;
      }
      case "compare":
      case "in":
      case "arithmetic": {
        const operands =
          node.kind === "in" ? [...node.tests.flatMap(operandsOfTest), node.operand] : inner.toReversed();
        const shown = operands.map((operand) => this.evidentType(operand, use)).find(Boolean);
        const isEquality = node.kind === "in" || node.operator === "=" || node.operator === "!=";
        const asksNull = isEquality && inner.some((part) => part.kind === "literal" && part.value === null);
        const isSum = node.kind === "arithmetic" && (node.operator === "+" || node.operator === "-");
        const isProduct = node.kind === "arithmetic" && !isSum;
        const likely = isEquality ? undefined : ((isSum ? wanted : undefined) ?? "decimal");
        visitAll(isProduct ? "decimal" : (shown ?? likely), !asksNull);
        return;
      }
      case "if":
        this.visit(node.test, use, "boolean");
        this.visit(node.whenTrue, use, wanted ?? this.evidentType(node.whenFalse, use), isWhole);
        this.visit(node.whenFalse, use, wanted ?? this.evidentType(node.whenTrue, use), isWhole);
        return;
      case "some":
      case "every":
      case "for":
        this.visit(node.list, use, undefined, this.factOf(node.list, use) === undefined);
        this.visit(node.body, this.inside(node, 1, use), node.kind === "for" ? wanted : "boolean");
        return;
      case "call":
        this.visitCall(node.name, node.operands, use);
        return;
      case "and":
      case "or":
      case "not":
        visitAll("boolean");
        return;
      default:
        visitAll(node.kind === "negate" ? "decimal" : undefined);
    }
  }

  private visitCall(name: string, operands: readonly Expression[], use: Use): void {
    const [first, second] = operands;
    const takesList = LIST_FUNCTIONS.includes(name) || (AGGREGATES.includes(name) && second === undefined);
    const isNumeric = NUMBER_FUNCTIONS.includes(name) || AGGREGATES.includes(name);
    const sought = name === "list contains" && second ? this.evidentType(second, use) : undefined;
    const type = TEXT_FUNCTIONS.includes(name) ? "text" : isNumeric ? "decimal" : (sought ?? DATE_FUNCTIONS.get(name));
    // In `sum(order.items.price)`, the list is taken to be the last step but one.
    const isProjection = first?.kind === "path" && AGGREGATES.includes(name);
    const list = takesList && first ? this.factOf(isProjection ? first.of : first, use)?.items() : undefined;
    if (list && !list.isDeclared && !isProjection) list.type ??= type;
    for (const operand of operands) this.visit(operand, use, type, name !== "count" || list === undefined);
  }

  private inside(node: Expression, position: number, use: Use): Use {
    const names = namesBoundBy(node, position);
    if (names.length === 0) return use;
    const item = "list" in node ? this.factOf(node.list, use)?.items() : undefined;
    return { feel: use.feel, bound: new Map([...use.bound, ...names.map((name) => [name, item] as const)]) };
  }
}

/** The inputs that a model reads, and the pieces of FEEL that no declaration would make safe to evaluate. */
export function findInputs(model: Model, resolved: ResolvedModel): ReturnType<InputFinder["find"]> {
  return new InputFinder(model, resolved).find();
}
