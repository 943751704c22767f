import type { Result } from "../diagnostic/result.ts";
import { type Decision, decisionKey } from "../evaluate/disposition.ts";
import { compile, type Evaluator } from "../evaluate/evaluator.ts";
import type { Truth } from "../evaluate/truth.ts";
import { Compiler, type Evaluate, Frame } from "../formula/compile.ts";
import type { FactsExtension, Formula } from "../formula/extension.ts";
import { LimitReached, Budget as WorkLimit } from "../formula/limits.ts";
import { InputFault, inputsReader } from "../formula/prepare.ts";
import type { Checked } from "../formula/syntax.ts";
import type { Row, Table } from "../formula/table.ts";
import { compileCells, type FindRows, rowFinder, type TableCells } from "../formula/table-run.ts";
import { Unknown, unknownIn } from "../formula/value.ts";
import type { Pack } from "../pack/pack.ts";
import { Unproven } from "./logic/budget.ts";
import type { Witness } from "./space/witness.ts";

const UNCONFIRMED = "the evaluator did not confirm a witness, which is a fault in jpack";

/** Tells decisions apart by all but their outputs. */
export function endingKey({ outputs: _, ...ending }: Decision): string {
  return decisionKey(ending);
}

/** A frame with the same inputs and formulas, and its own variables and limit. */
function sharing({ evidence, inputs, formulas }: Frame): Frame {
  return Object.assign(new Frame(evidence), { inputs, formulas });
}

/** The evaluator's own compiler, for parts of a pack's formulas. It computes a formula only when one of them reads it. */
class FormulaReplay extends Compiler {
  private readonly extension: FactsExtension;
  private readonly readInputs: ReturnType<typeof inputsReader>;
  private readonly frames = new WeakMap<Witness, Frame>();
  private readonly bodies: Evaluate[] = [];

  constructor(extension: FactsExtension) {
    super(extension.dialect);
    this.extension = extension;
    this.readInputs = inputsReader(extension.tree);
  }

  override expression(node: Checked): Evaluate {
    if (node.kind !== "formula") return super.expression(node);
    const { formulas } = this.extension;
    const position = formulas.findIndex(({ name }) => name === node.name);
    return (frame) => {
      this.bodies[position] ??= this.expression((formulas[position] as Formula).body);
      frame.formulas[position] ??= this.bodies[position](sharing(frame));
      return frame.formulas[position];
    };
  }

  on<T>(witness: Witness, look: (frame: Frame) => T): T {
    try {
      const known = this.frames.get(witness);
      const frame = known ? sharing(known) : new Frame(witness.evidence);
      if (!known) frame.inputs = this.readInputs(witness.facts, frame);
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
  private readonly cells = new WeakMap<Table, TableCells>();
  private compiled: Evaluator | undefined;
  private compiledFormulas: FormulaReplay | undefined;

  /** `evaluator` spares compiling the pack again. */
  constructor(pack: Pack, evaluator?: Evaluator) {
    this.pack = pack;
    this.compiled = evaluator;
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
    // The rules made from the table settle this much sooner than a walk of its rows.
    if (rows.length === 0 && table === this.pack.tables?.decision && this.pack.facts?.outputs.length === 0) {
      return this.confirm(witness, ({ disposition }) => disposition.reasons.includes("no-match"));
    }
    const find = rows.length > 0 ? this.finderAmong(table, rows) : this.finderIn(table);
    const holding = this.formulas.on(witness, find);
    if (holding instanceof Unknown || holding.length !== rows.length) throw new Unproven(UNCONFIRMED);
    return witness;
  }

  /** The truth of a row that stands, or might stand, in the table. */
  rowTruth(table: Table, row: Row): (witness: Witness) => Truth {
    const { formulas } = this;
    const find = rowFinder({ ...table, rows: [row], order: [0] }, compileCells(table, formulas));
    return (witness) => {
      const holding = formulas.on(witness, find);
      return holding instanceof Unknown ? "unknown" : holding.length > 0 ? "true" : "false";
    };
  }

  /** The expression must be unknown on the witness. */
  whyUnknown(witness: Witness, node: Checked): string {
    const { formulas } = this;
    const value = formulas.on(witness, formulas.expression(node));
    const gap = unknownIn(value, new WorkLimit(Number.POSITIVE_INFINITY), ({ isMissing }) => !isMissing);
    if (!gap) throw new Unproven(UNCONFIRMED);
    const [reason = "a value is null"] = gap.origins().flatMap((origin) => ("reason" in origin ? origin.reason : []));
    return reason;
  }

  private finderIn(table: Table): FindRows {
    const find = this.finders.get(table) ?? this.finderAmong(table, table.order);
    this.finders.set(table, find);
    return find;
  }

  /** A row may be in many findings, so each cell is compiled once for them all. */
  private finderAmong(table: Table, rows: readonly number[]): FindRows {
    const cells = this.cells.get(table) ?? compileCells(table, this.formulas);
    this.cells.set(table, cells);
    return rowFinder({ ...table, order: rows, hitPolicy: "collect" }, cells);
  }

  private get formulas(): FormulaReplay {
    this.compiledFormulas ??= new FormulaReplay(this.pack.facts as FactsExtension);
    return this.compiledFormulas;
  }
}
