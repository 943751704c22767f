import { EXIT, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { listed, otherProblems, quotePath } from "../../core/diagnostic/text.ts";
import type { Edit } from "../../core/diff/edit.ts";
import { packEdits, type ValidPack } from "../../core/diff/pack-edits.ts";
import { type DiffSide, structuralDiff } from "../../core/diff/structural.ts";
import type { LoadedPack } from "../../core/evaluate/admit.ts";
import { stringify } from "../../core/json/stringify.ts";
import { digestOf } from "../../host/digest.ts";
import { packFrom } from "../choose.ts";
import type { DocumentRef } from "../documents.ts";
import { type Answer, answer, type Workspace } from "../workspace.ts";

/** Unlike a comparison of answers, this takes a pack of a version that defines no evaluation. */
export function validPackOf({ validation, document, source }: LoadedPack): Result<ValidPack & DiffSide> {
  if (!validation.ok) return validation;
  const { pack, status, diagnostics } = validation.value;
  if (pack && document) return ok({ pack, document, digest: digestOf(source.bytes) });
  const [first] = diagnostics;
  const message = `${quotePath(source.name)} is ${status}: ${first?.message}${otherProblems(diagnostics.length)}`;
  const exit = status === "unsupported" ? EXIT.unsupported : EXIT.failed;
  return refuse("EVALUATION-PACK-NOT-CONFORMANT", exit, message, {
    hint: first?.hint,
    location: first?.location,
    causes: diagnostics,
  });
}

/** Canonical JSON text. `sides` are old and new, or else base, first and second. */
export function structuralText(sides: readonly (ValidPack & DiffSide)[]): Result<string> {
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
  const sides: (ValidPack & DiffSide)[] = [];
  for (const reference of [...(input.base ? [input.base] : []), input.old, input.new]) {
    const named = await packFrom(reference, workspace);
    const side = named.ok ? validPackOf(named.value.loaded) : named;
    if (!side.ok) return side;
    sides.push(side.value);
  }
  const text = structuralText(sides);
  if (!text.ok) return text;
  const [edits = [], secondEdits] = sides.slice(1).map((side) => packEdits(sides[0] as ValidPack, side));
  const report = secondEdits
    ? { threeWayDiff: text.value, firstEdits: edits, secondEdits }
    : { diff: text.value, edits };
  return answer({ status: "compared", ...report });
}
