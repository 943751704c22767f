import * as v from "valibot";
import { EXIT, ok, type Result, recode } from "../core/diagnostic/result.ts";
import { quote } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { MIB } from "../core/json/limits.ts";
import { locator } from "../core/json/locate.ts";
import { pointerTo } from "../core/json/pointer.ts";
import { readSavedJson } from "../core/json/read.ts";
import { closed, Id, Pointer, readShape } from "../core/json/shape.ts";
import type { Source } from "../core/json/source.ts";
import { isArray, isObject, type Json, member, textMember } from "../core/json/value.ts";
import { suppliedFacts } from "../core/pack/fact-uses.ts";
import { consultedFactPaths, declaredEvidence } from "../core/pack/unvalidated.ts";
import { type DocumentRef, documentsFault, readDocument } from "./documents.ts";
import { loadDeclaredPack, whyUnreadable } from "./load.ts";
import { identityOf, type PackIdentity, type ProjectMembers, projectMembers } from "./members.ts";
import { anyFailed, type Check, checked, skipped } from "./pack-checks.ts";
import { kinshipWith } from "./pointer-set.ts";
import { type PackEntry, selectPacks } from "./project.ts";
import { type EntryLocator, entryLocator, strayHint } from "./validate-packs.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

/** What the caller's systems supply. */
export interface Producers {
  readonly facts: readonly string[];
  readonly evidence: readonly string[];
  /** Absent if they are a pack's hints. */
  readonly manifest?: Source;
}

const Manifest = closed({
  producersVersion: v.literal("1"),
  facts: v.nullish(v.array(Pointer)),
  evidence: v.nullish(v.array(Id)),
});

function hintedProducers({ facts, evidence }: PackEntry): Producers {
  return { facts: facts.map(({ key }) => key), evidence: evidence.map(({ key }) => key) };
}

function readProducers(workspace: Workspace, reference: DocumentRef): Result<Required<Producers>> {
  const remote = documentsFault([reference]);
  if (remote) return remote;
  const source = readDocument(workspace, reference, MIB);
  if (!source.ok) return recode(source, "LINT-PRODUCERS-READ");
  const blame = { source: source.value, code: "INVOCATION-PRODUCERS", exit: EXIT.malformed } as const;
  const parsed = readSavedJson(source.value);
  const read = parsed.ok ? readShape(Manifest, parsed.value, blame) : recode(parsed, blame.code, blame.exit);
  if (!read.ok) return read;
  return ok({ facts: read.value.facts ?? [], evidence: read.value.evidence ?? [], manifest: source.value });
}

const EVIDENCE_PRODUCERS = "evidence-producers";
const FACT_PRODUCERS = "fact-producers";
const QUANTIFIERS = ["exists", "every", "uniform"];

/** The pointer of the first value that `wanted` accepts, in a document that may be invalid. */
function find(value: Json | undefined, wanted: (value: Json | undefined) => boolean): string | undefined {
  if (wanted(value)) return "";
  if (!isObject(value) && !isArray(value)) return undefined;
  for (const [name, item] of Object.entries(value)) {
    const rest = find(item, wanted);
    if (rest !== undefined) return pointerTo([name]) + rest;
  }
  return undefined;
}

function remedy({ id }: PackEntry, { manifest }: Producers, kind: "facts" | "evidence"): string {
  if (manifest) return `add it to \`${kind}\` in ${manifest.name}`;
  return `say where it comes from under packs.${id}.${kind} in jpack.json, or name a manifest with --producers`;
}

function factProducers(entry: PackEntry, { document, validation, locate }: LoadedPack, producers: Producers): Check {
  if (find(document, (value) => QUANTIFIERS.includes(textMember(value, "op"))) !== undefined) {
    return skipped("quantifier-scope", "a path inside a quantifier is relative, so it cannot be matched to a producer");
  }
  const pack = validation.ok ? validation.value.pack : undefined;
  const places = pack?.facts && suppliedFacts(pack);
  const paths = consultedFactPaths(document, pack);
  if (paths.length === 0) return skipped(FACT_PRODUCERS, "the pack reads no fact");
  const kinship = kinshipWith(producers.facts);
  const unproduced = paths.filter((path) => {
    const { leadsTo, liesWithin } = kinship(path);
    return !leadsTo && !liesWithin;
  });
  return checked(FACT_PRODUCERS, unproduced, (path) => ({
    code: "JPS-LINT-FACT-PRODUCER",
    message: `nothing is declared to produce the fact ${quote(path)}`,
    hint: remedy(entry, producers, "facts"),
    location: locate(places?.get(path) ?? `${find(document, (value) => member(value, "path") === path)}/path`),
  }));
}

function evidenceProducers(entry: PackEntry, pack: LoadedPack, producers: Producers, locateHint: EntryLocator): Check {
  const ids = declaredEvidence(pack.document);
  const [declared, produced, locate] = [new Set(ids), new Set(producers.evidence), pack.locate];
  const unproduced = [...declared].filter((id) => !produced.has(id));
  const strays = producers.manifest ? [] : producers.evidence.filter((id) => !declared.has(id));
  if (ids.length + strays.length === 0) return skipped(EVIDENCE_PRODUCERS, "the pack declares no evidence");
  const requirements = member(pack.document, "evidenceRequirements");
  return checked(EVIDENCE_PRODUCERS, [...unproduced, ...strays], (id) => {
    if (!declared.has(id)) return strayHint(entry, "evidence", id, ids, locateHint);
    return {
      code: "JPS-LINT-EVIDENCE-PRODUCER",
      message: `nothing is declared to produce the evidence ${quote(id)}`,
      hint: remedy(entry, producers, "evidence"),
      location: locate(`/evidenceRequirements${find(requirements, (value) => member(value, "id") === id)}/id`),
    };
  });
}

function lintPack(entry: PackEntry, loaded: Result<LoadedPack>, producers: Producers, locate: EntryLocator): Check[] {
  const why = whyUnreadable(loaded);
  if (loaded.ok && why === undefined) {
    return [factProducers(entry, loaded.value, producers), evidenceProducers(entry, loaded.value, producers, locate)];
  }
  const problem = { code: "JPS-INPUT-READ", message: why ?? "" };
  return [FACT_PRODUCERS, EVIDENCE_PRODUCERS].map((name) => checked(name, [why], () => problem));
}

type Status = Check["status"];

export interface LintedPack extends PackIdentity {
  readonly status: Status;
  readonly checks: readonly Check[];
}

export interface PackLintReport extends ProjectMembers {
  readonly status: Status;
  readonly producersSource: "hints" | "manifest";
  readonly summary: Readonly<Record<"total" | Status, number>>;
  readonly checks?: readonly Check[] | undefined;
  readonly packs: readonly LintedPack[];
}

function statusOf(checks: readonly Check[]): Status {
  return anyFailed(checks) ? "failed" : checks.some(({ status }) => status === "passed") ? "passed" : "skipped";
}

/** `declared` is undefined if some pack was left out, which might have declared any id. */
function unusedEvidence({ evidence, manifest }: Required<Producers>, declared: ReadonlySet<string> | undefined): Check {
  if (evidence.length === 0) return skipped(EVIDENCE_PRODUCERS, "the manifest lists no evidence");
  if (declared === undefined) return skipped(EVIDENCE_PRODUCERS, "--id leaves out packs that may declare it");
  const locate = locator(manifest);
  const unused = [...new Set(evidence)].filter((id) => !declared.has(id));
  return checked(EVIDENCE_PRODUCERS, unused, (id) => ({
    code: "JPS-LINT-EVIDENCE-PRODUCER",
    message: `no pack declares the evidence ${quote(id)}`,
    hint: "correct its spelling, or remove it from the manifest",
    location: locate(`/evidence/${evidence.indexOf(id)}`),
  }));
}

export interface LintPacksOptions {
  readonly id: string | undefined;
  readonly producers: DocumentRef | undefined;
}

export async function lintPacks(
  input: LintPacksOptions,
  workspace: Workspace,
): Promise<Result<Answer<PackLintReport>>> {
  const read = input.producers && readProducers(workspace, input.producers);
  if (read && !read.ok) return read;
  const opened = workspace.project();
  if (!opened.ok) return opened;
  const [project, manifest] = [opened.value, read?.value];
  const entries = selectPacks(project, input.id);
  if (!entries.ok) return entries;
  const locate = entryLocator(project);
  const declared = new Set<string>();
  const packs: LintedPack[] = [];
  for (const entry of entries.value) {
    const loaded = await loadDeclaredPack(project, entry);
    if (loaded.ok) for (const id of declaredEvidence(loaded.value.document)) declared.add(id);
    const checks = lintPack(entry, loaded, manifest ?? hintedProducers(entry), locate);
    packs.push({ ...identityOf(entry, loaded), status: statusOf(checks), checks });
  }
  const checks = manifest && [unusedEvidence(manifest, packs.length === project.packs.length ? declared : undefined)];
  const having = (status: Status): number => packs.filter((pack) => pack.status === status).length;
  const report: PackLintReport = {
    status: statusOf([...(checks ?? []), ...packs.flatMap((pack) => pack.checks)]),
    ...projectMembers(project),
    producersSource: manifest ? "manifest" : "hints",
    summary: { total: packs.length, passed: having("passed"), failed: having("failed"), skipped: having("skipped") },
    checks,
    packs,
  };
  return answer(report, report.status === "passed" ? EXIT.ok : EXIT.failed);
}
