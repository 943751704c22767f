import type { Candidate } from "../core/analysis/suggest/candidates.ts";
import { EXIT, ok, type Result } from "../core/diagnostic/result.ts";
import { type Draft, type DraftDocuments, openDraft } from "./draft.ts";
import { findPack } from "./project.ts";
import type { PackSuggestions } from "./suggest.ts";
import { type PackTestReport, type TestPacksOptions, testProject } from "./test-packs.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

type TestDraftOptions = DraftDocuments & Omit<TestPacksOptions, "id" | "requireMatrix">;

interface DraftTestReport extends PackTestReport {
  /** Such as that a column was ignored. An agent sees no stderr, and would take the rows to have tested it. */
  readonly notes?: readonly string[] | undefined;
}

/** As `test-packs` would report the same two files in a project, but that they have no path. */
export async function testDraft(
  options: TestDraftOptions,
  workspace: Workspace,
): Promise<Result<Answer<DraftTestReport>>> {
  const draft = await openDraft(options, workspace);
  if (!draft.ok) return draft;
  const tested = await testProject(draft.value.project, { ...options, id: undefined, requireMatrix: true }, workspace);
  if (!tested.ok) return tested;
  const { report, exit, notes } = tested.value;
  const packs = report.packs.map((pack) => ({ ...pack, path: "", matrixPath: undefined }));
  return answer({ ...report, packs, notes: notes?.length ? notes : undefined }, exit, { notes });
}

export interface SuggestedCases extends Omit<PackSuggestions, "candidates"> {
  readonly label: string;
  readonly candidates: readonly Candidate[];
}

interface SuggestCasesOptions extends Partial<DraftDocuments> {
  readonly packId: string | undefined;
}

async function chooseSubject(
  { pack, matrix, packId = "" }: SuggestCasesOptions,
  workspace: Workspace,
): Promise<Result<Draft>> {
  if (pack) return openDraft({ pack, matrix }, workspace);
  const project = workspace.project();
  if (!project.ok) return project;
  const entry = findPack(project.value, packId);
  return entry.ok ? ok({ project: project.value, entry: entry.value }) : entry;
}

export async function suggestCases(
  options: SuggestCasesOptions,
  workspace: Workspace,
): Promise<Result<Answer<SuggestedCases>>> {
  const subject = await chooseSubject(options, workspace);
  if (!subject.ok) return subject;
  const { suggestFor } = await import("./suggest.ts");
  const suggested = await suggestFor(subject.value.project, subject.value.entry, { base: undefined, hugs: false });
  if (!suggested.ok) return suggested;
  const { result, candidates } = suggested.value;
  const label = "Inputs without expectations. Take each expectation from the policy, not from the pack.";
  return answer({ ...result, label, candidates }, result.diagnostics ? EXIT.failed : EXIT.ok);
}
