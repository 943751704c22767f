import type { Result } from "../diagnostic/result.ts";
import type { LoadedPack } from "../evaluate/admit.ts";
import { MIB } from "../json/limits.ts";
import type { Source } from "../json/source.ts";

export const FORMAT_VERSION = "1";
export const GRAPH_BYTES = MIB;
export const MOST_NODES = 64;

export interface GraphNode {
  /** A decision id of the project. */
  readonly pack: string;
  readonly description?: string | undefined;
}

/** It has at least one of `fact`, `outputs`, `evidence` and `needsOutcome`. */
export interface Edge {
  readonly from: string;
  readonly to: string;
  /** Where the outcome of `from` is written in the facts of `to`. */
  readonly fact?: string | undefined;
  /** Where the outputs of `from` are written in the facts of `to`, as one object. */
  readonly outputs?: string | undefined;
  /** If `from` gives no outcome, `to` is not evaluated and takes its disposition. */
  readonly needsOutcome?: boolean | undefined;
  /** The requirement of `to` that is present when `from` gives an outcome. */
  readonly evidence?: { readonly id: string; readonly onUnresolved: "unknown" | "absent" } | undefined;
  readonly description?: string | undefined;
}

/** The places in the facts of `to` that are the edge's to fill, whether or not it brings anything. */
export function fedPointers({ fact, outputs }: Edge): string[] {
  return [fact, outputs].filter((pointer) => pointer !== undefined);
}

/** A graph of the right shape. Its references are checked by `planGraph`. Edges keep document order. */
export interface Graph {
  readonly source: Source;
  readonly id: string;
  readonly version: string;
  readonly description?: string | undefined;
  readonly nodes: ReadonlyMap<string, GraphNode>;
  readonly edges: readonly Edge[];
  readonly result: string;
}

/** Gives the pack for a decision id. It fails only if the file cannot be had: an invalid pack is still loaded. */
export type PackLoader = (decisionId: string) => Result<LoadedPack>;
