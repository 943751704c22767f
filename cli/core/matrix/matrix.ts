import type { Location } from "../diagnostic/diagnostic.ts";
import type { Decision } from "../evaluate/disposition.ts";
import type { Evaluator } from "../evaluate/evaluator.ts";
import { JSON_LIMITS, type JsonLimits, MIB } from "../json/limits.ts";
import type { Json } from "../json/value.ts";
import type { Citation } from "./citations.ts";
import type { OpenExpectation } from "./expectation.ts";

export const MATRIX_BYTES = 128 * MIB;
export const MATRIX_ROWS = 200_000;
export const MATRIX_LIMITS: JsonLimits = { ...JSON_LIMITS, rows: MATRIX_ROWS };

export interface ExpectedTarget {
  readonly kind: string;
  readonly name: string;
}

/** Exactly one of `expectedDisposition`, `expectedErrorClass` and `expect` is given. */
export interface Row {
  readonly id: string;
  readonly facts: Json;
  readonly evidenceAvailability?: Json | undefined;
  readonly supportedExtensions?: readonly string[] | undefined;
  /** As written: whether it is legal is found out when the row runs. */
  readonly expectedDisposition?: Json | undefined;
  readonly expectedErrorClass?: string | undefined;
  readonly expectedErrorPhase?: string | undefined;
  /** Null asserts that no target is reported. */
  readonly expectedHandoffTarget?: ExpectedTarget | null | undefined;
  readonly expect?: OpenExpectation | undefined;
  readonly origin?: string | undefined;
  readonly specSection?: string | undefined;
  readonly cites?: readonly Citation[] | undefined;
}

export interface SkimmedMatrix {
  readonly evaluator: Evaluator;
  /**
   * Each row; or just its decision, if it passes and covers nothing that an earlier row does not; or nothing, if it is
   * known to be well formed. `rowAt` builds that one, so that failing rows are never all in memory.
   */
  readonly rows: readonly (Row | Decision | undefined)[];
  rowAt(index: number): Row;
  idAt(index: number): string;
}

export interface Matrix {
  readonly rows: readonly Row[];
  /** Where a row is written. */
  locate(index: number): Location;
  /** Spares a run with this very evaluator the building of `rows`. */
  readonly skimmed?: SkimmedMatrix;
}
