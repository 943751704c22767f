// Choosing a trail, and what the `audit` commands do to its chain: verify, checkpoint, repair and change the key.

import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Discontinuity, nothingToRotate, repair, rotateKey, writable } from "../audit/append.ts";
import { type Checkpoint, readCheckpoints } from "../audit/checkpoint.ts";
import { readSigningKey } from "../audit/keys.ts";
import { trailIn, withProjectTrail } from "../audit/project-trail.ts";
import { sidecarOf } from "../audit/sidecar.ts";
import { bytesExtent, type Extent, exists, readTrail, type Snapshot, type TrailFile } from "../audit/trail-file.ts";
import { type Coverage, resemblesTrail, type Verification, type VerifyOptions, verifyTrail } from "../audit/verify.ts";
import { readRevocations, type Trust } from "../audit/verify-signatures.ts";
import type { RefusalCode } from "../core/diagnostic/codes.ts";
import {
  badArguments,
  EXIT,
  type Failure,
  ok,
  type Refusal,
  type Result,
  recode,
  refuse,
} from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { MIB } from "../core/json/limits.ts";
import { oversized } from "../host/read-file.ts";
import { type DocumentRef, documentsFault, readDocument, readNamedFile } from "./documents.ts";
import { TOOL } from "./members.ts";
import type { Project } from "./project.ts";
import { type AuditDiagnostic, auditDiagnostics } from "./recorder.ts";
import { namedKey, noKey, publicKeyIn, signingOf } from "./signing.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface TrailChoice {
  /** A trail's file or folder, in place of the project's. */
  readonly trail: string | undefined;
}

export interface TrailsChoice {
  readonly trails: readonly string[];
}

/** One choice for each distinct trail that was named, or else the project's. */
export function trailChoices({ cwd }: Workspace, { trails }: TrailsChoice): TrailChoice[] {
  const distinct = new Map(trails.filter(Boolean).map((trail) => [namedTrail(cwd, trail).path, { trail }]));
  return distinct.size > 0 ? [...distinct.values()] : [{ trail: undefined }];
}

function namedTrail(cwd: string, name: string): TrailFile {
  const path = resolve(cwd, name);
  return existsSync(path) && statSync(path).isDirectory() ? trailIn(cwd, name) : { path, name };
}

/** Undefined where a named trail is read on its own. */
function projectOf(workspace: Workspace, { trail }: TrailChoice): Result<Project | undefined> {
  return trail && !workspace.namesConfig ? ok(undefined) : workspace.project();
}

/**
 * Whether reports take the Go runtime's form, in the members where it collides with that of jpack 0.1. They do just in
 * the projects that jpack 0.1 refused, so no program that was written against it can tell.
 */
function takesGoForm(workspace: Workspace, choice: TrailChoice): boolean {
  const project = projectOf(workspace, choice);
  if (!project.ok || !project.value) return false;
  return project.value.audit?.signingKey !== undefined || Number(project.value.configVersion) >= 7;
}

const NO_TRAIL = "INVOCATION-AUDIT-TRAIL";
const GO_CODES = new Map<Refusal["code"], RefusalCode>([
  ["JPS-AUDIT-READ", "AUDIT-TRAIL-READ"],
  [`JPS-${NO_TRAIL}`, "AUDIT-NOT-DECLARED"],
]);

function inForm<T>(isGoForm: boolean, result: Result<T>): Result<T> {
  if (result.ok || !isGoForm) return result;
  const code = GO_CODES.get(result.refusal.code);
  return code ? recode(result, code) : result;
}

function notATrail({ name }: Pick<TrailFile, "name">): Failure {
  return refuse("AUDIT-READ", EXIT.io, `${quotePath(name)} is not an audit trail: none of its lines is a record`);
}

/** Calls `use` with the trail that was named, or else the project's. */
export function withChosenTrail<T>(
  workspace: Workspace,
  choice: TrailChoice,
  use: (file: TrailFile) => Result<T>,
): Result<T> {
  const { trail } = choice;
  if (trail === "-") return refuse("INVOCATION-STDIN", EXIT.malformed, "a trail cannot come from stdin");
  const project = projectOf(workspace, choice);
  if (!project.ok) return project;
  if (trail) return documentsFault([{ path: trail }]) ?? use(namedTrail(workspace.cwd, trail));
  if (project.value?.audit) return withProjectTrail(project.value.folder, project.value.audit.dir, use);
  const hint = 'declare "audit": {"dir": "audit"} in jpack.json, or name a trail with --trail';
  return refuse(NO_TRAIL, EXIT.malformed, "the project keeps no audit trail", { hint });
}

const CHECKPOINTS_BYTES = 256 * MIB;
const REVOCATIONS_BYTES = MIB;

/** An agent's call holds up the server that it shares, so it is given less. */
const CONFINED_CHECKPOINTS_BYTES = MIB;
const CONFINED_TRAIL_BYTES = 64 * MIB;
const SUPPLIED_TRAIL_BYTES = 8 * MIB;

/** How far one kind of evidence covers the trail. */
export interface Reach {
  readonly status: "through" | "none" | "not-checked" | "not-supplied" | "failed";
  readonly through?: number;
}

export interface ReportedCoverage extends Omit<Coverage, "signed" | "checkpointed"> {
  readonly signed: number | Reach;
  readonly checkpointed: number | Reach;
  readonly stamped: Reach;
  readonly countersigned: Reach;
}

export interface TrailReport extends Omit<Verification, "coverage"> {
  readonly coverage: ReportedCoverage;
  readonly trailPath: string;
  readonly snapshotBetweenWrites: boolean;
  readonly scope: "chain" | "chain-and-checkpoints";
  readonly establishes: readonly string[];
  readonly doesNotEstablish: readonly string[];
}

function reportedCoverage({ coverage, signatures, held }: Verification, isGoForm: boolean): ReportedCoverage {
  const unchecked = { stamped: { status: "not-checked" }, countersigned: { status: "not-checked" } } as const;
  if (!isGoForm) return { ...coverage, ...unchecked };
  const reach = (through: number, otherwise: Reach["status"]): Reach =>
    through > 0 ? { status: "through", through } : { status: otherwise };
  return {
    ...coverage,
    signed: reach(coverage.signed, signatures ? "none" : "not-checked"),
    checkpointed: reach(coverage.checkpointed, held ? "failed" : "not-supplied"),
    ...unchecked,
  };
}

function claims({ status, head, coverage }: Verification): Pick<TrailReport, "establishes" | "doesNotEstablish"> {
  const { checkpointed, signed, uncovered } = coverage;
  const after = checkpointed > 0 ? ` after line ${checkpointed}` : "";
  return {
    establishes: [
      status !== "invalid" && head && `the lines up to ${head.sequence} form one chain`,
      checkpointed > 0 && `the lines up to ${checkpointed} are as they were when the checkpoint was taken`,
      signed > 0 && `the lines up to ${signed} are as they were when a holder of the key signed them`,
    ].filter((claim) => typeof claim === "string"),
    doesNotEstablish: [
      `that the trail was not cut short or rewritten${after}: only a checkpoint kept elsewhere shows that`,
      uncovered > 0 && "anything about the unchained records at its end",
      signed > 0
        ? "anything against whoever holds the key, or that a record's time and inputs are true"
        : "who wrote a record, or that its time and inputs are true",
    ].filter((claim) => typeof claim === "string"),
  };
}

function readExpected(workspace: Workspace, references: readonly DocumentRef[]): Result<Checkpoint[]> {
  // An unset shell variable must not turn the check off.
  if (references.some((reference) => "path" in reference && reference.path === "")) {
    return badArguments("--expect needs the name of a file");
  }
  const fault = documentsFault(references);
  if (fault) return fault;
  let checkpoints: Checkpoint[] = [];
  for (const reference of references) {
    const source = readDocument(
      workspace,
      reference,
      workspace.isConfined ? CONFINED_CHECKPOINTS_BYTES : CHECKPOINTS_BYTES,
    );
    const read = source.ok ? readCheckpoints(source.value) : source;
    if (!read.ok) return read;
    checkpoints = checkpoints.concat(read.value);
  }
  return ok(checkpoints);
}

export interface VerifyChosenTrailOptions extends TrailChoice {
  /** The bytes of a trail, in place of a file. */
  readonly supplied: Uint8Array | undefined;
  readonly expect: readonly DocumentRef[];
  readonly requireThrough: number | undefined;
  readonly publicKeys: readonly string[];
  readonly signatures: string | undefined;
  readonly revoked: readonly string[];
  readonly requireSignedThrough: number | undefined;
}

/** Undefined if no key was given. */
function readTrust(workspace: Workspace, input: VerifyChosenTrailOptions): Result<Trust | undefined> {
  const keys = [];
  for (const path of input.publicKeys) {
    const key = publicKeyIn(workspace, path);
    if (!key.ok) return key;
    keys.push(key.value);
  }
  const [first, ...later] = keys;
  if (!first) {
    const needsKey =
      input.signatures !== undefined || input.revoked.length > 0 || input.requireSignedThrough !== undefined;
    return needsKey ? badArguments("signatures are checked only under a --public-key") : ok(undefined);
  }
  const revocations = [];
  for (const path of input.revoked) {
    const source = readNamedFile(workspace, path, REVOCATIONS_BYTES, "the revoked keys");
    const read = source.ok ? readRevocations(source.value) : source;
    if (!read.ok) return read;
    revocations.push(...read.value);
  }
  return ok({ keys: [first, ...later], revocations });
}

function flattened<T>(result: Result<Result<T>>): Result<T> {
  return result.ok ? result.value : result;
}

/** Its size is taken before the trail's, so it signs no record that a writer adds in between. */
function withSidecar<T>(
  { cwd }: Workspace,
  trail: TrailFile,
  named: string | undefined,
  use: (sidecar: Extent) => Result<T>,
): Result<T> {
  const file = named === undefined ? sidecarOf(trail) : { path: resolve(cwd, named), name: named };
  if (named === undefined && !exists(file)) return use(bytesExtent(new Uint8Array()));
  const read = readTrail(file, use);
  return read.ok ? read.value : recode(read, "INPUT-READ");
}

export function verifyChosenTrail(input: VerifyChosenTrailOptions, workspace: Workspace): Result<Answer<TrailReport>> {
  const expect = readExpected(workspace, input.expect);
  if (!expect.ok) return expect;
  const trust = readTrust(workspace, input);
  if (!trust.ok) return trust;
  const isGoForm = trust.value !== undefined || takesGoForm(workspace, input);
  const { requireThrough, requireSignedThrough, supplied } = input;
  const options: VerifyOptions = { expect: expect.value, requireThrough, requireSignedThrough };

  function reportOn(
    name: string,
    snapshot: Snapshot,
    signatures?: VerifyOptions["signatures"],
  ): Result<Answer<TrailReport>> {
    const most = supplied ? SUPPLIED_TRAIL_BYTES : CONFINED_TRAIL_BYTES;
    if (workspace.isConfined && snapshot.size > most) return oversized(name, most);
    const verification = verifyTrail(snapshot, { ...options, signatures });
    const { status, ...members } = verification;
    // Any one-line JSON file would otherwise pass as a trail of one unchained record.
    if ((input.trail || supplied) && status === "valid" && !resemblesTrail(snapshot)) return notATrail({ name });
    const report: TrailReport = {
      status,
      trailPath: name,
      snapshotBetweenWrites: snapshot.betweenWrites,
      scope: verification.held ? "chain-and-checkpoints" : "chain",
      ...members,
      coverage: reportedCoverage(verification, isGoForm),
      ...claims(verification),
    };
    // A failed export leaves an empty file, and that must not turn the check off unnoticed.
    const notes =
      input.revoked.length > 0 && verification.signatures?.revocations === 0 ? ["--revoked names no key"] : [];
    return answer(report, status === "invalid" ? EXIT.failed : EXIT.ok, { notes });
  }

  if (supplied) {
    const project = workspace.project();
    return project.ok ? reportOn("(supplied trail)", { ...bytesExtent(supplied), betweenWrites: true }) : project;
  }
  const verified = withChosenTrail(workspace, input, (file) => {
    const verify = (signatures?: VerifyOptions["signatures"]): Result<Answer<TrailReport>> =>
      flattened(readTrail(file, (snapshot) => reportOn(file.name, snapshot, signatures)));
    const trusted = trust.value;
    return trusted
      ? withSidecar(workspace, file, input.signatures, (sidecar) => verify({ sidecar, trust: trusted }))
      : verify();
  });
  return inForm(isGoForm, verified);
}

/** The Go runtime's default, which its clients page by. */
const GO_CHECKPOINTS_LIMIT = 1000;

export interface CheckpointReport {
  readonly status: "valid" | "checkpointed" | "listed";
  readonly trailPath: string;
  /** These two without `since`. */
  readonly checkpoint?: Checkpoint;
  readonly uncoveredLines?: number;
  /** These two with it. */
  readonly after?: number;
  readonly more?: boolean;
  readonly checkpoints: readonly Checkpoint[];
  readonly head: Checkpoint;
  readonly uncovered: number;
}

export interface CheckpointTrailOptions extends TrailChoice {
  readonly since: number | undefined;
  readonly limit: number | undefined;
}

export function checkpointTrail(input: CheckpointTrailOptions, workspace: Workspace): Result<Answer<CheckpointReport>> {
  const isGoForm = takesGoForm(workspace, input);
  const { since, limit = isGoForm ? GO_CHECKPOINTS_LIMIT : undefined } = input;
  if (input.limit !== undefined && since === undefined) return badArguments("--limit needs --since");
  const taken = withChosenTrail(workspace, input, (file): Result<Answer<CheckpointReport>> => {
    const checkpoints: Checkpoint[] = [];
    const visit = (checkpoint: Checkpoint): void => {
      if (checkpoint.sequence > (since ?? Infinity) && checkpoints.length !== limit) checkpoints.push(checkpoint);
    };
    const verified = readTrail(file, (snapshot) => verifyTrail(snapshot, { visit }));
    if (!verified.ok) return verified;
    const { head, findings, coverage } = verified.value;
    const name = quotePath(file.name);
    // A checkpoint of a broken chain would vouch for the damage.
    if (findings[0]) {
      const message = `${name} does not verify at line ${findings[0].line}: ${findings[0].detail}`;
      return refuse("AUDIT-CHECKPOINT-REFUSED", EXIT.failed, message, { hint: "run `jpack audit verify`" });
    }
    if (!head) {
      return refuse(
        `AUDIT-CHECKPOINT-${isGoForm ? "NONE" : "REFUSED"}`,
        EXIT.failed,
        `${name} has no chained record yet`,
      );
    }
    if (since !== undefined && since > head.sequence) {
      const message = `the chain in ${name} ends at line ${head.sequence}, before line ${since}`;
      return refuse("AUDIT-CHECKPOINT-REFUSED", EXIT.failed, message, { hint: "it may have been cut short" });
    }
    const { uncovered } = coverage;
    const notes = uncovered > 0 ? [`the unchained lines after line ${head.sequence} are not covered`] : [];
    const members =
      since === undefined
        ? { checkpoint: head, uncoveredLines: uncovered, checkpoints: [head] }
        : { after: since, checkpoints, more: (checkpoints.at(-1)?.sequence ?? since) < head.sequence };
    const goStatus = since === undefined ? "checkpointed" : "listed";
    return answer(
      { status: isGoForm ? goStatus : "valid", trailPath: file.name, ...members, head, uncovered },
      EXIT.ok,
      { notes },
    );
  });
  return inForm(isGoForm, taken);
}

export interface RepairReport {
  readonly status: "repaired" | "intact";
  readonly trailPath: string;
  /** `line` is the damaged line, or in the Go runtime's form the record of the repair. */
  readonly discontinuity?: Omit<Discontinuity, "digest"> & {
    readonly damagedLine: number;
    readonly digest: string | undefined;
  };
  readonly diagnostics?: readonly AuditDiagnostic[] | undefined;
}

/** The project whose key signs the trail. A named one, such as the governor's log, may belong to the project at hand. */
function signingProject(workspace: Workspace): Project | undefined {
  const project = workspace.findProject("configured");
  return project.ok ? project.value : undefined;
}

function unchained(what: string): Failure {
  return refuse("AUDIT-REPAIR-UNCHAINED", EXIT.malformed, `the project sets "chain": false, so ${what}`);
}

export function repairChosenTrail(input: TrailChoice, workspace: Workspace<"audit">): Result<Answer<RepairReport>> {
  const isGoForm = takesGoForm(workspace, input);
  const project = signingProject(workspace);
  if (isGoForm && !input.trail && project?.audit?.chain === false) {
    return unchained("its trail is repaired only if it is named with --trail");
  }
  const repaired = withChosenTrail(workspace, input, (file): Result<Answer<RepairReport>> => {
    // A mistyped --trail must not get a lock file, a new mode or a record.
    const known = readTrail(file, (extent) => !input.trail || resemblesTrail(extent));
    if (!known.ok) return known;
    if (!known.value) return notATrail(file);
    const isSigned = input.trail ? exists(sidecarOf(file)) : project?.audit?.chain;
    const signing = isSigned ? signingOf(workspace.env, project) : undefined;
    const done = repair(writable(file, workspace.permit, "audit"), { surface: workspace.command, tool: TOOL }, signing);
    if (!done.ok) return done;
    if (!done.value) {
      if (!isGoForm) return answer({ status: "intact", trailPath: file.name });
      return refuse("AUDIT-REPAIR-NOTHING", EXIT.failed, `${quotePath(file.name)} does not end in a torn line`);
    }
    const { digest, warnings } = done.value;
    const { reason, line: damagedLine, bytes } = done.value.discontinuity;
    const discontinuity = { line: isGoForm ? damagedLine + 1 : damagedLine, reason, damagedLine, bytes, digest };
    const report = {
      status: "repaired",
      trailPath: file.name,
      discontinuity,
      diagnostics: auditDiagnostics(warnings),
    } as const;
    return answer(report, EXIT.ok, { warnings: warnings.map(({ message }) => message) });
  });
  return inForm(isGoForm, repaired);
}

export interface RotationReport {
  readonly status: "rotated";
  readonly trailPath: string;
  /** The last line that the old key answers for. */
  readonly at: number;
  readonly trail: string;
  /** These two are key ids. */
  readonly from: string;
  readonly next: string;
  readonly nextPublicKey: string;
}

export function rotateTrailKey(
  input: TrailChoice & { readonly next: string },
  workspace: Workspace<"audit">,
): Result<Answer<RotationReport>> {
  const opened = projectOf(workspace, input);
  if (!opened.ok) return opened;
  const project = opened.value ?? signingProject(workspace);
  const audit = input.trail ? undefined : project?.audit;
  if (!input.trail && !audit) return refuse("AUDIT-NOT-DECLARED", EXIT.malformed, "the project keeps no audit trail");
  if (audit?.chain === false) return unchained("no record of its trail is signed");
  const key = namedKey(workspace.env, project) ?? noKey();
  if (!key.ok) return key;
  const next = readSigningKey(input.next, { project: project?.folder.root });
  if (!next.ok) return next;
  const from = key.value.publicKey.id;
  const { publicKey } = next.value;
  if (publicKey.id === from)
    return refuse("AUDIT-KEY-SAME", EXIT.malformed, `the next key is the present one, ${from}`);
  if (project && audit && !existsSync(join(project.folder.root, audit.dir))) return nothingToRotate(audit.dir);
  return withChosenTrail(workspace, input, (file) => {
    const rotated = rotateKey(writable(file, workspace.permit, "audit"), key.value, publicKey);
    if (!rotated.ok) return rotated;
    const { sequence: at, trail } = rotated.value;
    return answer({
      status: "rotated",
      trailPath: file.name,
      at,
      trail,
      from,
      next: publicKey.id,
      nextPublicKey: publicKey.hex,
    });
  });
}
