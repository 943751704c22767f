import { Frame } from "../../formula/compile.ts";
import type { InputRecord } from "../../formula/extension.ts";
import { inputsReader } from "../../formula/prepare.ts";
import { RecordValue, toJson, type Unknown, type Value } from "../../formula/value.ts";
import { tokensOf } from "../../json/pointer.ts";
import { equalityKey } from "../../json/stringify.ts";
import type { Json } from "../../json/value.ts";
import type { Budget } from "../logic/budget.ts";
import type { Choice, Claim, Logic, Point } from "../logic/logic.ts";
import type { Case, Symbolic, Term } from "./symbolic.ts";
import type { Variable } from "./variable.ts";

const readers = new WeakMap<InputRecord, ReturnType<typeof inputsReader>>();
const VALUE_STEPS = 30;
/** The evaluator charges ahead for work that it then refuses to do. */
const MOST_CHARGED = 10_000;

/** Charges the evaluator's work to the analysis too, so that a search over long lists comes to an end. */
export class MeteredFrame extends Frame {
  private readonly budget: Budget;

  constructor(budget: Budget) {
    super();
    this.budget = budget;
  }

  override spend(units: number): void {
    super.spend(units);
    this.budget.spend(Math.min(units, MOST_CHARGED));
  }
}

/** One real input, with the true values of the free variables. Each is computed when it is first asked for. */
export class Reading {
  readonly point: Point;
  readonly holds: (claim: Claim) => boolean;
  private readonly facts: Json;
  private readonly logic: Logic;
  private readonly inputs = new Map<InputRecord, Value>();
  private readonly values = new Map<object, Value>();

  constructor(logic: Logic, facts: Json, positionOf: (choice: Choice, reading: Reading) => number) {
    const positions = new Map<Choice, number>();
    this.logic = logic;
    this.facts = facts;
    this.point = (choice) => {
      const position = positions.get(choice) ?? positionOf(choice, this);
      positions.set(choice, position);
      return position;
    };
    this.holds = logic.truthsAt(this.point);
  }

  /** It throws as the evaluator's reader does, if the facts are not as declared. */
  input(tree: InputRecord, pointer: string): Value {
    let inputs = this.inputs.get(tree);
    if (inputs === undefined) {
      const read = readers.get(tree) ?? inputsReader(tree);
      readers.set(tree, read);
      const frame = new MeteredFrame(this.logic.budget);
      inputs = read(this.facts, frame);
      this.inputs.set(tree, inputs);
    }
    return tokensOf(pointer).reduce((record, name) => (record as RecordValue | Unknown).member(name), inputs);
  }

  valueOfVariable(variable: Variable): Value {
    return this.computed(variable);
  }

  valueOfSymbolic({ cases }: Symbolic): Value {
    return this.valueOfTerm((cases.find(({ when }) => this.holds(when)) as Case).term);
  }

  valueOfTerm(term: Term): Value {
    switch (term.kind) {
      case "gap":
      case "constant":
        return term.value;
      case "variable":
        return this.computed(term.variable);
      case "opaque":
        return this.computed(term.opaque);
      case "list":
        return term.items.filter(({ when }) => this.holds(when)).map(({ value }) => this.valueOfSymbolic(value));
      case "record": {
        const values = Array.from(term.members.values(), (value) => this.valueOfSymbolic(value));
        return new RecordValue([...term.members.keys()], values);
      }
    }
  }

  areSame(one: Term, other: Term): boolean {
    return equalityKey(toJson(this.valueOfTerm(one))) === equalityKey(toJson(this.valueOfTerm(other)));
  }

  computed(source: { readonly read: (reading: Reading) => Value }): Value {
    let value = this.values.get(source);
    if (value === undefined) {
      this.logic.budget.spend(VALUE_STEPS);
      value = source.read(this);
      this.values.set(source, value);
    }
    return value;
  }
}
