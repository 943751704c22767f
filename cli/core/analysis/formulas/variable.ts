import type { ComparisonOperator } from "../../formula/syntax.ts";
import { type Scalar, toJson, Unknown, type Value } from "../../formula/value.ts";
import type { Json } from "../../json/value.ts";
import { Unproven } from "../logic/budget.ts";
import { type Choice, type Claim, type Logic, not } from "../logic/logic.ts";
import { runsOf } from "../logic/runs.ts";
import { GRADE, type Grade, type Sample } from "../values/samples.ts";
import { type Domain, type ScalarType, Scale } from "../values/scale.ts";
import type { Reading } from "./reading.ts";

/** What a variable stands for. Only the first two are the caller's to give; the others are free values. */
export type Meaning =
  | { readonly kind: "input"; readonly pointer: string }
  // A list or a record of the facts. Its classes say how much of it is given, and each has its `examples`.
  | {
      readonly kind: "container";
      readonly pointer: string;
      readonly shape: string;
      readonly examples: ReadonlyMap<Scalar, Json>;
    }
  | { readonly kind: "value" }
  // The left value less the right one, of which only the sign is asked.
  | { readonly kind: "order"; readonly left: Named; readonly right: Named }
  // Whether a computation has an answer, as one of the texts of `Status`.
  | { readonly kind: "status" };

/** The three positions of an order variable. */
export const ORDERS = ["<", "=", ">"] as const;

export interface Named {
  label: string;
}

export interface VariableOptions {
  readonly label: string;
  readonly type: ScalarType;
  readonly meaning: Meaning;
  /** Its real value on one input. */
  readonly read: (reading: Reading) => Value;
  readonly domains?: readonly Domain[];
  /** For the values that are less believable than they look. */
  readonly grades?: ReadonlyMap<Scalar, Grade>;
  readonly sources?: Sources;
}

/** What a value is computed from, which is where to look for an input that gives it. */
export interface Sources {
  readonly pointers: ReadonlySet<string>;
  readonly constants: ReadonlySet<Scalar>;
}

/** A typed input or a free value, as one direction of the space. */
export interface TypedDimension {
  readonly variable: Variable;
  readonly scale: Scale;
  readonly choice: Choice;
  /** One for each position. An input has one for "missing", before those of its scale. */
  readonly samples: readonly Sample[];
}

/**
 * Something that formulas compare with constants. Its classes are known only once all of them have been read, so until
 * it is closed it answers with placeholders.
 */
export class Variable implements Named {
  label: string;
  readonly type: ScalarType;
  readonly meaning: Meaning;
  readonly read: VariableOptions["read"];
  readonly sources: Sources;
  readonly domains: Domain[];
  /** The position of the first class of its scale. */
  readonly offset: number;
  private readonly logic: Logic;
  private readonly grades: VariableOptions["grades"];
  private readonly constants: Scalar[] = [];
  private readonly claims = new Map<string, Claim>();
  private readonly pending: [placeholder: Claim, meaning: (dimension: TypedDimension) => Claim][] = [];
  private closed: TypedDimension | undefined;

  constructor(logic: Logic, { label, type, meaning, read, domains = [], grades, sources }: VariableOptions) {
    this.logic = logic;
    this.label = label;
    this.type = type;
    this.meaning = meaning;
    this.read = read;
    this.domains = [...domains];
    this.grades = grades;
    this.offset = "pointer" in meaning ? 1 : 0;
    this.sources = sources ?? {
      pointers: new Set("pointer" in meaning ? [meaning.pointer] : []),
      constants: new Set(),
    };
  }

  get isFree(): boolean {
    return this.offset === 0;
  }

  /** It has a value, as a free value always has. */
  get isGiven(): Claim {
    return this.claim("given", [], ({ choice }) => this.logic.between(choice, this.offset, choice.size));
  }

  /** Says nothing of an input that is missing. */
  compared(operator: ComparisonOperator, constant: Scalar): Claim {
    if (operator === "!=") return not(this.compared("=", constant));
    if (operator === "<" || operator === "<=") return not(this.compared(operator === "<" ? ">=" : ">", constant));
    if (operator === "=" && constant === false) return not(this.compared("=", true));
    return this.claim(`${operator} ${constant}`, [constant], ({ choice, scale }) =>
      this.logic.among(
        choice,
        scale.where(operator, constant).map((end) => end + this.offset),
      ),
    );
  }

  among(constants: readonly Scalar[]): Claim {
    if (constants.length === 1) return this.compared("=", constants[0] as Scalar);
    return this.claim(JSON.stringify(constants.map(String)), constants, ({ choice, scale }) => {
      const positions = new Set(constants.flatMap((constant) => scale.where("=", constant)[0] ?? []));
      return this.logic.among(choice, runsOf([...positions].sort((a, b) => a - b).map((at) => at + this.offset)));
    });
  }

  close(): TypedDimension {
    const { logic, meaning } = this;
    const scale = new Scale(this.type, this.constants, this.domains, logic.budget);
    const samples = scale.classes.map(({ sample, grade }): Sample => {
      const value = meaning.kind === "container" ? meaning.examples.get(sample) : toJson(sample);
      return { value, grade: this.grades?.get(sample) ?? (meaning.kind === "order" ? GRADE.plain : grade) };
    });
    if (!this.isFree) samples.unshift({ value: undefined, grade: GRADE.missing });
    const dimension = { variable: this, scale, samples, choice: logic.choice(samples.length) };
    for (const [placeholder, meaningOf] of this.pending) logic.define(placeholder, meaningOf(dimension));
    this.closed = dimension;
    return dimension;
  }

  /** Where it lies on one input. A free value that has no answer there plays no part, so any position will do. */
  positionIn(reading: Reading): number {
    const value = reading.valueOfVariable(this);
    if (!this.closed) throw new Unproven("a value was read before its classes were known, which is a fault in jpack");
    return value instanceof Unknown ? 0 : this.offset + this.closed.scale.positionOf(value as Scalar);
  }

  private claim(key: string, constants: readonly Scalar[], meaning: (dimension: TypedDimension) => Claim): Claim {
    let claim = this.claims.get(key);
    if (claim !== undefined) return claim;
    claim = this.closed ? meaning(this.closed) : this.logic.placeholder();
    this.claims.set(key, claim);
    if (this.closed) return claim;
    this.pending.push([claim, meaning]);
    for (const constant of constants) this.constants.push(constant);
    return claim;
  }
}
