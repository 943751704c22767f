import { EXIT, type Failure, ok, refuse } from "../diagnostic/result.ts";
import { abbreviate, count, quote, sanitize } from "../diagnostic/text.ts";
import { arrayIndex, pointerTo, tokensOf } from "../json/pointer.ts";
import { showValue } from "../json/stringify.ts";
import { type Json, type JsonObject, setMember } from "../json/value.ts";
import { Compiler, type Evaluate, Frame } from "./compile.ts";
import { Decimal } from "./decimal.ts";
import type { Computation, Derivation, FactsExtension, Formula, Needs, Program, TableTrial } from "./extension.ts";
import { OUT_OF_RANGE } from "./functions.ts";
import { Budget, LimitReached, MOST_DIGITS, MOST_WORK, MOST_WRITTEN_DIGITS } from "./limits.ts";
import { InputFault, inputsReader } from "./prepare.ts";
import { type Checked, operandsOfCell, partsOf } from "./syntax.ts";
import { type Column, isFirstHit, type Row, rowName, type Table, type TestCell } from "./table.ts";
import { compileCells, type TableCells } from "./table-run.ts";
import { isList, type Known, RecordValue, toJson, Unknown, unknownIn, type Value } from "./value.ts";

const MOST_DERIVATIONS = 40;
const MOST_INPUTS_SHOWN = 8;
const MOST_ORIGINS_SHOWN = 3;

/** What a program works out once, and each of its computations shares. */
interface Plan {
  readonly extension: FactsExtension;
  readonly positions: ReadonlyMap<string, number>;
  readonly pointers: readonly string[];
  /** For each of `pointers`. */
  readonly reads: readonly Evaluate[];
  /** For each of the extension's outputs. */
  readonly outputs: readonly Evaluate[];
  /** Filled as tables are explained. */
  readonly tables: Map<Table, TableCells>;
}

function partAt(value: Value, token: string): Value {
  if (isList(value)) return value[arrayIndex(token)] ?? OUT_OF_RANGE;
  return value instanceof RecordValue || value instanceof Unknown ? value.member(token) : OUT_OF_RANGE;
}

/** Finds the value at a pointer into the prepared facts. */
function finder(pointer: string, positions: Plan["positions"]): Evaluate {
  const tokens = tokensOf(pointer);
  const position = positions.get(tokens[0] ?? "");
  if (position === undefined) return (frame) => tokens.reduce(partAt, frame.inputs);
  const rest = tokens.slice(1);
  if (rest.length === 0) return (frame) => frame.formulas[position] as Value;
  return (frame) => rest.reduce(partAt, frame.formulas[position] as Value);
}

/** The program has already paid for walking every value, so this cannot reach a limit. */
function gapIn(value: Value, counts?: (gap: Unknown) => boolean): Unknown | undefined {
  if (typeof value !== "object" || value instanceof Decimal) return undefined;
  return unknownIn(value, new Budget(Number.POSITIVE_INFINITY), counts);
}

/** An author's `null` is an answer, and so is a record that lacks an optional part. An absent input alone is not. */
function gapInOutput(value: Value): Unknown | undefined {
  if (value instanceof Unknown) return value.isMissing && value.input === undefined ? undefined : value;
  return gapIn(value, (gap) => !gap.isMissing);
}

/** Core takes `null` for a value, so no rule may find one. `withheld` are pointers that must select nothing. */
function preparedJson(value: Known, pointer: string, withheld: ReadonlySet<string>): Json {
  if (!isList(value) && !(value instanceof RecordValue)) return toJson(value);
  const entries = (isList(value) ? value : value.values).map((part, index) => {
    const name = isList(value) ? String(index) : (value.names[index] as string);
    const place = withheld.size > 0 ? pointer + pointerTo([name]) : "";
    const isWithheld = withheld.has(place);
    return {
      name,
      isWithheld,
      json: isWithheld || part instanceof Unknown ? null : preparedJson(part, place, withheld),
    };
  });
  // An array cannot have a hole, but an object with the other positions as names answers the same pointers.
  if (isList(value) && !entries.some(({ isWithheld }) => isWithheld)) return entries.map(({ json }) => json);
  const members: Record<string, Json> = {};
  for (const { name, json } of entries) if (json !== null) setMember(members, name, json);
  return members;
}

function describeGap(gap: Unknown): string {
  const clauses = gap.origins().map((origin) => {
    if ("input" in origin) return `${sanitize(abbreviate(origin.input))} is missing`;
    return "evidence" in origin ? `the evidence ${origin.evidence} is unknown` : origin.reason;
  });
  const distinct = [...new Set(clauses)];
  const more = distinct.length > MOST_ORIGINS_SHOWN ? ", and more" : "";
  return `unknown: ${distinct.slice(0, MOST_ORIGINS_SHOWN).join(", ")}${more}`;
}

function describeValue(value: Value): string {
  if (value instanceof Unknown) return value.isMissing ? "missing" : describeGap(value);
  if (isList(value) && (value.length > MOST_INPUTS_SHOWN || value.some((item) => item instanceof RecordValue))) {
    return `a list of ${count(value.length, "item")}`;
  }
  const isQuoted = typeof value === "string" || isList(value) || value instanceof RecordValue;
  return isQuoted ? showValue(toJson(value)) : abbreviate(String(value));
}

/** The inputs and formulas that an expression names, as first met. */
export function usesOf(body: Checked): {
  readonly inputs: ReadonlySet<string>;
  readonly formulas: ReadonlySet<string>;
} {
  const inputs = new Set<string>();
  const formulas = new Set<string>();
  const visit = (node: Checked): void => {
    if (node.kind === "input") inputs.add(node.pointer);
    if (node.kind === "formula") formulas.add(node.name);
    partsOf(node).forEach(visit);
  };
  visit(body);
  return { inputs, formulas };
}

class Computed implements Computation {
  private readonly plan: Plan;
  private readonly frame: Frame;

  constructor(plan: Plan, frame: Frame) {
    this.plan = plan;
    this.frame = frame;
  }

  read(position: number): Json | undefined {
    const value = (this.plan.reads[position] as Evaluate)(this.frame);
    return gapIn(value) ? undefined : toJson(value);
  }

  outputs(): JsonObject | undefined {
    const outputs: Record<string, Json> = {};
    const declared = this.plan.extension.outputs;
    for (let index = 0; index < declared.length; index++) {
      const { name } = declared[index] as (typeof declared)[number];
      const value = this.output(index);
      if (gapInOutput(value)) return undefined;
      setMember(outputs, name, toJson(value));
    }
    return outputs;
  }

  unknownOutputs(): readonly string[] {
    return this.plan.extension.outputs.filter((_, index) => gapInOutput(this.output(index))).map(({ name }) => name);
  }

  values(): JsonObject {
    const values: Record<string, Json> = {};
    for (const name of this.plan.extension.names) setMember(values, name, toJson(this.at(pointerTo([name]))));
    return values;
  }

  prepared(): JsonObject {
    const { extension, pointers } = this.plan;
    const inputs = this.frame.inputs as RecordValue;
    const names = [...inputs.names, ...extension.formulas.map(({ name }) => name)];
    const whole = new RecordValue(names, [...inputs.values, ...this.frame.formulas]);
    const withheld = new Set(pointers.filter((pointer) => gapIn(this.at(pointer))));
    return preparedJson(whole, "", withheld) as JsonObject;
  }

  needs(pointer: string): Needs {
    const origins = gapIn(this.at(pointer))?.origins() ?? [];
    return {
      facts: origins.flatMap((origin) => ("input" in origin ? [origin.input] : [])),
      evidence: origins.flatMap((origin) => ("evidence" in origin ? [origin.evidence] : [])),
    };
  }

  describe(pointer: string): string {
    const value = this.at(pointer);
    const gap = value instanceof Unknown ? undefined : gapIn(value);
    return gap ? describeGap(gap) : describeValue(value);
  }

  derivations(pointers: readonly string[]): readonly Derivation[] {
    const { extension, positions } = this.plan;
    const names = new Set(pointers.map((pointer) => tokensOf(pointer)[0] ?? "").filter((name) => positions.has(name)));
    const derivations: Derivation[] = [];
    // A set's iteration reaches what is added on the way.
    for (const name of names) {
      if (derivations.length === MOST_DERIVATIONS) break;
      const { definition, body } = extension.formulas[positions.get(name) as number] as Formula;
      const told = body.kind === "table" ? this.tellTable(body.table) : { text: String(definition), parts: [body] };
      const uses = usesOf({ ...body, kind: "list", items: told.parts });
      for (const used of uses.formulas) names.add(used);
      derivations.push({
        name: sanitize(abbreviate(name)),
        formula: sanitize(abbreviate(told.text.replace(/\s+/g, " "), 200)),
        value: describeValue(this.at(pointerTo([name]))),
        inputs: this.shownInputs(uses.inputs),
      });
    }
    return derivations;
  }

  private shownInputs(pointers: ReadonlySet<string>): Derivation["inputs"] {
    return [...pointers]
      .slice(0, MOST_INPUTS_SHOWN)
      .map((path) => ({ path: sanitize(path), value: describeValue(this.at(path)) }));
  }

  trial(table: Table): TableTrial {
    const { extension, positions, tables } = this.plan;
    const cells = tables.get(table) ?? compileCells(table, new Compiler(extension.dialect, positions));
    tables.set(table, cells);
    const frame = this.frame.unlimited();
    const values = cells.subjects.map((subject) => subject(frame));
    const cellAt = (row: number, column: number): TestCell => table.rows[row]?.tests[column] as TestCell;
    const truthOf: TableTrial["truthOf"] = (row, column) => {
      if (column === undefined) {
        const truths = values.map((_, each) => truthOf(row, each));
        return truths.includes("false") ? "false" : truths.includes("unknown") ? "unknown" : "true";
      }
      const passes = cells.testOf(cellAt(row, column))(values[column] as Value, frame);
      return passes instanceof Unknown ? "unknown" : `${passes}`;
    };
    return {
      truthOf,
      describe(column) {
        const value = values[column] as Value;
        if (table.columns[column]?.evidence === undefined) return describeValue(value);
        return value instanceof Unknown ? "unknown" : value ? "present" : "absent";
      },
      numberAt: (column) => roughly(values[column] as Value),
      operands(row, column) {
        const { plain, tests } = cellAt(row, column);
        if (plain) {
          const bounds = plain.intervals.flatMap(({ low, high }) => [low?.value, high?.value]);
          return [...plain.values, ...bounds].map(Number).filter(Number.isFinite);
        }
        const named = operandsOfCell(tests).flatMap((operand) => {
          if (operand.kind === "input") return operand.pointer;
          return operand.kind === "formula" ? pointerTo([operand.name]) : [];
        });
        return named.flatMap((pointer) => roughly(finder(pointer, positions)(frame)) ?? []);
      },
      inputsOf: (row, column) =>
        this.shownInputs(
          new Set(operandsOfCell(cellAt(row, column).tests).flatMap((part) => [...usesOf(part).inputs])),
        ),
      reads(row, column) {
        const parts = [(table.columns[column] as Column).expression, ...operandsOfCell(cellAt(row, column).tests)];
        return parts.flatMap((part) => Array.from(usesOf(part).formulas, (name) => pointerTo([name])));
      },
    };
  }

  /** A table by the rows that gave it its value, and what those rows read. */
  private tellTable(table: Table): { text: string; parts: Checked[] } {
    const { truthOf } = this.trial(table);
    const open = table.order.filter((row) => truthOf(row) !== "false");
    const deciding = open.slice(0, isFirstHit(table.hitPolicy) ? 1 : MOST_INPUTS_SHOWN);
    const rows = deciding.map((row) => table.rows[row] as Row);
    const values = rows.flatMap((row) => row.values);
    const words = deciding.map((row) => {
      const [only, other] = table.rows[row]?.values ?? [];
      const formula = only && !other && only.constant === undefined ? `: ${only.text}` : "";
      return rowName(table, row) + (truthOf(row) === "true" ? formula : " (unknown)");
    });
    const tested = table.columns.filter(
      (_, column) =>
        rows.length === 0 || (!table.isOutputOfDecision && table.rows.some(({ tests }) => !tests[column]?.isAnything)),
    );
    const cells = table.isOutputOfDecision
      ? []
      : rows.flatMap(({ tests }) => tests.flatMap((cell) => operandsOfCell(cell.tests)));
    const parts = [...[...tested, ...values].map(({ expression }) => expression), ...cells];
    return { text: words.join("; ") || "no row", parts };
  }

  private output(index: number): Value {
    return (this.plan.outputs[index] as Evaluate)(this.frame);
  }

  at(pointer: string): Value {
    return finder(pointer, this.plan.positions)(this.frame);
  }
}

function roughly(value: Value): number | undefined {
  return value instanceof Decimal ? Number(value.toString()) : undefined;
}

function refuseInput({ pointer, allowed, found, hint }: InputFault): Failure {
  const message = `${pointer === "" ? "the facts" : quote(pointer)} must be ${allowed}, not ${found}`;
  return refuse("FACTS-INPUT", EXIT.malformed, message, { hint, factPointer: pointer });
}

/** `formula` is the one that was being computed, if the inputs had all been read. */
function refuseLimit({ limit, pointer = "" }: LimitReached, formula: Formula | undefined): Failure {
  const subject = formula ? `the formula ${quote(formula.name)}` : "reading the inputs";
  switch (limit) {
    case "work": {
      const hint = "a loop over a long list inside another is the usual cause";
      const message = `${subject} takes this decision past ${count(MOST_WORK, "unit")} of work`;
      return refuse("RESOURCE-EVALUATION-WORK-LIMIT", EXIT.io, message, { hint });
    }
    case "digits": {
      const message = `${subject} needs a number of more than ${count(MOST_DIGITS, "digit")}`;
      return refuse("RESOURCE-FACTS-DIGIT-LIMIT", EXIT.io, message, { hint: "round with `decimal(n, scale)`" });
    }
    case "written digits": {
      const message = `${quote(pointer)} must have at most ${count(MOST_WRITTEN_DIGITS, "digit")}, with its exponent spelt out`;
      return refuse("RESOURCE-FACTS-DIGIT-LIMIT", EXIT.io, message, { factPointer: pointer });
    }
  }
}

/** Every formula is computed for every decision, so that explaining one can neither fail nor differ. */
export function compileProgram(extension: FactsExtension, pointers: readonly string[]): Program {
  const positions = new Map(extension.formulas.map(({ name }, position) => [name, position]));
  const compiler = new Compiler(extension.dialect, positions);
  const readInputs = inputsReader(extension.tree);
  const formulas = extension.formulas.map(({ body }) => compiler.expression(body));
  const plan: Plan = {
    extension,
    positions,
    pointers,
    reads: pointers.map((pointer) => finder(pointer, positions)),
    outputs: extension.outputs.map(({ name }) => finder(pointerTo([name]), positions)),
    tables: new Map(),
  };
  return (facts, evidence) => {
    const frame = new Frame(evidence);
    try {
      frame.inputs = readInputs(facts, frame);
      for (let index = 0; index < formulas.length; index++) {
        const value = (formulas[index] as Evaluate)(frame);
        // Lists can share their parts, so a small value may be huge once it is written out. This pays for that.
        if (typeof value !== "boolean") unknownIn(value, frame);
        frame.formulas.push(value);
      }
      return ok(new Computed(plan, frame));
    } catch (error) {
      if (error instanceof InputFault) return refuseInput(error);
      if (!(error instanceof LimitReached)) throw error;
      return refuseLimit(
        error,
        frame.inputs instanceof Unknown ? undefined : extension.formulas[frame.formulas.length],
      );
    }
  };
}
