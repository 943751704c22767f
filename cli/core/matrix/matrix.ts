import type { Location } from "../diagnostic/diagnostic.ts";
import type { Decision } from "../evaluate/disposition.ts";
import type { Evaluator } from "../evaluate/evaluator.ts";
import { JSON_LIMITS, type JsonLimits, MIB } from "../json/limits.ts";
import type { Json, JsonObject } from "../json/value.ts";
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
  /** By name. An output that is left out is not tested. */
  readonly expectedOutputs?: JsonObject | undefined;
  readonly expect?: OpenExpectation | undefined;
  readonly origin?: string | undefined;
  readonly specSection?: string | undefined;
  readonly cites?: readonly Citation[] | undefined;
}

/** One object stands for all the rows that expect the same and get the same other answer. */
export interface Miss {
  readonly thresholdsMet: Set<string>;
}

export interface SkimmedMatrix {
  readonly evaluator: Evaluator;
  /**
   * Each row, or what stands for it. A row that covers nothing new is just its decision if it passes, and its `Miss` if
   * it fails. Any other that is known to be well formed is left for `rowAt` to build.
   */
  readonly rows: readonly (Row | Decision | Miss | undefined)[];
  rowAt(index: number): Row;
  /** Where a row is written, without an excerpt. */
  placeAt(index: number): Location;
  idAt(index: number): string;
}

export interface Matrix {
  readonly rows: readonly Row[];
  /** Where a row is written. */
  locate(index: number): Location;
  /** Spares a run with this very evaluator the building of `rows`. */
  readonly skimmed?: SkimmedMatrix;
}
