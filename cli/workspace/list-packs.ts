import { EXIT, ok, type Result } from "../core/diagnostic/result.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { compareText } from "../core/json/order.ts";
import { decodeUtf8 } from "../core/json/source.ts";
import { type FactUse, suppliedUses } from "../core/pack/fact-uses.ts";
import { consultedFactPaths, declaredEvidence } from "../core/pack/unvalidated.ts";
import { formatOf } from "../core/source/format.ts";
import { sha256Hex } from "../host/digest.ts";
import { unreadable } from "../host/read-file.ts";
import { type NoProject, projectToList } from "./listing.ts";
import { loadDeclaredPack, whyUnreadable } from "./load.ts";
import {
  identityOf,
  KIND,
  type MatrixPaths,
  matrixPathsOf,
  type PackIdentity,
  type ProjectMembers,
  projectMembers,
} from "./members.ts";
import { findPack, type Hint, type PackEntry, type Project, type StrayFile } from "./project.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface ListedPack extends PackIdentity, MatrixPaths {
  readonly matrix: boolean;
  readonly description?: string | undefined;
  readonly expectedVersion?: string | undefined;
  readonly expectedVersionStatus: "unset" | "matches" | "differs" | "unknown";
  readonly evidenceRequirements: readonly string[];
  readonly consultedFactPaths: readonly string[];
  readonly facts: readonly Hint[];
  readonly evidence: readonly Hint[];
  /** These three are present for a valid pack. */
  readonly question?: string | undefined;
  readonly outcomes?: readonly string[] | undefined;
  readonly consultedFacts?: readonly FactUse[] | undefined;
  /** For a pack with `jpack.facts`: each input's type and domain, by name, and the names of its outputs. */
  readonly inputs?: Readonly<Record<string, string>> | undefined;
  readonly outputs?: readonly string[] | undefined;
  readonly detail?: string | undefined;
}

export type PackList = ((ProjectMembers & { readonly status: "valid" }) | NoProject) & {
  readonly packs: readonly ListedPack[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
};

async function describePack(project: Project, entry: PackEntry): Promise<ListedPack> {
  const loaded = await loadDeclaredPack(project, entry);
  const { document, validation, packVersion } = loaded.ok ? loaded.value : {};
  const pack = validation?.ok ? validation.value.pack : undefined;
  const { description, expectedVersion, facts, evidence } = entry;
  const pinned = !packVersion ? "unknown" : packVersion === expectedVersion ? "matches" : "differs";
  return {
    ...identityOf(entry, loaded),
    ...matrixPathsOf(entry),
    matrix: entry.matrices.length > 0,
    description,
    expectedVersion,
    expectedVersionStatus: expectedVersion === undefined ? "unset" : pinned,
    evidenceRequirements: declaredEvidence(document),
    consultedFactPaths: consultedFactPaths(document, pack),
    facts,
    evidence,
    question: pack?.decision.question,
    outcomes: pack?.outcomes.map(({ id }) => id),
    consultedFacts: pack && suppliedUses(pack).sort((a, b) => compareText(a.path, b.path)),
    inputs: pack?.facts && Object.fromEntries(pack.facts.inputs.map(({ name, declaration }) => [name, declaration])),
    outputs: pack?.facts?.outputs.map(({ name }) => name),
    detail: whyUnreadable(loaded),
  };
}

export interface ListPacksOptions {
  readonly allowNoProject: boolean;
}

export async function listPacks(input: ListPacksOptions, workspace: Workspace): Promise<Result<Answer<PackList>>> {
  const found = projectToList(workspace, input.allowNoProject);
  if (!found.ok) return found;
  const project = found.value;
  if ("status" in project) return answer<PackList>({ ...project, packs: [] });
  const packs: ListedPack[] = [];
  for (const entry of project.packs) packs.push(await describePack(project, entry));
  return answer<PackList>({
    status: "valid",
    ...projectMembers(project),
    packs,
    strayFiles: project.strayFiles.length > 0 ? project.strayFiles : undefined,
  });
}

export interface GetPackOptions {
  readonly id: string;
}

async function workbookAsMarkdown(loaded: LoadedPack): Promise<Result<Uint8Array>> {
  return (await import("../core/source/convert.ts")).convertPack(loaded, "xlsx", "markdown");
}

export async function getPack(input: GetPackOptions, workspace: Workspace): Promise<Result<Answer>> {
  const project = workspace.project();
  if (!project.ok) return project;
  const entry = findPack(project.value, input.id);
  if (!entry.ok) return entry;
  const loaded = await loadDeclaredPack(project.value, entry.value);
  if (!loaded.ok) return loaded;
  const { source, packId, packVersion, specVersion } = loaded.value;
  const isWorkbook = formatOf(source) === "xlsx";
  const bytes = isWorkbook ? await workbookAsMarkdown(loaded.value) : ok(source.bytes);
  if (!bytes.ok) return bytes;
  const document = decodeUtf8(bytes.value);
  if (document === undefined) return unreadable(source.name, "it is not UTF-8");
  const { id, path, description } = entry.value;
  const detail = whyUnreadable(loaded);
  const report = {
    status: detail === undefined ? "valid" : "undecodable",
    kind: KIND,
    configPath: project.value.configPath,
    ...{ id, packId, packVersion, specVersion, path, description },
    bytes: source.bytes.length,
    sha256: sha256Hex(source.bytes),
    detail,
    convertedFrom: isWorkbook ? "xlsx" : undefined,
    text: document,
  };
  return answer(report, EXIT.ok, { document });
}
