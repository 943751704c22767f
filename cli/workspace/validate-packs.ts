import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Problem, restated } from "../core/diagnostic/finding.ts";
import { didYouMean } from "../core/diagnostic/nearest.ts";
import { EXIT, type Result } from "../core/diagnostic/result.ts";
import { count, quote, quotePath } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { type Locator, locator } from "../core/json/locate.ts";
import { pointerTo } from "../core/json/pointer.ts";
import { ID, SEMVER } from "../core/json/shape.ts";
import { sourceFromText } from "../core/json/source.ts";
import { consultedFactPaths, declaredEvidence } from "../core/pack/unvalidated.ts";
import type { Folder } from "../host/files.ts";
import { describeSystemError, errorCode } from "../host/system-error.ts";
import { problemsOf } from "./finding.ts";
import { loadDeclaredPack, loadMatrix, loadPackFrom } from "./load.ts";
import { type ProjectMembers, projectMembers } from "./members.ts";
import { anyFailed, type Check, checked, skipped } from "./pack-checks.ts";
import { kinshipWith } from "./pointer-set.ts";
import { type PackEntry, type Project, type StrayFile, selectPacks } from "./project.ts";
import { type Answer, answer, cancelled, type Workspace } from "./workspace.ts";

/** Finds a member of a pack's entry in jpack.json. A discovered project has no such place. */
export type EntryLocator = (entry: PackEntry, ...tokens: string[]) => ReturnType<Locator> | undefined;

export function entryLocator({ config }: Project): EntryLocator {
  const locate = config && locator(config);
  return ({ id }, ...tokens) => locate?.(pointerTo(["packs", id, ...tokens]), tokens.length > 1 ? "name" : "value");
}

const CONTENT_CHECKS = ["expected-version", "filename", "hint-keys"];
const MOST_COMPARED = 200;
const itself = (problem: Problem): Problem => problem;

function documentValidation(loaded: Result<LoadedPack>): Check {
  const validation = loaded.ok ? loaded.value.validation : loaded;
  const problems = validation.ok ? validation.value.diagnostics : problemsOf(validation.refusal);
  return checked("document-validation", problems, restated);
}

function expectedVersion(entry: PackEntry, { packVersion }: LoadedPack, locate: EntryLocator): Check {
  const pin = entry.expectedVersion;
  if (pin === undefined) return skipped("expected-version", "no version is pinned");
  return checked("expected-version", pin === packVersion ? [] : [pin], () => ({
    code: "JPS-PROJECT-EXPECTED-VERSION",
    message: `the project expects version ${pin} of ${quote(entry.id)}, and the pack declares ${quote(packVersion)}`,
    hint: "review the change, then update `expectedVersion`",
    location: locate(entry, "expectedVersion"),
  }));
}

function filename(entry: PackEntry, { packVersion }: LoadedPack, locate: EntryLocator): Check {
  const name = entry.path.slice(entry.path.lastIndexOf("/") + 1);
  const stem = name.endsWith(".pack.json") ? name.slice(0, -".pack.json".length) : "";
  const [id, version] = [stem.slice(0, Math.max(0, stem.lastIndexOf("-"))), stem.slice(stem.lastIndexOf("-") + 1)];
  if (!ID.test(id) || !SEMVER.test(version)) return skipped("filename", "the name is not <id>-<version>.pack.json");
  return checked("filename", id === entry.id && version === packVersion ? [] : [name], () => ({
    code: "JPS-PROJECT-FILENAME",
    message: `the file ${quote(name)} holds version ${quote(packVersion)} of ${quote(entry.id)}`,
    hint: `rename it ${quote(`${entry.id}-${packVersion}.pack.json`)}`,
    location: locate(entry, "path"),
  }));
}

/** A hint in jpack.json for something that its pack does not have. */
export function strayHint(
  entry: PackEntry,
  kind: "facts" | "evidence",
  key: string,
  known: readonly string[],
  locate: EntryLocator,
): Problem {
  const lack = kind === "facts" ? "reads no fact at or under" : "declares no evidence requirement";
  return {
    code: "JPS-PROJECT-HINT-KEY",
    message: `${quote(entry.id)} ${lack} ${quote(key)}`,
    hint: didYouMean(key, known.slice(0, MOST_COMPARED)) ?? "remove this hint",
    location: locate(entry, kind, key),
  };
}

function hintKeys(entry: PackEntry, { document, validation }: LoadedPack, locate: EntryLocator): Check {
  if (entry.facts.length + entry.evidence.length === 0) return skipped("hint-keys", "there are no hints");
  const pack = validation.ok ? validation.value.pack : undefined;
  const known = { facts: consultedFactPaths(document, pack), evidence: declaredEvidence(document) };
  const [kinship, declared] = [kinshipWith(known.facts), new Set(known.evidence)];
  const strays = [
    ...entry.facts.filter(({ key }) => !kinship(key).leadsTo).map(({ key }) => ["facts", key] as const),
    ...entry.evidence.filter(({ key }) => !declared.has(key)).map(({ key }) => ["evidence", key] as const),
  ];
  return checked("hint-keys", strays, ([kind, key]) => strayHint(entry, kind, key, known[kind], locate));
}

async function matrix(project: Project, entry: PackEntry, loaded: Result<LoadedPack>): Promise<Check> {
  if (entry.matrices.length === 0) return skipped("matrix", "the pack has no matrix");
  // A matrix can be well formed though its pack is missing.
  const pack = loaded.ok ? loaded.value : await loadPackFrom(sourceFromText(entry.path, ""));
  const read = await Promise.all(entry.matrices.map((path) => loadMatrix(project, path, pack)));
  const rows = read.reduce((total, one) => total + (one.ok ? (one.value.skimmed ?? one.value).rows.length : 0), 0);
  const problems = read.flatMap((one) => (one.ok ? [] : problemsOf(one.refusal)));
  return checked("matrix", problems, itself, count(rows, "row"));
}

/** The same six checks for every pack, in the same order. */
export async function checkPack(project: Project, entry: PackEntry, locate: EntryLocator): Promise<Check[]> {
  const inside = checked("path-inside-root", project.folder.escapes(entry.path) ? [entry.path] : [], (path) => ({
    code: "JPS-PROJECT-PACK-PATH",
    message: `${quotePath(path)} is not a path inside the project`,
    hint: "paths are relative to the folder of the configuration, and stay below it",
    location: locate(entry, "path"),
  }));
  if (inside.status === "failed") {
    const rest = ["document-validation", ...CONTENT_CHECKS, "matrix"];
    return [inside, ...rest.map((name) => skipped(name, "the pack is outside the project"))];
  }
  const loaded = await loadDeclaredPack(project, entry);
  const content =
    loaded.ok && loaded.value.document
      ? [expectedVersion, filename, hintKeys].map((check) => check(entry, loaded.value, locate))
      : CONTENT_CHECKS.map((name) => skipped(name, "the pack cannot be read as a JSON object"));
  return [inside, documentValidation(loaded), ...content, await matrix(project, entry, loaded)];
}

export interface ValidatedPack {
  readonly id: string;
  readonly path: string;
  readonly status: "valid" | "invalid";
  readonly checks: readonly Check[];
}

export interface PackValidateReport extends ProjectMembers {
  readonly status: "valid" | "invalid";
  readonly summary: { readonly total: number; readonly passed: number; readonly failed: number };
  readonly checks?: readonly Check[] | undefined;
  readonly packs: readonly ValidatedPack[];
  readonly strayFiles?: readonly StrayFile[] | undefined;
}

/** A folder that does not exist yet is fine: the first record creates it. */
function folderFault(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? undefined : "it is not a folder";
  } catch (error) {
    if (errorCode(error) !== "ENOENT" || dirname(path) === path) return describeSystemError(error);
    // Windows also calls a path missing if it leads through a file.
    return folderFault(dirname(path)) && "part of the path is not a folder";
  }
}

function auditFolderFault(folder: Folder, dir: string): string | undefined {
  return folder.escapes(`${dir}/_`) ? "it is not inside the project" : folderFault(join(folder.root, dir));
}

export function auditCheck({ folder, config }: Project, dir: string): Check {
  const fault = auditFolderFault(folder, dir);
  return checked("audit-dir-inside-root", fault ? [fault] : [], () => ({
    code: "JPS-AUDIT-WRITE",
    message: `${quotePath(dir)} cannot hold the audit trail: ${fault}`,
    location: config && locator(config)("/audit/dir"),
  }));
}

/** Absent unless something asks for signatures. */
async function signingChecks({ env }: Workspace, project: Project): Promise<Check[]> {
  const { audit, config } = project;
  if (!audit || !(audit.signingKey || audit.signingPublicKey || audit.requireSigning || env.JPACK_SIGNING_KEY))
    return [];
  if (!audit.chain) return [skipped("audit-signing-key", "the trail is not chained, so no record is signed")];
  const { signingOf, whyProjectUnsigned } = await import("./signing.ts");
  const signing = signingOf(env, project);
  const reason = signing && whyProjectUnsigned(signing, project);
  const problem = (): Problem => ({
    code: "JPS-AUDIT-UNSIGNED",
    message: `records would not be signed: ${reason}`,
    location: config && locator(config)("/audit", "name"),
  });
  const passed = signing?.key.ok ? `key ${signing.key.value.publicKey.id}` : undefined;
  return [checked("audit-signing-key", reason ? [reason] : [], problem, passed)];
}

export interface ValidatePacksOptions {
  readonly id: string | undefined;
}

export async function validatePacks(
  input: ValidatePacksOptions,
  workspace: Workspace,
): Promise<Result<Answer<PackValidateReport>>> {
  const opened = workspace.project();
  if (!opened.ok) return opened;
  const project = opened.value;
  const entries = selectPacks(project, input.id);
  if (!entries.ok) return entries;
  const locate = entryLocator(project);
  const packs: ValidatedPack[] = [];
  for (const entry of entries.value) {
    if (!(await workspace.proceed(packs.length, entries.value.length, entry.id))) return cancelled();
    const checks = await checkPack(project, entry, locate);
    packs.push({ id: entry.id, path: entry.path, status: anyFailed(checks) ? "invalid" : "valid", checks });
  }
  const { audit, strayFiles } = project;
  const checks = audit && [auditCheck(project, audit.dir), ...(await signingChecks(workspace, project))];
  const failed = packs.filter(({ status }) => status === "invalid").length;
  const valid = failed === 0 && strayFiles.length === 0 && !anyFailed(checks ?? []);
  const report: PackValidateReport = {
    status: valid ? "valid" : "invalid",
    ...projectMembers(project),
    summary: { total: packs.length, passed: packs.length - failed, failed },
    checks,
    packs,
    strayFiles: strayFiles.length > 0 ? strayFiles : undefined,
  };
  return answer(report, valid ? EXIT.ok : EXIT.failed);
}
