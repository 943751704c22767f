import type { Result } from "../diagnostic/result.ts";
import { type Decision, decisionKey } from "../evaluate/disposition.ts";
import { compile, type Evaluator } from "../evaluate/evaluator.ts";
import type { Truth } from "../evaluate/truth.ts";
import { Compiler, Frame } from "../formula/compile.ts";
import type { FactsExtension } from "../formula/extension.ts";
import { LimitReached, Budget as WorkLimit } from "../formula/limits.ts";
import { InputFault, inputsReader } from "../formula/prepare.ts";
import type { Checked } from "../formula/syntax.ts";
import type { Row, Table } from "../formula/table.ts";
import { type FindRows, rowFinder } from "../formula/table-run.ts";
import { Unknown, unknownIn } from "../formula/value.ts";
import type { Json } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import { Unproven } from "./logic/budget.ts";
import type { Witness } from "./space/witness.ts";

const UNCONFIRMED = "the evaluator did not confirm a witness, which is a fault in jpack";

/** Tells decisions apart by all but their outputs. */
export function endingKey({ outputs: _, ...ending }: Decision): string {
  return decisionKey(ending);
}

/** The evaluator's own compiler, on parts of a pack's formulas that no decision shows. */
class FormulaReplay {
  readonly compiler: Compiler;
  private readonly frames = new WeakMap<Witness, Frame>();
  private readonly compute: (facts: Json, frame: Frame) => void;

  constructor({ dialect, tree, formulas }: FactsExtension) {
    this.compiler = new Compiler(dialect, new Map(formulas.map(({ name }, position) => [name, position])));
    const readInputs = inputsReader(tree);
    // Nothing that an author writes can name a condition.
    const bodies = formulas.map(({ body, isCondition }) => (isCondition ? undefined : this.compiler.expression(body)));
    this.compute = (facts, frame) => {
      frame.inputs = readInputs(facts, frame);
      for (const body of bodies) frame.formulas.push(body?.(frame) ?? Unknown.NULL);
    };
  }

  on<T>(witness: Witness, look: (frame: Frame) => T): T {
    const frame = new Frame(witness.evidence);
    try {
      const known = this.frames.get(witness);
      if (known) Object.assign(frame, { inputs: known.inputs, formulas: known.formulas });
      else this.compute(witness.facts, frame);
      this.frames.set(witness, frame);
      return look(frame);
    } catch (error) {
      if (error instanceof InputFault || error instanceof LimitReached)
        throw new Unproven("the evaluator refused a witness");
      throw error;
    }
  }
}

/**
 * Runs witnesses through the real evaluator. One that does not do as predicted ends the proof. One that rests on
 * assumptions cannot be run, and says so itself.
 */
export class Replay {
  readonly pack: Pack;
  private readonly declared: ReadonlySet<string>;
  private readonly finders = new WeakMap<Table, FindRows>();
  private compiled: Evaluator | undefined;
  private compiledFormulas: FormulaReplay | undefined;

  constructor(pack: Pack) {
    this.pack = pack;
    this.declared = new Set(pack.evidenceRequirements.map(({ id }) => id));
  }

  get evaluator(): Evaluator {
    this.compiled ??= compile(this.pack);
    return this.compiled;
  }

  /** The pack sees only the evidence that it declares, and has the extensions that it requires. */
  answer({ facts, evidence }: Witness): Result<Decision> {
    const own = Object.keys(evidence).every((id) => this.declared.has(id))
      ? evidence
      : Object.fromEntries(Object.entries(evidence).filter(([id]) => this.declared.has(id)));
    return this.evaluator.decide(facts, own, this.pack.requiredExtensions);
  }

  decide(witness: Witness): Decision {
    const answer = this.answer(witness);
    if (!answer.ok) throw new Unproven(`the evaluator refused a witness: ${answer.refusal.message}`);
    return answer.value;
  }

  confirm(witness: Witness, isExpected: (decision: Decision) => boolean): Witness {
    if (witness.assumes || isExpected(this.decide(witness))) return witness;
    throw new Unproven(UNCONFIRMED);
  }

  confirmEnding(witness: Witness, expected: Decision): Witness {
    return this.confirm(witness, (decision) => endingKey(decision) === endingKey(expected));
  }

  /** These rows of the table all hold. If none is named, every row of it is false. */
  confirmRows(witness: Witness, table: Table, rows: readonly number[]): Witness {
    if (witness.assumes) return witness;
    const { formulas } = this;
    const part = rows.length > 0 ? { ...table, order: rows } : table;
    const find = this.finders.get(part) ?? rowFinder({ ...part, hitPolicy: "collect" }, formulas.compiler);
    this.finders.set(part, find);
    const holding = formulas.on(witness, find);
    if (holding instanceof Unknown || holding.length !== rows.length) throw new Unproven(UNCONFIRMED);
    return witness;
  }

  /** The truth of a row that stands, or might stand, in the table. */
  rowTruth(table: Table, row: Row): (witness: Witness) => Truth {
    const { formulas } = this;
    const find = rowFinder({ ...table, rows: [row], order: [0] }, formulas.compiler);
    return (witness) => {
      const holding = formulas.on(witness, find);
      return holding instanceof Unknown ? "unknown" : holding.length > 0 ? "true" : "false";
    };
  }

  /** The expression must be unknown on the witness. */
  whyUnknown(witness: Witness, node: Checked): string {
    const { formulas } = this;
    const value = formulas.on(witness, formulas.compiler.expression(node));
    const gap = unknownIn(value, new WorkLimit(Number.POSITIVE_INFINITY), ({ isMissing }) => !isMissing);
    if (!gap) throw new Unproven(UNCONFIRMED);
    const [reason = "a value is null"] = gap.origins().flatMap((origin) => ("reason" in origin ? origin.reason : []));
    return reason;
  }

  private get formulas(): FormulaReplay {
    this.compiledFormulas ??= new FormulaReplay(this.pack.facts as FactsExtension);
    return this.compiledFormulas;
  }
}
