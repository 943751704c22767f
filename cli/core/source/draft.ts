import type { HitPolicy } from "../formula/table.ts";
import type { Written } from "./written.ts";

export interface DraftInput {
  readonly name: Written;
  readonly type: Written;
  readonly note?: Written | undefined;
}

export interface DraftFormula {
  readonly name: Written;
  readonly formula: Written;
  readonly note?: Written | undefined;
}

export interface DraftOutcome {
  readonly id: Written;
  readonly label: Written;
  readonly note?: Written | undefined;
}

export interface DraftColumn {
  readonly expression: Written;
  /** What a DMN model shows above the column, where that is not the expression. */
  readonly label?: Written | undefined;
}

export interface DraftOutput {
  readonly name: Written;
  /** DMN: the value when every row is false. */
  readonly fallback?: Written | undefined;
  /** DMN: the column's values, most important first. */
  readonly order?: Written | undefined;
}

export interface DraftRow {
  readonly start: Written;
  readonly id?: Written | undefined;
  readonly why?: Written | undefined;
  readonly tests: readonly Written[];
  readonly values: readonly Written[];
}

export interface DraftTable {
  readonly name: Written;
  readonly hitPolicy: HitPolicy;
  readonly columns: readonly DraftColumn[];
  readonly outputs: readonly DraftOutput[];
  readonly rows: readonly DraftRow[];
}

export const SETTINGS = ["id", "version", "title", "question", "description", "handoff", "dialect", "final"] as const;
export type SettingName = (typeof SETTINGS)[number];

/** Where a policy's outcome comes from: its Decision table, or the decisions that a DMN model ends in. */
export type Conclusion =
  | { readonly dialect: "jpack"; readonly table: DraftTable }
  | { readonly dialect: "dmn"; readonly finals: readonly Written[] };

/** A policy as it was written, in any format: its parts are known, but no formula or cell has been read. */
export interface Draft {
  readonly start: Written;
  readonly settings: Readonly<Partial<Record<SettingName, Written>>>;
  /** Those named `evidence:<id>` are evidence requirements. */
  readonly inputs: readonly DraftInput[];
  readonly formulas: readonly DraftFormula[];
  readonly tables: readonly DraftTable[];
  readonly outcomes?: readonly DraftOutcome[] | undefined;
  readonly conclusion: Conclusion;
}
