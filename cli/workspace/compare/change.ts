import { casesIn } from "../../core/analysis/compare/cases.ts";
import { comparePacks, type PackComparison, type Transition } from "../../core/analysis/compare/compare.ts";
import { ok, type Result } from "../../core/diagnostic/result.ts";
import { evaluatorVersionFor } from "../../core/pack/versions.ts";
import { digestOf } from "../../host/digest.ts";
import type { NamedPack } from "../choose.ts";
import { isSameText } from "./history.ts";
import type { CaseReport, CaseSource } from "./real-cases.ts";

export interface PackSide {
  readonly path: string;
  readonly packId?: string | undefined;
  readonly packVersion?: string | undefined;
  readonly digest: string;
}

export interface CountedTransition extends Transition {
  /** With real cases: how many of them make this transition, and the ids of the first few. */
  readonly count?: number;
  readonly examples?: readonly string[];
}

export interface Change extends PackComparison, Partial<Omit<CaseReport, "notes">> {
  readonly evaluatorSpecVersion?: string;
  readonly differentDecisions?: true | undefined;
  readonly old?: PackSide | undefined;
  readonly new?: PackSide | undefined;
  readonly transitions: readonly CountedTransition[];
}

export interface ChangeOptions {
  readonly cases: CaseSource | undefined;
  readonly supportedExtensions: readonly string[];
  /** Things to tell the user once are added to it. */
  readonly notes: Set<string>;
}

const MOST_EXAMPLES = 5;

export function sideOf({ path, loaded: { packId, packVersion, source } }: NamedPack): PackSide {
  return { path, packId: packId || undefined, packVersion: packVersion || undefined, digest: digestOf(source.bytes) };
}

/** Fails with the validator's report if either pack is invalid. */
export async function changeBetween(old: NamedPack, next: NamedPack, options: ChangeOptions): Promise<Result<Change>> {
  const { cases, supportedExtensions, notes } = options;
  const [before, after] = [old.loaded.evaluator, next.loaded.evaluator];
  if (!before.ok) return before;
  if (!after.ok) return after;
  const real = await cases?.(before.value, after.value, supportedExtensions);
  if (real && !real.ok) return real;
  const sides = { old: sideOf(old), new: sideOf(next) };
  const change: Change = {
    evaluatorSpecVersion: evaluatorVersionFor([old.loaded.specVersion, next.loaded.specVersion]),
    differentDecisions: old.loaded.packId !== next.loaded.packId || undefined,
    ...sides,
    ...(isSameText(old.loaded.source, next.loaded.source)
      ? { equivalent: true, exact: true, transitions: [] }
      : comparePacks(before.value.pack, after.value.pack, { supportedExtensions })),
  };
  if (!real) return ok(change);
  const { inputs, differences } = real.value;
  for (const note of real.value.notes) notes.add(note);
  const ids = casesIn(change.transitions, differences);
  const transitions = change.transitions.map((transition, index) => {
    const own = ids[index] ?? [];
    return { ...transition, count: own.length, examples: own.slice(0, MOST_EXAMPLES) };
  });
  return ok({ ...change, equivalent: change.equivalent && differences.length === 0, transitions, inputs, differences });
}
