import type { Finding } from "../diagnostic/finding.ts";
import type { JsonObject } from "../json/value.ts";
import type { Exactness } from "./logic/budget.ts";
import type { Witness } from "./space/witness.ts";

export const FINDING_KINDS = [
  "conflict",
  "overlap",
  "gap",
  "dead-rule",
  "dead-exception",
  "redundant-rule",
  "unreachable-outcome",
  "unknown-formula",
  "mixed-types",
  "unread-edge",
  "impossible-value",
  "refused-value",
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

export interface AnalysisFinding extends Finding<FindingKind> {
  readonly severity: "warning" | "note";
  /** Where it is, in the pack or the graph. */
  readonly pointer: string;
  /** The name of the table that it is about. */
  readonly table?: string;
  /** Ids of rules or exceptions, or of a table's rows. */
  readonly rules?: readonly string[];
  /** For a dead row: the rows before it that take all of its inputs. */
  readonly maskedBy?: readonly string[];
  /** For a gap in a table: the tests of a row that fills it, by header. */
  readonly cells?: JsonObject;
  readonly when?: string;
  /** In a graph, it is what the node is given. */
  readonly witness?: Witness;
  /** In a graph: the inputs that lead to the witness. */
  readonly inputs?: JsonObject;
  /** Facts and evidence that do as `inputs` do, if every node is given them. */
  readonly shared?: Witness;
  /** Present if it was found in a whole graph. Unless it is a refused value, `pointer` is then in this node's pack. */
  readonly node?: string;
  /** The node's pack has it alone too. */
  readonly alsoInPack?: true;
  /** For a pack's finding: it is proven that none of the graphs that use the pack can reach it. */
  readonly reachableInGraphs?: false;
}

/** What a search found, and how far it got. */
export interface Findings extends Exactness {
  readonly findings: readonly AnalysisFinding[];
  /** If it is not exact: the kinds of which there may be more, or fewer, than it lists. Left out, all of them. */
  readonly inexactKinds?: readonly FindingKind[];
}

/** Whether the findings of these kinds are proven to be all that there are. */
export function isExactFor(kinds: readonly FindingKind[], analysis: Omit<Findings, "findings">): boolean {
  const { exact, inexactKinds = FINDING_KINDS } = analysis;
  return exact || !kinds.some((kind) => inexactKinds.includes(kind));
}

/** Leaves out that a dead rule is redundant too, which tells a reader nothing. */
export function withoutEchoes(findings: readonly AnalysisFinding[]): AnalysisFinding[] {
  const dead = new Set(findings.filter(({ kind }) => kind === "dead-rule").map(({ pointer }) => pointer));
  return findings.filter(({ kind, pointer }) => kind !== "redundant-rule" || !dead.has(pointer));
}
