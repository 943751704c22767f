import { quote } from "../diagnostic/text.ts";
import { pointerTo } from "../json/pointer.ts";
import { describeType, isObject, type Json, typeOf } from "../json/value.ts";
import { parseCell } from "./cell.ts";
import { Checker, type Environment } from "./check.ts";
import type { ExtensionFault, Formula, Input } from "./extension.ts";
import { MOST_DEPTH } from "./limits.ts";
import { type Dialect, parseExpression } from "./parser.ts";
import { Vocabulary } from "./scanner.ts";
import { type Cell, type Checked, FormulaFault, operandsOfCell, type Span } from "./syntax.ts";
import { checkTable } from "./table-check.ts";
import type { Type } from "./type.ts";

/** A formula or a condition as it stands in the pack. */
export interface Definition extends Pick<Formula, "name" | "isCondition" | "definition"> {
  readonly pointer: string;
}

/** Thrown to check a formula from an empty stack, when the chain of formulas that leads to it has grown long. */
class Deferred {
  readonly definition: Definition;
  /** The formulas that wait for it, the outermost first. */
  readonly waiting: readonly string[];

  constructor(definition: Definition, waiting: readonly string[]) {
    this.definition = definition;
    this.waiting = waiting;
  }
}

/** Thrown out of a formula that uses a faulty one, of which enough has been said. */
class UsesFaulty {}

/** What checking one formula from another takes of the stack, in the units of `MOST_DEPTH`. */
const FORMULA_DEPTH = 10;

/** No more are shown, and each may take a search of all names for its hint. */
const MOST_FAULTS = 100;

function* namesIn(type: Type): Generator<string> {
  if (type.kind === "list") yield* namesIn(type.item);
  if (type.kind !== "record") return;
  for (const [name, member] of type.members) {
    yield name;
    yield* namesIn(member);
  }
}

/**
 * Checks a pack's formulas, each when it is first used. That finds their order and their cycles, which cannot be
 * read off the text: inside a filter, a name may be a member of the item.
 */
export class FormulaReader implements Environment {
  readonly dialect: Dialect;
  readonly inputs: ReadonlyMap<string, Type>;
  readonly formulas: ReadonlySet<string>;
  readonly evidence: readonly string[];
  readonly vocabulary: Vocabulary;
  /** Each after those that it uses. */
  readonly checked: Formula[] = [];
  readonly faults: ExtensionFault[] = [];
  private readonly definitions: ReadonlyMap<string, Definition>;
  /** Undefined for a faulty one. */
  private readonly types = new Map<string, Type | undefined>();
  private readonly bodies = new Map<string, Checked>();
  private readonly declared: readonly Input[];
  /** The formulas whose check has begun and not ended, the outermost first. */
  private open: string[] = [];
  private depth = 0;

  constructor(
    definitions: readonly Definition[],
    given: Pick<Environment, "dialect" | "inputs" | "evidence">,
    declared: readonly Input[],
  ) {
    this.declared = declared;
    this.dialect = given.dialect;
    this.inputs = given.inputs;
    this.evidence = given.evidence;
    this.definitions = new Map(definitions.map((definition) => [definition.name, definition]));
    this.formulas = new Set(definitions.filter(({ isCondition }) => !isCondition).map(({ name }) => name));
    this.vocabulary = new Vocabulary([...namesIn({ kind: "record", members: given.inputs }), ...this.formulas]);
  }

  checkAll(): void {
    const agenda = Array.from(this.definitions.values(), (definition) => new Deferred(definition, [])).reverse();
    for (let next = agenda.at(-1); next; next = agenda.at(-1)) {
      this.open = [...next.waiting];
      this.depth = 0;
      try {
        this.check(next.definition);
        agenda.pop();
      } catch (error) {
        if (!(error instanceof Deferred)) throw error;
        agenda.push(error);
      }
    }
  }

  typeOfFormula(name: string, use: Span, depth: number): Type {
    const definition = this.definitions.get(name) as Definition;
    if (!this.types.has(name)) {
      const start = this.open.indexOf(name);
      if (start >= 0) {
        const cycle = [...this.open.slice(start, start + 12), name].map(quote).join(" → ");
        throw new FormulaFault(use, `${quote(name)} depends on itself`, `break the cycle ${cycle}`);
      }
      const outer = this.depth;
      this.depth += depth + FORMULA_DEPTH;
      if (this.depth > MOST_DEPTH) throw new Deferred(definition, this.open);
      this.check(definition);
      this.depth = outer;
    }
    const type = this.types.get(name);
    if (type === undefined) throw new UsesFaulty();
    return type;
  }

  /** Undefined if it is faulty, which has then been reported at `pointer`. */
  expression(text: string, pointer: string): Checked | undefined {
    return this.reporting(pointer, () => {
      const parsed = parseExpression(text, this.vocabulary, this.dialect);
      if (parsed instanceof FormulaFault) throw parsed;
      return new Checker(this).expression(parsed);
    });
  }

  /** As `expression`, for a cell that tests a value of this type. `listed` are the texts of that value's domain. */
  cell(text: string, pointer: string, type: Type, listed?: readonly string[]): Cell<Checked> | undefined {
    const isName = (word: string): boolean => this.inputs.has(word) || this.formulas.has(word);
    return this.reporting(pointer, () => {
      const cell = parseCell(text, this.vocabulary, this.dialect, { type, isName, listed });
      if (cell instanceof FormulaFault) throw cell;
      return cell.kind === "any" ? cell : { ...cell, tests: new Checker(this).tests(cell.tests, type) };
    });
  }

  /** Undefined until that formula has been checked. */
  readonly bodyOf = (name: string): Checked | undefined => this.bodies.get(name);

  isWrittenAsList(name: string): boolean {
    const definition = this.definitions.get(name)?.definition;
    return typeof definition === "string" && definition.trimStart().startsWith("[");
  }

  /** The texts that a value's domain lists, or that its table gives. */
  listedTexts(node: Checked): string[] {
    const domain = node.kind === "input" && this.declared.find(({ pointer }) => pointer === node.pointer)?.domain;
    const body = node.kind === "formula" ? this.bodyOf(node.name) : undefined;
    const given = body?.kind === "table" ? body.table.rows.map(({ values }) => values[0]?.expression) : [];
    return (domain ? operandsOfCell(domain) : given).flatMap((each) =>
      each?.kind === "literal" && typeof each.value === "string" ? each.value : [],
    );
  }

  fault(pointer: string, message: string, hint?: string, part?: ExtensionFault["part"]): undefined {
    this.faults.push({ code: "FORMULA", pointer, part, message, hint });
    return undefined;
  }

  private reporting<T>(pointer: string, read: () => T): T | undefined {
    if (this.faults.length > MOST_FAULTS) return undefined;
    try {
      return read();
    } catch (error) {
      if (error instanceof FormulaFault) return this.fault(pointer, error.message, error.hint, error.span);
      if (error instanceof UsesFaulty) return undefined;
      throw error;
    }
  }

  private check({ name, isCondition, definition, pointer }: Definition): void {
    if (this.types.has(name)) return;
    this.open.push(name);
    const body = this.readBody(name, definition, pointer);
    this.open.pop();
    this.types.set(name, body?.type);
    if (body === undefined) return;
    this.bodies.set(name, body);
    this.checked.push({ name, isCondition, definition, body });
  }

  private readBody(name: string, definition: Json, pointer: string): Checked | undefined {
    if (typeof definition === "string") return this.expression(definition, pointer);
    if (isObject(definition)) return checkTable(name, definition, pointer, this);
    const message = `a formula must be a string or a table, not ${describeType(typeOf(definition))}`;
    return this.fault(pointer, message, 'even a constant stands in quotes: "12"');
  }
}

/** The pointer to a part of the extension. */
export function pointerIn(...tokens: readonly (string | number)[]): string {
  return pointerTo(["extensions", "jpack.facts", ...tokens]);
}
