import { abbreviate, quote } from "../../diagnostic/text.ts";
import { parseCell } from "../../formula/cell.ts";
import { Checker, type Environment } from "../../formula/check.ts";
import { Compiler, Frame } from "../../formula/compile.ts";
import { Decimal } from "../../formula/decimal.ts";
import type { FactsExtension, Input, InputTree } from "../../formula/extension.ts";
import { LimitReached } from "../../formula/limits.ts";
import { Vocabulary } from "../../formula/scanner.ts";
import { type Cell, type Checked, FormulaFault, operandsOfCell, orFault, partsOf } from "../../formula/syntax.ts";
import { givesList, isSingleHit, type OutputCell, type Table } from "../../formula/table.ts";
import { spellScalar } from "../../formula/table-words.ts";
import { itemOf, NULL, type Type, typeInWords, typeOfScalar } from "../../formula/type.ts";
import { compareScalars, type Scalar } from "../../formula/value.ts";
import { tokensOf } from "../../json/pointer.ts";
import { builtInType, DEEPEST_TYPE } from "./inputs.ts";
import type { ItemType, Model } from "./model.ts";

// A value that breaks its declared type or allowed values becomes null in one engine, an error in another, and passes
// in a third. So jpack evaluates a model only if it can see that no value does. It traces each value back to its
// origins: those of `if a then "x" else tier` are the literal "x" and the input `tier`, whose domain is known.

type Origin =
  | { readonly kind: "literal"; readonly value: Scalar }
  | { readonly kind: "input"; readonly input: Input }
  | { readonly kind: "list"; readonly items: Origins }
  | { readonly kind: "record"; readonly members: ReadonlyMap<string, Origins> }
  | { readonly kind: "computed"; readonly type: Type };

/** Null has none, since it fits every type. */
type Origins = readonly Origin[];

const NO_NAMES: Environment = {
  dialect: "dmn",
  inputs: new Map(),
  formulas: new Set(),
  evidence: [],
  typeOfFormula: () => NULL,
};
const OTHER_TYPES: readonly (readonly [name: RegExp, kind: string])[] = [
  [/duration$/i, "duration"],
  [/^(?:time|function|range)$/, "nothing"],
  [/^list$/, "list"],
  [/^context$/, "record"],
];
const TWO = Decimal.integer(2);

function ofInputs(tree: InputTree | undefined): Origins {
  if (tree === undefined) return [];
  if (tree.kind === "input") return [tree];
  if (tree.kind === "list") return [{ kind: "list", items: ofInputs(tree.item) }];
  return [{ kind: "record", members: new Map(Array.from(tree.members, ([name, part]) => [name, ofInputs(part)])) }];
}

function ofType(type: Type): Origins {
  if (type.kind === "null") return [];
  if (type.kind === "list") return [{ kind: "list", items: ofType(type.item) }];
  if (type.kind !== "record") return [{ kind: "computed", type }];
  return [{ kind: "record", members: new Map(Array.from(type.members, ([name, part]) => [name, ofType(part)])) }];
}

function joined(lists: readonly Origins[]): Origins {
  return [...new Set(lists.flat())];
}

function itemsOf(origins: Origins): Origins {
  return joined(origins.map((origin) => (origin.kind === "list" ? origin.items : [origin])));
}

function memberOf(origins: Origins, name: string, type: Type): Origins {
  return joined(
    origins.map((origin): Origins => {
      if (origin.kind === "list") return [{ kind: "list", items: memberOf(origin.items, name, itemOf(type)) }];
      return origin.kind === "record" ? (origin.members.get(name) ?? []) : ofType(type);
    }),
  );
}

function typeOf(origin: Origin): Type {
  switch (origin.kind) {
    case "literal":
      return typeOfScalar(origin.value);
    case "input": {
      const { type } = origin.input;
      return type === "integer" || type === "decimal" ? { kind: "number", isInteger: false } : { kind: type };
    }
    case "list":
      return { kind: "list", item: origin.items[0] ? typeOf(origin.items[0]) : NULL };
    case "record":
      return { kind: "record", members: new Map() };
    case "computed":
      return origin.type;
  }
}

/** Only `true` counts: an unknown result does not pass. */
function testOf(cell: Cell<Checked>): (value: Scalar) => boolean {
  if (cell.kind === "any") return () => true;
  const passes = new Compiler("dmn").tests(cell.tests);
  return (value) => {
    try {
      return passes(value, new Frame()) === !cell.negated;
    } catch (error) {
      if (error instanceof LimitReached) return false;
      throw error;
    }
  };
}

/** A value from each stretch that these cells' constants cut a type into, if that can be listed. */
function samplesOf({ kind }: Type, cells: readonly Cell<Checked>[]): Scalar[] | undefined {
  if (kind === "boolean") return [true, false];
  const operands = cells.flatMap(operandsOfCell);
  const constants = operands.flatMap((each) => (each.kind === "literal" && each.value !== null ? [each.value] : []));
  if (constants.length < operands.length) return undefined;
  if (kind === "text") return ["", ...constants.flatMap((text) => [text, `${text}\0`])];
  if (kind !== "number") return undefined;
  const numbers = [Decimal.ZERO, ...(constants as Decimal[])].sort(compareScalars);
  return numbers.flatMap((number, index) => [
    number,
    number.minus(Decimal.ONE),
    number.plus(Decimal.ONE),
    number.plus(numbers[index + 1] ?? number).dividedBy(TWO) as Decimal,
  ]);
}

/** Holds the expressions of one checked model to what the model declares of them. */
export class DeclaredTypes {
  private readonly types: Model["types"];
  private readonly inputs: Origins;
  private readonly formulas = new Map<string, Origins>();
  private readonly origins = new Map<Checked, Origins>();
  private readonly cells = new Map<string, Cell<Checked> | FormulaFault>();

  constructor({ tree, formulas }: FactsExtension, types: Model["types"]) {
    this.types = types;
    this.inputs = ofInputs(tree);
    for (const { name, body } of formulas) this.formulas.set(name, this.trace(body, new Map()));
  }

  /** How the value of `node` may break `declared`, as a clause. Undefined if it cannot. */
  breach(node: Checked, declared: ItemType): string | undefined {
    const origins = this.origins.get(node) ?? ofType(node.type);
    const found = this.breachOfAny(origins, declared, 0);
    // A table that collects is often declared with the type of one row's result.
    const isCollected = node.kind === "table" && givesList(node.table.hitPolicy);
    return isCollected && !this.breachOfAny(itemsOf(origins), declared, 0) ? undefined : found;
  }

  private trace(node: Checked, variables: ReadonlyMap<string, Origins>): Origins {
    const origins = this.origins.get(node) ?? this.traceAnew(node, variables);
    this.origins.set(node, origins);
    return origins;
  }

  private traceAnew(node: Checked, variables: ReadonlyMap<string, Origins>): Origins {
    const trace = (part: Checked): Origins => this.trace(part, variables);
    if ("body" in node || node.kind === "filter") {
      const list = trace(node.list);
      const [name, body] = node.kind === "filter" ? ["item", node.test] : [node.variable, node.body];
      const results = this.trace(body, new Map(variables).set(name, itemsOf(list)));
      if (node.kind === "filter") return list;
      return node.kind === "for" && !node.flattens ? [{ kind: "list", items: results }] : ofType(node.type);
    }
    const parts = partsOf(node).map(trace);
    switch (node.kind) {
      case "literal":
        return node.value === null ? [] : [{ kind: "literal", value: node.value }];
      case "input":
        return tokensOf(node.pointer).reduce((owner, name) => memberOf(owner, name, node.type), this.inputs);
      case "formula":
        return this.formulas.get(node.name) ?? ofType(node.type);
      case "variable":
        return variables.get(node.name) ?? ofType(node.type);
      case "list":
        return [{ kind: "list", items: joined(parts) }];
      case "record":
        return [{ kind: "record", members: new Map(node.members.map(({ name, value }) => [name, trace(value)])) }];
      case "path":
        return memberOf(trace(node.of), node.name, node.type);
      case "index":
        return itemsOf(trace(node.list));
      case "if":
        return joined([trace(node.whenTrue), trace(node.whenFalse)]);
      case "table":
        return this.ofTable(node.table, trace) ?? ofType(node.type);
      default:
        return ofType(node.type);
    }
  }

  /** Undefined for a sum or a count, which is none of the rows' values. */
  private ofTable(
    { hitPolicy, outputs, rows, fallback }: Table,
    trace: (node: Checked) => Origins,
  ): Origins | undefined {
    const results = [...rows.map(({ values }) => values), ...(fallback ? [fallback] : [])];
    const columns = outputs.map((_, at) => joined(results.map((cells) => trace((cells[at] as OutputCell).expression))));
    const members = new Map(outputs.map((name, at) => [name, columns[at] as Origins]));
    const row: Origins = outputs.length === 1 ? (columns[0] as Origins) : [{ kind: "record", members }];
    if (givesList(hitPolicy)) return [{ kind: "list", items: row }];
    return isSingleHit(hitPolicy) || hitPolicy === "collect min" || hitPolicy === "collect max" ? row : undefined;
  }

  private breachOfAny(origins: Origins, declared: ItemType, depth: number): string | undefined {
    if (depth > DEEPEST_TYPE * 2 && origins.length > 0) return "its declared type is nested too deeply";
    for (const origin of origins) {
      const found = this.breachOf(origin, declared, depth + 1);
      if (found) return found;
    }
    return undefined;
  }

  private breachOf(origin: Origin, declared: ItemType, depth: number): string | undefined {
    const { typeRef, allowed, isCollection, components } = declared;
    const given = typeOf(origin);
    const mistyped = (wanted: string): string => `converting ${typeInWords(given)} to ${wanted} is not supported`;
    if (isCollection) {
      if (origin.kind !== "list") return mistyped("a declared list");
      return this.breachOfAny(origin.items, { ...declared, isCollection: false }, depth);
    }
    for (const [name, component] of components) {
      const member = origin.kind === "record" ? origin.members.get(name) : undefined;
      if (member === undefined) return mistyped(`a declared record with the member ${quote(name)}`);
      const found = this.breachOfAny(member, component, depth);
      if (found) return found;
    }
    const defined = this.types.get(typeRef ?? "");
    const builtIn = defined ? undefined : builtInType(typeRef, this.types);
    const kind = builtIn === "integer" || builtIn === "decimal" ? "number" : builtIn;
    const wanted = defined ? undefined : (kind ?? OTHER_TYPES.find(([name]) => name.test(typeRef ?? ""))?.[1]);
    if (wanted !== undefined && wanted !== given.kind) return mistyped(`its declared type ${quote(typeRef ?? "")}`);
    const inherited = defined && this.breachOfAny([origin], defined, depth);
    return inherited ?? (allowed && this.outside(origin, allowed.text));
  }

  private outside(origin: Origin, text: string): string | undefined {
    if (origin.kind === "list") return origin.items.map((item) => this.outside(item, text)).find(Boolean);
    const values = `its allowed values, ${quote(abbreviate(text))}`;
    const type = typeOf(origin);
    const cell = this.cellFor(text, type);
    if (cell instanceof FormulaFault) return `${values}, cannot be applied: ${cell.message}`;
    if (cell.kind === "any") return undefined;
    const isAllowed = testOf(cell);
    if (origin.kind === "literal") {
      return isAllowed(origin.value) ? undefined : `${quote(spellScalar(origin.value))} is not among ${values}`;
    }
    const input = origin.kind === "input" ? origin.input : undefined;
    if (input?.declaration === `${input?.type} ${text}`) return undefined;
    const domain: Cell<Checked> = input?.domain ?? { kind: "any" };
    if (samplesOf(type, [domain, cell])?.filter(testOf(domain)).every(isAllowed)) return undefined;
    return `holding ${input ? quote(input.name) : "a computed value"} to ${values}, is not supported`;
  }

  private cellFor(text: string, subject: Type): Cell<Checked> | FormulaFault {
    const key = `${subject.kind} ${text}`;
    const read = (): Cell<Checked> | FormulaFault => {
      const cell = parseCell(text, new Vocabulary(), "dmn");
      if (cell instanceof FormulaFault || cell.kind === "any") return cell;
      return orFault(() => ({ ...cell, tests: new Checker(NO_NAMES).tests(cell.tests, subject) }));
    };
    const cell = this.cells.get(key) ?? read();
    this.cells.set(key, cell);
    return cell;
  }
}
