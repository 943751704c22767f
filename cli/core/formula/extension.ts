// What a pack holds once its `jpack.facts` is loaded. Only types are here, so that a pack without it loads no code.
import type { Result } from "../diagnostic/result.ts";
import type { Json, JsonObject } from "../json/value.ts";
import type { Dialect } from "./parser.ts";
import type { Cell, Checked, Span } from "./syntax.ts";
import type { Table } from "./table.ts";
import type { Type } from "./type.ts";
import type { Value } from "./value.ts";

export type InputType = "text" | "boolean" | "integer" | "decimal" | "date" | "date-time";

export interface Input {
  /** As declared: `members[].born`, or a JSON Pointer. */
  readonly name: string;
  /** Its members' names from the top, with `null` for "each item". */
  readonly steps: readonly (string | null)[];
  /** Where the facts hold it. Undefined inside a list. */
  readonly pointer: string | undefined;
  readonly type: InputType;
  /** The type and domain as written: `integer [1..20]`. The domain's spans count in this text. */
  readonly declaration: string;
  /** All of its operands are literals of the input's type, and its tests are `compare` or `range`. */
  readonly domain: Cell<Checked>;
}

/** The declared inputs as one tree, which has the shape of the facts. */
export type InputTree =
  { readonly kind: "input"; readonly input: Input } | { readonly kind: "list"; readonly item: InputTree } | InputRecord;

export interface InputRecord {
  readonly kind: "record";
  readonly members: ReadonlyMap<string, InputTree>;
}

export interface Formula {
  readonly name: string;
  /** From `conditions`: rules can read it, but formulas cannot, and it is not among the `values`. */
  readonly isCondition: boolean;
  /** As it stands in the pack. The spans of `body` count in it, if it is text. */
  readonly definition: Json;
  /** `body.type` is the formula's type. */
  readonly body: Checked;
}

export interface FactsExtension {
  readonly dialect: Dialect;
  /** In the order of the pack. */
  readonly inputs: readonly Input[];
  readonly tree: InputRecord;
  /** Each comes after those that it uses. */
  readonly formulas: readonly Formula[];
  /** The formulas' names, in the order of the pack, without the conditions. */
  readonly names: readonly string[];
  /** Names of formulas, or of inputs at the top of the facts. */
  readonly outputs: readonly { readonly name: string; readonly type: Type }[];
  /** Compiles it, or a changed copy of it. */
  readonly language: FormulaLanguage;
}

/** A comparison of a rule, as far as the extension must know it. */
export interface RuleRead {
  /** Where the comparison stands in the pack. */
  readonly pointer: string;
  readonly path: string;
  readonly isOrdered: boolean;
  /** Each with its pointer in the pack. */
  readonly operands: readonly { readonly pointer: string; readonly value: Json }[];
}

/** Something wrong with the extension. */
export interface ExtensionFault {
  /** Follows `JPS-SEMANTIC-FACTS-`. */
  readonly code: "SHAPE" | "INPUT" | "FORMULA" | "OUTPUT" | "POINTER" | "OPERAND";
  /** In the pack. */
  readonly pointer: string;
  /** The member's name, or a part of the string that is its value. */
  readonly part?: "name" | Span | undefined;
  readonly message: string;
  readonly hint?: string | undefined;
}

/** One formula's part in an explanation. */
export interface Derivation {
  readonly name: string;
  /** The formula's text, or a few words for a table. */
  readonly formula: string;
  /** For a person: the value, `missing`, or `unknown` and why. */
  readonly value: string;
  /** The inputs that it reads itself, each with its value for a person. */
  readonly inputs: readonly { readonly path: string; readonly value: string }[];
}

export interface Needs {
  /** Pointers to absent inputs. */
  readonly facts: readonly string[];
  readonly evidence: readonly string[];
}

/** The inputs and formulas of one decision. Nothing in it is shared with another. */
export interface Computation {
  /** What a rule finds at the pointer of this position, or undefined if that is missing or unknown. */
  read(position: number): Json | undefined;
  /** Undefined if one of them is unknown. */
  outputs(): JsonObject | undefined;
  /** The names of the outputs that are unknown. */
  unknownOutputs(): readonly string[];
  values(): JsonObject;
  /** The value at a pointer into the prepared facts, as formulas see it. */
  at(pointer: string): Value;
  /** The facts on which Core alone reaches the same disposition. */
  prepared(): JsonObject;
  /** What is lacking for the value at `pointer` to be known. */
  needs(pointer: string): Needs;
  /** The value at `pointer` for a person, or why there is none. */
  describe(pointer: string): string;
  /** The formulas behind these pointers and all that they use, each once, the outermost first. */
  derivations(pointers: readonly string[]): readonly Derivation[];
  trial(table: Table): TableTrial;
}

/** How a table's cells come out in one decision. */
export interface TableTrial {
  /** Of one cell or, without a column, of the whole row. */
  truthOf(row: number, column?: number): "true" | "false" | "unknown";
  /** The column's value, for a person. */
  describe(column: number): string;
  /** The column's value, if it is a number, and the numbers that a cell compares it with. Both are rounded. */
  numberAt(column: number): number | undefined;
  operands(row: number, column: number): readonly number[];
  /** The inputs that a cell compares its column with. */
  inputsOf(row: number, column: number): Derivation["inputs"];
  /** The pointers of the formulas that a cell and its header use. */
  reads(row: number, column: number): readonly string[];
}

/** A refusal's evaluation error is left for the caller to add. */
export type Program = (facts: Json, evidence: Json | undefined) => Result<Computation>;

export interface FormulaLanguage {
  /** `value` is the extension's in the pack. There is no extension if there are faults. */
  read(
    value: Json,
    reads: readonly RuleRead[],
    evidence: readonly string[],
  ): FactsExtension | readonly ExtensionFault[];
  /** `pointers` are those that the rules read. */
  compile(extension: FactsExtension, pointers: readonly string[]): Program;
}
