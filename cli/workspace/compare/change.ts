import { caseOf, casesIn, compareCases } from "../../core/analysis/compare/cases.ts";
import { comparePacks, type PackComparison, type Transition } from "../../core/analysis/compare/compare.ts";
import type { GraphTransition } from "../../core/analysis/graph/compare-graphs.ts";
import { casesOf } from "../../core/analysis/space/witness.ts";
import { ok, type Result, type Success } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import type { Edit } from "../../core/diff/edit.ts";
import type { ValidPack } from "../../core/diff/pack-edits.ts";
import { evaluatorForAnalysis } from "../../core/evaluate/admit.ts";
import type { Evaluator } from "../../core/evaluate/evaluator.ts";
import type { Row } from "../../core/matrix/matrix.ts";
import { evaluatorVersionFor } from "../../core/pack/versions.ts";
import { digestOf } from "../../host/digest.ts";
import { type LocatedUnread, unreadIn } from "../analyze.ts";
import type { NamedPack } from "../choose.ts";
import { rowsToVary } from "../own-rows.ts";
import { editsBetween, structuralText, validPackOf } from "./diff.ts";
import type { GraphCaseSource } from "./graph-cases.ts";
import { isSameText } from "./history.ts";
import type { CaseReport, CaseSource } from "./real-cases.ts";

export interface VersionSide {
  readonly path: string;
  readonly packId?: string | undefined;
  readonly packVersion?: string | undefined;
  readonly graphId?: string;
  readonly graphVersion?: string;
  readonly digest: string;
}

export interface CountedTransition extends Transition, Partial<Omit<GraphTransition, keyof Transition>> {
  /** With real cases: how many of them make this transition, and the ids of the first few. */
  readonly count?: number;
  readonly examples?: readonly string[];
}

/** The key of a pack's two versions, for a renderer that shows them. A symbol, so that no JSON report holds it. */
export const PACKS = Symbol("packs");

export interface Change extends PackComparison, Partial<Omit<CaseReport, "notes">> {
  readonly evaluatorSpecVersion?: string;
  readonly differentDecisions?: true | undefined;
  readonly old?: VersionSide | undefined;
  readonly new?: VersionSide | undefined;
  readonly transitions: readonly CountedTransition[];
  /** The parts of the new DMN model that cannot be read. Each was compared as an input of its own. */
  readonly unread?: readonly LocatedUnread[] | undefined;
  readonly edits?: readonly Edit[] | undefined;
  /** Present if answers change, or may, and `version` does not. */
  readonly sameVersion?: true | undefined;
  /** With --structural: the pack diff, as canonical JSON text. */
  readonly structural?: string | undefined;
  readonly [PACKS]?: { readonly old: ValidPack | undefined; readonly next: ValidPack | undefined };
}

export interface ChangeOptions {
  /** It gives nothing if the cases turn out to be for a graph. */
  readonly cases: ((...given: Parameters<CaseSource>) => Promise<Result<CaseReport> | undefined>) | undefined;
  readonly graphCases?: GraphCaseSource | undefined;
  readonly supportedExtensions: readonly string[];
  readonly structural: boolean;
  /** Things to tell the user once are added to it. */
  readonly notes: Set<string>;
}

const MOST_EXAMPLES = 5;

export function sideOf({ path, loaded: { packId, packVersion, source } }: NamedPack): VersionSide {
  return { path, packId: packId || undefined, packVersion: packVersion || undefined, digest: digestOf(source.bytes) };
}

async function rowsOfEither(old: NamedPack, next: NamedPack): Promise<Row[]> {
  const rows = await rowsToVary(next);
  return rows.length > 0 ? rows : rowsToVary(old);
}

function runRows(
  old: Evaluator,
  next: Evaluator,
  rows: readonly Row[],
  supported: readonly string[],
): Success<CaseReport> {
  const { counts, differences } = compareCases(old, next, rows.map(caseOf), supported);
  return ok({ inputs: { kind: "matrix", ownTests: true, ...counts }, differences, notes: [] });
}

async function answersBetween(old: NamedPack, next: NamedPack, options: ChangeOptions): Promise<Result<Change>> {
  const { cases, supportedExtensions, notes } = options;
  const [before, after] = [evaluatorForAnalysis(old.loaded), evaluatorForAnalysis(next.loaded)];
  if (!before.ok) return before;
  if (!after.ok) return after;
  const [unread] = [after, before].flatMap(({ value }) => value.pack.tables?.unread ?? []);
  if (cases && unread)
    notes.add(`no case was run through ${quote(next.id)}, which cannot be evaluated: ${unread.message}`);
  const given = unread ? undefined : await cases?.(before.value, after.value, supportedExtensions);
  if (given && !given.ok) return given;
  const isSame = isSameText(old.loaded.source, next.loaded.source);
  const rows = isSame || unread ? [] : await rowsOfEither(old, next);
  const sides = { old: sideOf(old), new: sideOf(next) };
  const change: Change = {
    evaluatorSpecVersion: evaluatorVersionFor([old.loaded.specVersion, next.loaded.specVersion]),
    differentDecisions: old.loaded.packId !== next.loaded.packId || undefined,
    ...sides,
    ...(isSame
      ? { equivalent: true, exact: true, transitions: [] }
      : comparePacks(before.value.pack, after.value.pack, { supportedExtensions, cases: casesOf(rows) })),
    unread: unreadIn(after.value.pack, next.loaded.locate),
  };
  // Where the proof falls short, the project's own rows show who moves.
  const runsRows = !change.exact && rows.length > 0;
  const real = given ?? (runsRows ? runRows(before.value, after.value, rows, supportedExtensions) : undefined);
  for (const note of real?.value.notes ?? []) notes.add(note);
  return ok(withCases(change, real?.value));
}

/** A comparison, with the real cases that make each of its transitions. */
export function withCases<C extends Pick<Change, "equivalent" | "transitions">>(
  change: C,
  real: CaseReport | undefined,
): C {
  if (!real) return change;
  const { inputs, differences } = real;
  const ids = casesIn(change.transitions, differences);
  const transitions = change.transitions.map((transition, index) => {
    const own = ids[index] ?? [];
    return { ...transition, count: own.length, examples: own.slice(0, MOST_EXAMPLES) };
  });
  return { ...change, equivalent: change.equivalent && differences.length === 0, transitions, inputs, differences };
}

/** What was edited, and what it does. Fails with the validator's report if either pack is invalid. */
export async function changeBetween(old: NamedPack, next: NamedPack, options: ChangeOptions): Promise<Result<Change>> {
  const answers = await answersBetween(old, next, options);
  if (!answers.ok) return answers;
  const [before, after] = [validPackOf(old.loaded), validPackOf(next.loaded)];
  if (!before.ok) return before;
  if (!after.ok) return after;
  const structural = options.structural ? structuralText([before.value, after.value]) : undefined;
  if (structural && !structural.ok) return structural;
  const { equivalent, differentDecisions } = answers.value;
  const keepsVersion = old.loaded.packVersion === next.loaded.packVersion && !differentDecisions;
  return ok({
    ...answers.value,
    edits: isSameText(old.loaded.source, next.loaded.source) ? [] : editsBetween(before.value, after.value),
    sameVersion: (keepsVersion && !equivalent) || undefined,
    structural: structural?.value,
    [PACKS]: { old: before.value, next: after.value },
  });
}
