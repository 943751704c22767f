import { count, quote } from "../../diagnostic/text.ts";
import { MOST_NESTING } from "../../formula/limits.ts";
import { Vocabulary } from "../../formula/scanner.ts";
import type { Expression } from "../../formula/syntax.ts";
import { givesList } from "../../formula/table.ts";
import { spellName } from "../../formula/table-words.ts";
import { UniqueNames } from "../ids.ts";
import { standingFor, type Written } from "../written.ts";
import { expressionsIn, innerExpressions, namesBoundBy } from "./expressions.ts";
import {
  type Feel,
  type ItemType,
  type KnowledgeModel,
  type Logic,
  type Model,
  type ModelDecision,
  type ModelTable,
  typeNamed,
} from "./model.ts";

// In a model, what a name means depends on the decision that uses it. In a pack there is one set of names. So each
// piece of FEEL is rewritten: `PMT(loan, 12)` to the body of PMT, Camunda's `desiredDish` to the decision `Dish`
// that has that output, and `today()` to an input.

/** A model in which every name is an input or one of these formulas and tables. */
export interface ResolvedModel {
  readonly formulas: readonly { readonly name: Written; readonly formula: Feel }[];
  readonly tables: readonly ModelTable[];
  /** The types that the model declares for its decisions, by their names here. */
  readonly typeRefs: ReadonlyMap<Written, string | undefined>;
  /** The decisions that no other requires. */
  readonly finals: readonly Written[];
  /** The inputs that stand for the clock, with their types. */
  readonly clocks: ReadonlyMap<string, string>;
  readonly vocabulary: Vocabulary;
  /** What knowledge models declare of each call's arguments and result, by the marks of those values. */
  readonly declarations: ReadonlyMap<string, Declaration>;
}

export interface Declaration {
  readonly declared: ItemType;
  readonly at: Written;
  readonly place: string;
}

/**
 * Inlining loses sight of arguments and results. For checking them, `marked` writes `f(x)` as
 * the member `#2` of `{"#1": x, "#2": body}`, which has the same value.
 */
export type Calls = "plain" | "marked";

/** What a name stands for, or why it cannot be used. */
type Meaning = { readonly text: string } | { readonly lack: string };
type Scope = ReadonlyMap<string, Meaning>;

interface Surroundings {
  readonly scope: Scope;
  /** Loop variables and the like, which hide the scope's names. */
  readonly bound: readonly string[];
  /** In a filter, the items' members hide other names too. */
  readonly isInFilter: boolean;
  /** The knowledge models that are being inlined. */
  readonly calls: readonly string[];
}

const CLOCKS: ReadonlyMap<string, string> = new Map([
  ["today", "date"],
  ["now", "dateTime"],
]);
const LONGEST_INLINED = 100_000;
const MOST_CALLS = 10_000;

class Lack extends Error {}

function componentNames({ components }: ItemType): string[] {
  return [...components].flatMap(([name, type]) => [name, ...componentNames(type)]);
}

function outputNames(logic: Logic): string[] {
  return logic.kind === "table" ? logic.table.outputs.map(({ name }) => name.text) : [];
}

function namesOf({ types, inputs, decisions, knowledge }: Model): string[] {
  return [
    ...[...types.values()].flatMap(componentNames),
    ...inputs.keys(),
    ...decisions.flatMap(({ name, logic }) => [name.text, ...outputNames(logic)]),
    ...[...knowledge].flatMap(([name, { parameters, logic }]) => [
      name,
      ...parameters.map((each) => each.name),
      ...outputNames(logic),
    ]),
  ];
}

class Resolver {
  /** The decisions whose name some expression uses for a variable. */
  readonly shadowed = new Set<ModelDecision>();
  private readonly model: Model;
  private readonly vocabulary: Vocabulary;
  private readonly freshNames: UniqueNames;
  private readonly names = new Map<ModelDecision, Written>();
  private readonly byId: ReadonlyMap<string, ModelDecision>;
  private readonly byName: ReadonlyMap<string, ModelDecision>;
  private readonly formulas: { name: Written; formula: Feel }[] = [];
  private readonly tables: ModelTable[] = [];
  private readonly clocks = new Map<string, string>();
  private readonly declarations = new Map<string, Declaration>();
  private readonly calls: Calls;
  private inlined = 0;

  constructor(model: Model, shadowed: ReadonlySet<ModelDecision>, calls: Calls) {
    this.model = model;
    this.calls = calls;
    this.vocabulary = new Vocabulary(namesOf(model));
    this.freshNames = new UniqueNames(" ");
    this.byId = new Map(model.decisions.map((decision) => [decision.id, decision]));
    this.byName = new Map(model.decisions.map((decision) => [decision.name.text, decision]));
    for (const decision of model.decisions) {
      const wanted = shadowed.has(decision) ? `${decision.name.text} decision` : decision.name.text;
      this.names.set(decision, standingFor(decision.name, this.freshNames.take(wanted)));
    }
  }

  resolve(): ResolvedModel {
    const { decisions } = this.model;
    for (const decision of decisions) {
      const around = { scope: this.scopeOf(decision), bound: [], isInFilter: false, calls: [] };
      this.add(this.nameOf(decision), decision.logic, around);
    }
    const required = new Set(decisions.flatMap(({ requires }) => requires));
    const last = decisions.filter(({ id }) => !required.has(id));
    const finals = (last.length > 0 ? last : decisions).map((decision) => this.nameOf(decision));
    const { formulas, tables, clocks, vocabulary, declarations } = this;
    const typeRefs = new Map(decisions.map((decision) => [this.nameOf(decision), decision.typeRef]));
    return { formulas, tables, typeRefs, finals, clocks, vocabulary, declarations };
  }

  private nameOf(decision: ModelDecision): Written {
    return this.names.get(decision) as Written;
  }

  /** Camunda knows a required decision by its id, and each output of its table as a variable. */
  private scopeOf({ requires }: ModelDecision): Scope {
    const scope = new Map<string, Meaning>();
    const direct = requires.flatMap((id) => this.byId.get(id) ?? []);
    const reached = new Set(direct);
    for (const decision of reached) {
      for (const further of decision.requires.flatMap((id) => this.byId.get(id) ?? [])) reached.add(further);
      const text = spellName(this.nameOf(decision).text);
      const outputs = outputNames(decision.logic);
      const isMany = decision.logic.kind === "table" && givesList(decision.logic.table.hitPolicy);
      const offer = (name: string, meaning: Meaning): void => {
        if (this.model.inputs.get(name)?.typeRef !== undefined) return;
        const lack = `${quote(name)} could be the result of more than one decision`;
        scope.set(name, scope.has(name) ? { lack } : meaning);
      };
      if (!outputs.includes(decision.id)) offer(decision.id, { text });
      for (const output of outputs) {
        const lack = `${quote(output)} is a value or a list, depending on how many rows of ${quote(text)} hold`;
        offer(output, isMany ? { lack } : { text: outputs.length > 1 ? `${text}.${spellName(output)}` : text });
      }
    }
    for (const decision of reached) {
      const name = this.nameOf(decision).text;
      scope.set(decision.name.text, { text: name === decision.name.text ? name : spellName(name) });
    }
    return scope;
  }

  private add(name: Written, logic: Logic, around: Surroundings): void {
    if (logic.kind === "table") this.tables.push(this.resolveTable(name, logic.table, around));
    else this.formulas.push({ name, formula: this.resolveFormula(logic, around) });
  }

  private resolveFormula(logic: Exclude<Logic, { kind: "table" }>, around: Surroundings): Feel {
    if (logic.kind === "formula") return this.rewrite(logic.formula, "formula", around);
    const { callee, bindings } = logic;
    const parameters = this.model.knowledge.get(callee.text)?.parameters.map(({ name }) => name);
    const given = (parameters ?? [...bindings.keys()]).map((parameter) => bindings.get(parameter));
    const text = `${spellName(callee.text)}(${given.map((argument) => argument?.text || "null").join(", ")})`;
    const unknown = parameters ? undefined : `${quote(callee.text)} is not a business knowledge model of this file`;
    const lack = unknown ?? given.find((argument) => argument?.lack)?.lack;
    return this.rewrite({ ...standingFor(callee, text), typeRef: callee.typeRef, lack }, "formula", around);
  }

  private resolveTable(name: Written, table: ModelTable, around: Surroundings): ModelTable {
    const formula = (feel: Feel): Feel => this.rewrite(feel, "formula", around);
    const inColumns = table.columns.map(({ variable, expression }): Surroundings => {
      if (variable === expression.text) return around;
      const lack = `the column's own variable ${quote(variable)} is not supported in a cell`;
      return { ...around, scope: new Map(around.scope).set(variable, { lack }) };
    });
    return {
      ...table,
      name,
      columns: table.columns.map((column) => {
        const expression = formula(column.expression);
        const asWritten = expression.text === column.expression.text ? undefined : column.expression;
        return { ...column, expression, label: column.label ?? asWritten };
      }),
      outputs: table.outputs.map((output) => ({ ...output, fallback: output.fallback && formula(output.fallback) })),
      rows: table.rows.map((row) => ({
        ...row,
        tests: row.tests.map((cell, column) => this.rewrite(cell, "cell", inColumns[column] as Surroundings)),
        values: row.values.map(formula),
      })),
    };
  }

  /** Always a new object, since each use of a knowledge model's text may come to a different end. */
  private rewrite(feel: Feel, role: "formula" | "cell", around: Surroundings): Feel {
    if (feel.lack !== undefined || feel.text === "") return { ...feel };
    try {
      const parts = expressionsIn(feel.text, role, this.vocabulary);
      const text = this.splice(feel, 0, feel.text.length, parts, () => around);
      return text === feel.text ? { ...feel } : { ...standingFor(feel, text), typeRef: feel.typeRef };
    } catch (error) {
      if (!(error instanceof Lack)) throw error;
      return { ...feel, lack: error.message };
    }
  }

  private splice(
    feel: Feel,
    start: number,
    end: number,
    parts: readonly Expression[],
    at: (position: number) => Surroundings,
  ): string {
    let text = "";
    let from = start;
    for (const [position, part] of parts.entries()) {
      text += feel.text.slice(from, part.start) + this.textOf(feel, part, at(position));
      from = part.end;
    }
    if (text.length > LONGEST_INLINED + feel.text.length)
      throw new Lack("it grows too long once its calls are inlined");
    return text + feel.text.slice(from, end);
  }

  private textOf(feel: Feel, node: Expression, around: Surroundings): string {
    if (node.kind === "name" && !around.bound.includes(node.name)) {
      return this.meaningOf(node.name, around) ?? feel.text.slice(node.start, node.end);
    }
    if (node.kind === "call") {
      const knowledge = this.model.knowledge.get(node.name);
      if (knowledge) {
        const given = node.operands.map((operand) => this.textOf(feel, operand, around));
        const callee = standingFor(feel, node.name);
        return this.mark(callee, knowledge, given, this.inline(callee, knowledge, given, around));
      }
      if (CLOCKS.has(node.name) && node.operands.length === 0) return this.clock(node.name);
    }
    return this.splice(feel, node.start, node.end, innerExpressions(node), (position) => ({
      ...around,
      bound: [...around.bound, ...namesBoundBy(node, position)],
      isInFilter: around.isInFilter || (node.kind === "brackets" && position === 1),
    }));
  }

  private meaningOf(name: string, { scope, bound, isInFilter, calls }: Surroundings): string | undefined {
    const meaning = scope.get(name);
    if (meaning === undefined) {
      if (calls.length > 0 && !isInFilter && name !== "?") {
        throw new Lack(`${quote(name)} is not a parameter of ${quote(calls.at(-1) ?? "")}`);
      }
      const decision = this.byName.get(name);
      if (decision && !isInFilter) this.shadowed.add(decision);
      return undefined;
    }
    if ("lack" in meaning) throw new Lack(meaning.lack);
    if (meaning.text === name) return undefined;
    const words = new Set(meaning.text.match(/[\p{L}\p{N}_]+/gu));
    if (isInFilter || bound.some((variable) => words.has(variable.split(" ")[0] ?? ""))) {
      throw new Lack(`${quote(name)} cannot be inlined here, where a filter or a loop could hide its meaning`);
    }
    return meaning.text;
  }

  private clock(name: string): string {
    const isTaken = this.model.inputs.has(name) || this.byName.has(name);
    const input = isTaken ? `${name}()` : name;
    this.clocks.set(input, CLOCKS.get(name) as string);
    return spellName(input);
  }

  private mark(at: Written, { parameters, results }: KnowledgeModel, given: readonly string[], body: string): string {
    const called = quote(at.text);
    const values = [
      ...parameters.map(({ name, typeRef }, index) => ({
        typeRef,
        text: given[index],
        place: `the argument ${quote(name)} of ${called}`,
      })),
      ...results.map((typeRef) => ({ typeRef, text: body, place: `the result of ${called}` })),
    ].filter(({ typeRef }) => typeRef !== undefined);
    const members = values.map(({ typeRef, text, place }) => {
      const mark = `#${this.declarations.size + 1}`;
      this.declarations.set(mark, { declared: typeNamed(typeRef), at, place });
      return { mark, text };
    });
    if (this.calls === "plain" || members.length === 0) return body;
    // The result is the last of them, unless it has no declared type.
    if (results.length === 0) members.push({ mark: "#", text: body });
    return `({${members.map(({ mark, text }) => `"${mark}": ${text}`).join(", ")}}.\`${members.at(-1)?.mark}\`)`;
  }

  private inline(
    callee: Written,
    { parameters, logic }: KnowledgeModel,
    given: readonly string[],
    around: Surroundings,
  ): string {
    const called = quote(callee.text);
    if (around.calls.includes(callee.text)) throw new Lack(`${called} calls itself, and recursion is not supported`);
    if (++this.inlined > MOST_CALLS || around.calls.length > MOST_NESTING)
      throw new Lack("there are too many calls to inline");
    if (given.length !== parameters.length) {
      throw new Lack(`${called} takes ${count(parameters.length, "argument")}, not ${given.length}`);
    }
    const enclosed = given.map((text) =>
      /^[\p{L}\p{N}_. ]+$/u.test(text) && !/ (?:and|or|in|then|return|satisfies) /.test(text) ? text : `(${text})`,
    );
    const scope = new Map(parameters.map(({ name }, index) => [name, { text: enclosed[index] as string }]));
    const inside = { scope, bound: [], isInFilter: false, calls: [...around.calls, callee.text] };
    if (logic.kind !== "table") {
      const body = this.resolveFormula(logic, inside);
      if (body.lack !== undefined) throw new Lack(`in ${called}: ${body.lack}`);
      const [expression] = expressionsIn(body.text, "formula", this.vocabulary);
      if (expression === undefined) throw new Lack(`the formula of ${called} cannot be read`);
      return body.text.includes("//") ? `(${body.text}\n)` : `(${body.text})`;
    }
    if (around.bound.length > 0)
      throw new Lack(`the table ${called} cannot be called in a loop, a filter or a context`);
    const name = standingFor(logic.table.name, this.freshNames.take(callee.text));
    this.add(name, logic, inside);
    return spellName(name.text);
  }
}

export function resolveModel(model: Model, calls: Calls): ResolvedModel {
  // A decision that shares its name with a variable gives way, since callers already send the variable.
  const first = new Resolver(model, new Set(), calls);
  const resolved = first.resolve();
  return first.shadowed.size === 0 ? resolved : new Resolver(model, first.shadowed, calls).resolve();
}
