import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { listed, otherProblems, quotePath } from "../../core/diagnostic/text.ts";
import type { Edit } from "../../core/diff/edit.ts";
import { packEdits, type ValidPack } from "../../core/diff/pack-edits.ts";
import { type DiffSide, structuralDiff } from "../../core/diff/structural.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import { isAncestor, tokensOf } from "../../core/json/pointer.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { digestOf } from "../../host/digest.ts";
import { packFrom } from "../choose.ts";
import type { DocumentRef } from "../documents.ts";
import { type Answer, answer, type Workspace } from "../workspace.ts";

export type DiffedPack = ValidPack & DiffSide & Pick<LoadedPack, "locate">;

/** Unlike a comparison of answers, this takes a pack of a version that defines no evaluation. */
export function validPackOf({ validation, document, source, locate }: LoadedPack): Result<DiffedPack> {
  if (!validation.ok) return validation;
  const { pack, status, diagnostics } = validation.value;
  if (pack && document) return ok({ pack, document, locate, digest: digestOf(source.bytes) });
  const [first] = diagnostics;
  const message = `${quotePath(source.name)} is ${status}: ${first?.message}${otherProblems(diagnostics.length)}`;
  const exit = status === "unsupported" ? EXIT.unsupported : EXIT.failed;
  return refuse("EVALUATION-PACK-NOT-CONFORMANT", exit, message, {
    hint: first?.hint,
    location: first?.location,
    causes: diagnostics,
  });
}

/** The Decision table is no part of the compiled pack, where each of its rows has become a clause. */
function pointerInto({ tables }: Pack, pointer: string): string {
  const table = tables?.decision;
  if (!table || (pointer !== table.pointer && !isAncestor(table.pointer, pointer))) return pointer;
  const [part, row] = tokensOf(pointer.slice(table.pointer.length));
  const clause = part === "rows" ? table.clauses[Number(row)] : undefined;
  if (!clause) return "/rules";
  return clause.stage === "applicability" ? "/applicability" : `/${clause.stage}s/${clause.index}`;
}

/** The edits, each with its place in the file as it was written. */
export function editsBetween(old: DiffedPack, next: DiffedPack): Edit[] {
  return packEdits(old, next).map((edit) => {
    const { pack, locate } = edit.new === undefined && edit.old !== undefined ? old : next;
    const { excerpt: _excerpt, ...location } = locate(edit.pointer);
    return { ...edit, pointer: pointerInto(pack, edit.pointer), location };
  });
}

/** Canonical JSON text. `sides` are old and new, or else base, first and second. */
export function structuralText(sides: readonly DiffedPack[]): Result<string> {
  const versions = [...new Set(sides.map(({ pack }) => pack.specVersion))];
  if (versions.length === 1) return ok(stringify(structuralDiff(sides), { sortKeys: true }));
  const message = `the packs declare different Core versions, ${listed(versions)}, so their members cannot be matched`;
  return refuse("DIFF-MIXED-SPEC-VERSION", EXIT.unsupported, message, {
    hint: "`jpack compare` tells the edits all the same",
  });
}

export interface DiffReport {
  readonly status: "compared";
  readonly diff?: string;
  readonly edits?: readonly Edit[];
  readonly threeWayDiff?: string;
  /** Each side's edits to the base. */
  readonly firstEdits?: readonly Edit[];
  readonly secondEdits?: readonly Edit[];
}

export interface DiffPacksOptions {
  readonly old: DocumentRef;
  readonly new: DocumentRef;
  readonly base: DocumentRef | undefined;
}

export async function diffPacks(input: DiffPacksOptions, workspace: Workspace): Promise<Result<Answer<DiffReport>>> {
  const sides: DiffedPack[] = [];
  for (const reference of [...(input.base ? [input.base] : []), input.old, input.new]) {
    const named = await packFrom(reference, workspace);
    const side = named.ok ? validPackOf(named.value.loaded) : named;
    if (!side.ok) return side;
    sides.push(side.value);
  }
  const text = structuralText(sides);
  if (!text.ok) return text;
  const [edits = [], secondEdits] = sides.slice(1).map((side) => editsBetween(sides[0] as DiffedPack, side));
  const report = secondEdits
    ? { threeWayDiff: text.value, firstEdits: edits, secondEdits }
    : { diff: text.value, edits };
  return answer({ status: "compared", ...report });
}
