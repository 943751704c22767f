// Every type that `jpack/node` promises, beside those of the main entry.
import type {
  Decision,
  Evidence,
  ExplainedDecision,
  PackTypes,
  ParsedFacts,
  Problem,
  Reason,
  Result,
  Target,
  Untyped,
  Values,
} from "./api.ts";

export interface ProjectOptions {
  /**
   * Takes each record in place of the trail's file. The answer waits for it, and if it throws there is no decision.
   * `json` is the same record as text, in which no number is rounded.
   */
  readonly onRecord?: (record: Readonly<Record<string, unknown>>, json: string) => unknown;
  /** Keeps the trail in this folder, and not in the project. */
  readonly auditDir?: string;
  /** The extensions that the caller implements. */
  readonly supportedExtensions?: readonly string[];
}

export interface DecideOptions<Types extends PackTypes = Untyped> {
  readonly evidence?: Types["evidence"];
  /** Your own name for the case, kept in its record. */
  readonly ref?: string;
  /** Decide without recording. */
  readonly rehearsal?: boolean;
  readonly explain?: boolean;
  /** For a graph, in place of facts and evidence that all nodes share. */
  readonly inputs?: { readonly [node: string]: { readonly facts?: unknown; readonly evidence?: Evidence } };
  /** Needed only where a pack and a graph have the same id. */
  readonly kind?: "pack" | "graph";
}

export interface DocumentIdentity {
  readonly id: string;
  readonly version: string;
  readonly digest: string;
}

export interface ProjectDecision<Outcome extends string = string, Outputs = Values>
  extends Decision<Outcome, Outputs>,
    Partial<Pick<ExplainedDecision, "explanation" | "values">> {
  /** Facts whose type can never match. For a graph, each names its node. */
  readonly warnings?: readonly (ExplainedDecision["warnings"][number] & { readonly node?: string })[];
  readonly rehearsal?: true;
  /** One of these two is present. */
  readonly pack?: DocumentIdentity;
  readonly graph?: DocumentIdentity;
  /** For a graph: every node that asks for one. */
  readonly handoffs?: readonly {
    readonly node: string;
    readonly triggeredBy: readonly Reason[];
    readonly target?: Target;
    readonly routes?: readonly Target[];
  }[];
  /** Where the decision stands in a chained trail. */
  readonly record?: { readonly trail: string; readonly sequence: number };
  /** What fell short in recording it, such as `JPS-AUDIT-UNSIGNED`. */
  readonly diagnostics?: readonly Problem[];
}

/** The project as it was when it was opened. */
export interface Project {
  decide<Types extends PackTypes = Untyped>(
    id: string,
    facts: Types["facts"] | ParsedFacts,
    options?: DecideOptions<Types>,
  ): Promise<
    Result<ProjectDecision<Types["outcome"], Types extends { readonly outputs: infer Outputs } ? Outputs : Values>>
  >;
}
