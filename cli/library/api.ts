// Every type that the package promises. This file imports nothing, so no inner type can leak through it.

/** A place in a document. Lines and columns count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface Problem {
  /** Starts with `JPS-`. */
  readonly code: string;
  readonly message: string;
  readonly hint?: string;
  readonly location?: Location;
}

/** Why there is no answer. A refusal is never a decision. */
export interface Refusal extends Problem {
  /** Present if it is an evaluation error of Core §8.4. */
  readonly errorClass?:
    | "pack-not-conformant"
    | "malformed-input"
    | "unsupported-required-extension"
    | "resource-exhaustion";
  /** Each fault of an invalid pack or graph. */
  readonly diagnostics?: readonly Problem[];
}

export type Result<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly refusal: Refusal };

export type Evidence = { readonly [requirement: string]: "present" | "absent" | "unknown" | undefined };

/** What `jpack types` prints for a pack or a graph. */
export interface PackTypes {
  readonly facts: unknown;
  readonly evidence: object;
  readonly outcome: string;
  readonly outputs?: object;
}

/** A number is a decimal string, a date is ISO text, and `null` is no value. */
export type Value = string | boolean | null | readonly Value[] | Values;

export interface Values {
  readonly [name: string]: Value;
}

type OutputsOf<Types> = Types extends { readonly outputs: infer Outputs } ? Outputs : Values;

export interface Untyped extends PackTypes {
  readonly evidence: Evidence;
}

declare const parsed: unique symbol;

/** Facts from `parseFacts`, with every number as it was written. */
export interface ParsedFacts {
  readonly [parsed]: true;
}

export type Reason =
  "conflict" | "exception-escalation" | "missing-required-evidence" | "no-match" | "not-applicable" | "unknown";

export interface Target {
  readonly kind: "human-role" | "queue" | "system";
  readonly name: string;
}

/** Core §8.3. Only kind `outcome` is an answer to the pack's question. */
export type Disposition<Outcome extends string = string> = {
  readonly reasons: readonly Reason[];
  readonly handoff: {
    readonly state: "none" | "requested";
    readonly triggeredBy?: readonly Reason[];
    readonly routes?: readonly Target[];
  };
} & (
  | { readonly kind: "outcome"; readonly outcomeId: Outcome }
  | { readonly kind: "not-applicable" | "unresolved"; readonly outcomeId?: undefined }
);

export interface Decision<Outcome extends string = string, Outputs = Values> {
  readonly disposition: Disposition<Outcome>;
  /** The disposition's RFC 8785 text. */
  readonly canonical: string;
  readonly handoffTarget?: Target;
  /** Present for an outcome of a pack that declares outputs. */
  readonly outputs?: Outputs;
}

export interface Explanation {
  readonly causes: readonly {
    /** Where the rule, exception or requirement stands in the pack. */
    readonly pointer: string;
    readonly message: string;
    readonly comparisons: readonly {
      readonly condition: string;
      readonly result: "true" | "false" | "unknown";
      readonly found: string;
    }[];
  }[];
  /** When no rule held: why the nearest did not, and how many others there are. */
  readonly nearest?: Explanation["causes"];
  readonly leftOut?: number;
  /** The formulas behind the causes and the outputs, down to the inputs. The values are worded for a person. */
  readonly formulas?: readonly {
    readonly name: string;
    readonly formula: string;
    readonly value: string;
    readonly inputs: readonly { readonly path: string; readonly value: string }[];
  }[];
  /** For reason `unknown`: the fact pointers and evidence ids to supply next. */
  readonly needs?: { readonly facts: readonly string[]; readonly evidence: readonly string[] };
}

export interface ExplainedDecision<Outcome extends string = string, Outputs = Values>
  extends Decision<Outcome, Outputs> {
  /** For a pack with formulas: the value of each. */
  readonly values?: Values;
  readonly explanation: Explanation;
  /** Facts whose type can never match, such as a number where the pack needs a decimal string. */
  readonly warnings: readonly { readonly path: string; readonly message: string; readonly hint?: string }[];
}

export interface Pack<Types extends PackTypes = Untyped> {
  readonly id: string;
  readonly version: string;
  /** `sha256:` and the hash of the pack as it was given, as in a lock or a record. */
  readonly digest: string;
  /** The answer is frozen, and may be shared between calls. */
  decide(
    facts: Types["facts"] | ParsedFacts,
    evidence?: Types["evidence"],
  ): Result<Decision<Types["outcome"], OutputsOf<Types>>>;
  explain(
    facts: Types["facts"] | ParsedFacts,
    evidence?: Types["evidence"],
  ): Result<ExplainedDecision<Types["outcome"], OutputsOf<Types>>>;
}

export interface TextOptions {
  /** The file name that locations give. */
  readonly name?: string;
}

export interface PackOptions extends TextOptions {
  /** The extensions that the caller implements. A pack that requires another refuses to decide. */
  readonly supportedExtensions?: readonly string[];
}

export interface MatrixRun {
  readonly summary: { readonly total: number; readonly passed: number; readonly mismatched: number };
  readonly rows: readonly {
    readonly id: string;
    readonly status: "passed" | "mismatch";
    readonly detail?: string;
    readonly location?: Location;
    readonly explanation?: Explanation;
  }[];
  readonly coverage: readonly {
    readonly probe: string;
    readonly status: "covered" | "missing";
    readonly detail: string;
  }[];
  /** For a spreadsheet: ignored columns, and facts without a column. */
  readonly notes: readonly string[];
}

export interface GraphRun<Outcome extends string = string, Outputs = Values> extends Decision<Outcome, Outputs> {
  /** Every node, in run order. Any of them may ask for a handoff. */
  readonly nodes: readonly (ExplainedDecision & {
    readonly node: string;
    /** Present if it was not evaluated: the node whose outcome it needed. The disposition and any handoff are that node's. */
    readonly skippedBy?: string;
  })[];
}

type InputsOf<Types> = Types extends { readonly inputs: infer Inputs }
  ? Inputs
  : { readonly [node: string]: { readonly facts?: unknown; readonly evidence?: Evidence } };

/** Its decision is that of its result node. */
export interface Graph<Types extends PackTypes = Untyped> {
  readonly id: string;
  readonly version: string;
  /** Gives every node the same facts, and each the evidence that it declares. */
  decide(
    facts: Types["facts"] | ParsedFacts,
    evidence?: Types["evidence"],
  ): Result<GraphRun<Types["outcome"], OutputsOf<Types>>>;
  /** Gives each node its own. */
  run(inputs: InputsOf<Types>): Result<GraphRun<Types["outcome"], OutputsOf<Types>>>;
}

/** An input that shows something. Its facts are JSON text, because a JavaScript number might round them. */
export interface Witness {
  readonly factsJson: string;
  readonly evidence: Evidence;
  /** Present if no real input was found: the values that formulas would need to have, by name, as JSON text. */
  readonly assumesJson?: string;
}

export interface Analysis {
  /** Whatever is listed is so, unless its witness assumes something. Only if this is true is nothing left out. */
  readonly exact: boolean;
  /** Why it is not exact. */
  readonly reason?: string;
  readonly dispositions: readonly {
    readonly disposition: Disposition;
    readonly handoffTarget?: Target;
    readonly witness: Witness;
  }[];
  readonly findings: readonly {
    /** Such as `conflict`, `gap` or `dead-rule`. */
    readonly kind: string;
    readonly severity: "warning" | "note";
    /** Where it stands in the pack. */
    readonly pointer: string;
    readonly message: string;
    readonly witness?: Witness;
  }[];
}
