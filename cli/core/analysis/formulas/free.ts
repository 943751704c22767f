// Free values. The analysis does no arithmetic on what varies: `gross * 0.3` is a variable of its own, which may be any
// number. What keeps that useful is its key, the operation and the keys of its operands. The same computation in two
// formulas, or in two packs, is one variable.

import { abbreviate } from "../../diagnostic/text.ts";
import { Compiler, type Evaluate } from "../../formula/compile.ts";
import { Decimal } from "../../formula/decimal.ts";
import { Budget as WorkLimit } from "../../formula/limits.ts";
import type { Dialect } from "../../formula/parser.ts";
import type { Checked, ComparisonOperator } from "../../formula/syntax.ts";
import { type Type, typeOfScalar } from "../../formula/type.ts";
import { RecordValue, type Scalar, Unknown, unknownIn, type Value } from "../../formula/value.ts";
import type { Budget } from "../logic/budget.ts";
import { ALWAYS, type Claim, NEVER, not } from "../logic/logic.ts";
import { GRADE } from "../values/samples.ts";
import type { Domain, ScalarType } from "../values/scale.ts";
import { MeteredFrame, type Reading } from "./reading.ts";
import { joinSources, labelOfValue, type Symbolic, type Symbolics, type Term } from "./symbolic.ts";
import { boundParts, failureOf, spelt, variablesIn } from "./syntax.ts";
import type { Named, Sources } from "./variable.ts";

export const NO_SPAN = { start: 0, end: 0 };
const LONGEST_LABEL = 80;

/** How a computation ends. The last two are a list or record with a missing part, and one with an unknown part. */
type Status = "known" | "unknown" | "null" | "absent" | "sparse" | "flawed";

export function literal(value: Scalar): Checked {
  return { kind: "literal", value, type: typeOfScalar(value), ...NO_SPAN };
}

export function domainOf(operator: ComparisonOperator, values: readonly Scalar[]): Domain {
  const tests = values.map((value) => ({ kind: "compare" as const, operator, value: literal(value), ...NO_SPAN }));
  return { kind: "tests", negated: false, tests };
}

export function scalarType(type: Type): ScalarType | undefined {
  switch (type.kind) {
    case "number":
      return type.isInteger ? "integer" : "decimal";
    case "text":
    case "boolean":
    case "date":
    case "date-time":
    case "duration":
      return type.kind;
    case "null":
    case "any":
    case "list":
    case "record":
      return undefined;
  }
}

function statusOf(value: Value): Status {
  if (value instanceof Unknown) return !value.isMissing ? "unknown" : value.input === undefined ? "null" : "absent";
  const limit = new WorkLimit(Number.POSITIVE_INFINITY);
  if (unknownIn(value, limit, (gap) => !gap.isMissing)) return "flawed";
  return unknownIn(value, limit) ? "sparse" : "known";
}

/** The one value that it has on every input, if so. */
export function constantOf({ cases }: Symbolic): Value | undefined {
  const term = cases.length === 1 ? cases[0]?.term : undefined;
  if (term?.kind === "constant" || term?.kind === "gap") return term.value;
  if (term?.kind === "list") {
    const items = term.items.map(({ when, value }) => (when === ALWAYS ? constantOf(value) : undefined));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  const values = term?.kind === "record" ? Array.from(term.members.values(), constantOf) : [undefined];
  if (term?.kind !== "record" || !values.every((value) => value !== undefined)) return undefined;
  return new RecordValue([...term.members.keys()], values);
}

/** A largest part of an operation that reads none of the operation's own variables. */
export interface Operand {
  readonly node: Checked;
  /** How many of those variables enclose it. */
  readonly depth: number;
}

/** Compiles an operation to take its operands' values from `Frame.formulas`. */
class OperationCompiler extends Compiler {
  private readonly operands: readonly Checked[];

  constructor(dialect: Dialect, operands: readonly Checked[]) {
    super(dialect);
    this.operands = operands;
  }

  override expression(node: Checked): Evaluate {
    const position = this.operands.indexOf(node);
    return position < 0 ? super.expression(node) : (frame) => frame.formulas[position] as Value;
  }
}

/** One node of a formula, with the loop bodies inside it, as a function of its operands. */
export class Operation {
  readonly node: Checked;
  readonly dialect: Dialect;
  readonly operands: Operand[] = [];
  /** How the nodes inside its loops can fail. */
  readonly innerFailures = new Set<ReturnType<typeof failureOf>>();
  private readonly evaluate: Evaluate;

  constructor(node: Checked, dialect: Dialect) {
    this.node = node;
    this.dialect = dialect;
    this.gather(node, 0);
    this.evaluate = new OperationCompiler(
      dialect,
      this.operands.map((operand) => operand.node),
    ).expression(node);
  }

  apply(values: readonly Value[], budget: Budget): Value {
    const frame = new MeteredFrame(budget);
    for (const value of values) frame.formulas.push(value);
    return this.evaluate(frame);
  }

  spelt(operands: readonly string[], isKey: boolean): string {
    const texts = new Map(this.operands.map(({ node }, index) => [node, operands[index]]));
    return spelt(
      this.node,
      (node) => texts.get(node) ?? (isKey && node.kind === "variable" ? `$${node.outward}` : undefined),
    );
  }

  private gather(outer: Checked, outerDepth: number): void {
    for (const { node, binds } of boundParts(outer)) {
      const depth = outerDepth + Number(binds);
      if (variablesIn(node).every((outward) => outward >= depth)) this.operands.push({ node, depth });
      else {
        this.innerFailures.add(failureOf(node, this.dialect));
        this.gather(node, depth);
      }
    }
  }
}

export interface FreeOptions {
  /** Where it may lack an answer, for any reason but a remote one. */
  readonly mayFail: Claim;
  readonly isRemotelyPartial: boolean;
  readonly isNeverNegative: boolean;
  readonly asLongAs?: Term | undefined;
}

/** What several variables are made from: the computation's value, and whether it has one. */
interface Computation extends Named {
  readonly key: string;
  readonly read: (reading: Reading) => Value;
  readonly sources: Sources;
}

/** Whether an operator stands outside all brackets. */
function isOperation(label: string): boolean {
  let depth = 0;
  for (const [sign] of label.matchAll(/[()[\]]| (?:[-+*/]|\*\*|then) /g)) {
    if (sign.length === 1) depth += "([".includes(sign) ? 1 : -1;
    else if (depth === 0) return true;
  }
  return false;
}

function labelFor(value: Symbolic, { node }: Operand, outer: Checked): string {
  const own = labelOfValue(value);
  const label = own.includes("…") ? spelt(node) : own;
  return outer.kind !== "call" && isOperation(label) ? `(${label})` : label;
}

export class FreeValues {
  private readonly symbolics: Symbolics;
  private readonly computations = new Map<string, Computation>();

  constructor(symbolics: Symbolics) {
    this.symbolics = symbolics;
  }

  of(operation: Operation, operands: readonly Symbolic[], options: FreeOptions): Symbolic {
    const { symbolics } = this;
    const { logic } = symbolics;
    const { node } = operation;
    const type = scalarType(node.type);
    const computation = this.computation(operation, operands);
    const { key, label, sources } = computation;
    const mayBeMissing =
      node.kind === "index" ||
      node.kind === "path" ||
      (node.kind === "call" && node.name === "sum" && operation.dialect === "dmn");
    const statuses: Status[] = [
      "unknown",
      ...(mayBeMissing ? (["null", "absent"] as const) : []),
      ...(type ? [] : (["sparse", "flawed"] as const)),
    ];
    const mayFail = logic.any([options.mayFail, options.isRemotelyPartial ? this.failsRemotely(computation) : NEVER]);
    const is = (status: Status): Claim =>
      mayFail === NEVER || !statuses.includes(status)
        ? NEVER
        : logic.all([mayFail, this.hasStatus(computation, statuses, status)]);
    const read = (reading: Reading): Value => reading.computed(computation);
    let known: Symbolic;
    if (type) {
      const isNumber = type === "integer" || type === "decimal";
      const domains = isNumber && options.isNeverNegative ? [domainOf(">=", [Decimal.ZERO])] : [];
      const variable = symbolics.variable(key, () => ({
        label,
        type,
        meaning: { kind: "value" },
        read,
        domains,
        sources,
      }));
      known = symbolics.ofVariable(key, variable);
    } else {
      const hasUnknown = is("flawed");
      const opaque = {
        label,
        read,
        sources,
        hasUnknown,
        hasGap: logic.any([is("sparse"), hasUnknown]),
        asLongAs: options.asLongAs,
      };
      known = symbolics.just(symbolics.term(key, () => ({ kind: "opaque", opaque })));
    }
    const gaps = [
      { when: is("unknown"), value: symbolics.unknown },
      { when: is("null"), value: symbolics.of(Unknown.NULL) },
      { when: is("absent"), value: symbolics.of(Unknown.absent(key)) },
    ];
    return symbolics.choose([...gaps, { when: logic.all(gaps.map(({ when }) => not(when))), value: known }]);
  }

  private computation(operation: Operation, operands: readonly Symbolic[]): Computation {
    const ids = operands.map(({ id }) => `#${id}`);
    const key = `${operation.dialect} ${scalarType(operation.node.type)} ${operation.spelt(ids, true)}`;
    const known = this.computations.get(key);
    if (known) return known;
    const labels = operands.map((value, index) =>
      labelFor(value, operation.operands[index] as Operand, operation.node),
    );
    const computation: Computation = {
      key,
      label: abbreviate(operation.spelt(labels, false), LONGEST_LABEL),
      read: (reading) =>
        operation.apply(
          operands.map((value) => reading.valueOfSymbolic(value)),
          this.symbolics.logic.budget,
        ),
      sources: joinSources(operands.map((value) => this.symbolics.sourcesOf(value))),
    };
    this.computations.set(key, computation);
    return computation;
  }

  private hasStatus(computation: Computation, statuses: readonly Status[], status: Status): Claim {
    const variable = this.symbolics.variable(`status ${computation.key}`, () => ({
      label: computation.label,
      type: "text",
      meaning: { kind: "status" },
      read: (reading) => statusOf(reading.computed(computation)),
      domains: [domainOf("=", ["known", ...statuses])],
      grades: new Map(statuses.map((each) => [each, GRADE.strained])),
      sources: computation.sources,
    }));
    return variable.compared("=", status);
  }

  /** It counts as odd, so that nobody is warned of the year 10000, while proofs still allow for it. */
  private failsRemotely(computation: Computation): Claim {
    const variable = this.symbolics.variable(`remote ${computation.key}`, () => ({
      label: computation.label,
      type: "text",
      meaning: { kind: "status" },
      read: (reading) => (statusOf(reading.computed(computation)) === "known" ? "known" : "out of range"),
      domains: [domainOf("=", ["known", "out of range"])],
      grades: new Map([["out of range", GRADE.odd]]),
      sources: computation.sources,
    }));
    return variable.compared("=", "out of range");
  }
}
