import { EXIT, type Result } from "../../core/diagnostic/result.ts";
import { type NamedPack, packById, packFrom } from "../choose.ts";
import type { DocumentRef } from "../documents.ts";
import { CLAIM } from "../members.ts";
import { type Answer, answer, type Workspace } from "../workspace.ts";
import { type Change, type ChangeOptions, changeBetween } from "./change.ts";
import { isTrail, openCases } from "./real-cases.ts";
import { changesSince, type ProjectChange } from "./since.ts";

export type ComparisonReport = (Change | ProjectChange) & {
  readonly status: "compared";
  readonly experimental: true;
  readonly rehearsal: true;
  readonly conformanceClaimReference: string;
  readonly label: string;
  readonly failOnChange?: true | undefined;
};

async function compare(
  input: CompareVersionsOptions,
  options: ChangeOptions,
  workspace: Workspace,
): Promise<Result<Change | ProjectChange>> {
  const { since, id, inputs } = input;
  if (since !== undefined) {
    const project = workspace.project();
    const casesNameTheirPack = inputs.every((each) => isTrail(each, workspace));
    return project.ok ? changesSince(project.value, { ...options, since, id, casesNameTheirPack }, workspace) : project;
  }
  const load = (reference: DocumentRef | undefined, decisionId = ""): Promise<Result<NamedPack>> =>
    reference ? packFrom(reference, workspace) : packById(decisionId, workspace);
  const [old, next] = [await load(input.old, input.oldId), await load(input.new, input.newId)];
  if (!old.ok) return old;
  return next.ok ? changeBetween(old.value, next.value, options) : next;
}

export interface CompareVersionsOptions {
  readonly old: DocumentRef | undefined;
  readonly new: DocumentRef | undefined;
  readonly oldId: string | undefined;
  readonly newId: string | undefined;
  readonly since: string | undefined;
  readonly id: string | undefined;
  readonly inputs: readonly DocumentRef[];
  readonly structural: boolean;
  readonly failOnChange: boolean;
  readonly supportedExtensions: readonly string[];
}

export async function compareVersions(
  input: CompareVersionsOptions,
  workspace: Workspace,
): Promise<Result<Answer<ComparisonReport>>> {
  const cases = input.inputs.length > 0 ? openCases(input.inputs, workspace) : undefined;
  if (cases && !cases.ok) return cases;
  const notes = new Set<string>();
  const change = await compare(
    input,
    {
      cases: cases?.value.ofPacks,
      graphCases: cases?.value.ofGraphs,
      supportedExtensions: input.supportedExtensions,
      structural: input.structural,
      notes,
    },
    workspace,
  );
  if (!change.ok) return change;
  const report: ComparisonReport = {
    status: "compared",
    experimental: true,
    rehearsal: true,
    conformanceClaimReference: CLAIM,
    label: "A comparison of what two packs would decide. It records nothing and authorizes nothing.",
    failOnChange: input.failOnChange || undefined,
    ...change.value,
  };
  return answer(report, input.failOnChange && !report.equivalent ? EXIT.failed : EXIT.ok, { notes: [...notes] });
}
