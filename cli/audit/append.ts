import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describeProblem, EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { describeSize, quotePath } from "../core/diagnostic/text.ts";
import type { Source } from "../core/json/source.ts";
import type { Permit, Write } from "../host/permit.ts";
import { readRegularFile } from "../host/read-file.ts";
import {
  entryOf,
  isDiscontinuity,
  LAST_SEQUENCE,
  type Link,
  lineDigest,
  type Position,
  type Tail,
  tailOf,
} from "./chain.ts";
import { type Addition, OpenFiles, takeBack, type Writing, writeBlocking } from "./durable.ts";
import { AuditFault, attemptWrite, writeFailure } from "./fault.ts";
import type { PublicKey, SigningKey } from "./keys.ts";
import { LINE_BYTES, lastLine } from "./lines.ts";
import { type Unlock, waitForLock } from "./process-lock.ts";
import { savedName, sourcesFolderOf } from "./saved-sources.ts";
import {
  lastReadable,
  notInForce,
  outOfStep,
  rotationLine,
  type Signing,
  sidecarLead,
  sidecarOf,
  signatureLine,
} from "./sidecar.ts";
import { newRunId, timestamp } from "./stamp.ts";
import { type Extent, exists, lockPathOf, type TrailFile } from "./trail-file.ts";

const RECORD_VERSION = "1";

/** More than `recordVersion` and a link take. */
const HEAD_BYTES = 256;

declare const permitted: unique symbol;
export type WritableTrail = TrailFile & { readonly [permitted]: true };

/** The only way to a trail that the writing functions accept. */
export function writable<W extends Write>(file: TrailFile, permit: Permit<NoInfer<W>>, write: W): WritableTrail {
  permit.demand(write);
  return file as WritableTrail;
}

export interface AppendOptions {
  /** True unless given. */
  readonly chain?: boolean;
  readonly signing?: Signing | undefined;
  /** The packs and graphs that decided. Each is saved beside the trail, unless it already is. */
  readonly sources?: readonly Source[];
  /** The command that the refusal names when the last line is torn. */
  readonly repairCommand?: string;
  /** If given, a torn last line is repaired instead. These members say by whom. */
  readonly repairer?: object | undefined;
}

/** The member `discontinuity` of a repair's record, which is on the line after the one that it names. */
export interface Discontinuity {
  readonly reason: "incomplete-last-line" | "damaged-line";
  readonly line: number;
  readonly bytes: number;
  /** Only of an incomplete line. */
  readonly digest?: string;
}

/** Something that went wrong beside a record that is on disk all the same. */
export interface AuditWarning {
  readonly code: "JPS-AUDIT-UNSIGNED" | "JPS-AUDIT-SOURCE-UNSAVED";
  readonly message: string;
}

export interface Stored {
  /** Of the last record. Absent if the trail is not chained. */
  readonly last: Position | undefined;
  readonly warnings: readonly AuditWarning[];
  readonly repaired?: Discontinuity | undefined;
}

/** `recordVersion`, the link if there is one, then the record's own members. */
export function lineOf(record: string, link: Link | undefined): string {
  if (!record.startsWith('{"') || record.includes("\n")) throw new TypeError("a record is one compact JSON object");
  const head = JSON.stringify({ recordVersion: RECORD_VERSION, ...link });
  return `${head.slice(0, -1)},${record.slice(1)}`;
}

/** The lines of one append. */
class Lines {
  text = "";
  readonly chained: { readonly position: Position; readonly digest: string }[] = [];

  /** Answers with the next link. */
  add(record: string, link: Link | undefined): Link | undefined {
    const line = lineOf(record, link);
    this.text += `${line}\n`;
    if (!link) return undefined;
    if (link.sequence > LAST_SEQUENCE) throw new AuditFault("it is full", "move it away to start a new trail");
    const digest = lineDigest(line);
    this.chained.push({ position: { trail: link.trail, sequence: link.sequence }, digest });
    return { trail: link.trail, sequence: link.sequence + 1, previous: digest };
  }
}

export function oversizedRecord(name: string, records: readonly string[]): Failure | undefined {
  const most = LINE_BYTES - HEAD_BYTES;
  // A UTF-16 unit is at most three bytes, which spares measuring nearly every record.
  if (records.every((record) => record.length * 3 <= most || Buffer.byteLength(record) <= most)) return undefined;
  return writeFailure(name, new AuditFault(`a record is over ${describeSize(LINE_BYTES)}`));
}

/** Ends the last line and marks it, changing no byte that was there. */
function addRepair(lines: Lines, extent: Extent, { state, next }: Tail, repairer: object) {
  const { bytes, length } = lastLine(extent);
  const named = { line: next.sequence - 1, bytes: length };
  let repaired: Discontinuity = { reason: "damaged-line", ...named };
  if (state === "torn") {
    if (!bytes) throw new AuditFault(`its last line is over ${describeSize(LINE_BYTES)}`, "move the trail away");
    repaired = { reason: "incomplete-last-line", ...named, digest: lineDigest(bytes) };
    lines.text += "\n";
  }
  const record = { run: newRunId(), at: timestamp(), kind: "discontinuity", ...repairer, discontinuity: repaired };
  return { repaired, next: lines.add(JSON.stringify(record), next) };
}

/** A repair's record may not be named by another, or the line that it excused would be held by nothing. */
function endsInTornRepair(extent: Extent): boolean {
  const { bytes, terminated } = lastLine(extent);
  return !terminated && isDiscontinuity(entryOf(bytes));
}

interface Opening {
  readonly next: Link | undefined;
  readonly repaired?: Discontinuity;
}

/** Finds the link for the first record, after a repair if one is needed and allowed. */
function openChain(lines: Lines, extent: Extent, options: AppendOptions): Opening {
  const { chain = true, repairer, repairCommand = "jpack audit repair" } = options;
  if (!chain && (extent.size === 0 || lastLine(extent).terminated)) return { next: undefined };
  const tail = tailOf(extent);
  // A damaged line from before the chain is only history: the first link seals it as it is.
  if (tail.state === "sound" || (tail.state === "damaged" && !tail.begun)) return { next: tail.next };
  if (tail.state === "torn" && repairer && !endsInTornRepair(extent)) {
    const { next, repaired } = addRepair(lines, extent, tail, repairer);
    return { next: chain ? next : undefined, repaired };
  }
  const cause = tail.state === "torn" ? "is incomplete, as after a crash or a full disk" : "is not a record";
  throw new AuditFault(`its last line ${cause}`, `run \`${repairCommand}\`, which keeps the line and marks the gap`);
}

/** Sources whose copy this process has read back. From then on, its size is taken as proof. */
const compared = new WeakSet<Source>();

function isSaved({ path, name }: TrailFile, source: Source): boolean {
  if (lstatSync(path, { throwIfNoEntry: false })?.size !== source.bytes.length) return false;
  if (compared.has(source)) return true;
  const found = readRegularFile(path, name, source.bytes.length);
  if (found.ok && Buffer.compare(found.value.bytes, source.bytes) === 0) compared.add(source);
  return compared.has(source);
}

/** Undefined if the source is saved already. A copy that a crash cut short is replaced. */
function sourceAddition(files: OpenFiles, trail: TrailFile, source: Source): Addition | undefined {
  const folder = sourcesFolderOf(trail);
  const isNew = !exists(folder);
  if (isNew) mkdirSync(folder.path, 0o700);
  if (!lstatSync(folder.path).isDirectory()) throw new AuditFault("it is not a folder");
  const copy = { path: join(folder.path, savedName(source)), name: folder.name };
  if (isSaved(copy, source)) return undefined;
  rmSync(copy.path, { force: true });
  const file = files.open(copy, true);
  const folders = isNew ? [...file.folders, ...files.folder(dirname(folder.path))] : file.folders;
  return { file: { ...file, folders }, bytes: source.bytes };
}

/** The signatures of the lines, or why there can be none. */
function signaturesOf(files: OpenFiles, trail: TrailFile, { key }: Signing, { chained }: Lines): Addition | string {
  if (chained.length === 0) return "the trail is not chained, and only a chained record is signed";
  if (!key.ok) return describeProblem(key.refusal);
  const sidecar = sidecarOf(trail);
  const made = attemptWrite(sidecar.name, () => {
    const file = files.open(sidecar, true);
    const last = lastReadable(file);
    const obstacle = notInForce(key.value, last) ?? (chained[0] && outOfStep(sidecar, last, chained[0].position));
    if (obstacle) return obstacle;
    const signatures = chained.map(({ digest, position }) => signatureLine(key.value, digest, position));
    return { file, bytes: Buffer.from(sidecarLead(file) + signatures.join("")) };
  });
  return made.ok ? made.value : describeProblem(made.refusal);
}

export function signingRequired(reason: string): Failure {
  const hint = "mend that, or decide as a rehearsal";
  return refuse("AUDIT-SIGNING-REQUIRED", EXIT.failed, `the project requires signed records, and ${reason}`, { hint });
}

export function unsigned(reason: string): AuditWarning {
  return { code: "JPS-AUDIT-UNSIGNED", message: `the record is not signed: ${reason}` };
}

/** Sources first and signatures last, so that nothing on disk refers to what is not. */
function* store(
  files: OpenFiles,
  trail: TrailFile,
  addition: Addition,
  lines: Lines,
  { signing, sources = [] }: AppendOptions,
): Writing<Result<AuditWarning[]>> {
  const signatures = signing && signaturesOf(files, trail, signing, lines);
  if (typeof signatures === "string" && signing?.required) return signingRequired(signatures);
  const { name } = sourcesFolderOf(trail);
  const distinct = new Map(sources.map((source) => [savedName(source), source]));
  const copies = [...distinct.values()].map((source) => attemptWrite(name, () => sourceAddition(files, trail, source)));

  const warnings: AuditWarning[] = [];
  for (const copy of copies) {
    const failure = copy.ok ? copy.value && (yield copy.value) : copy;
    if (!failure || warnings.length > 0) continue;
    const message = `what decided was not saved for \`jpack audit show\`: ${failure.refusal.message}`;
    warnings.push({ code: "JPS-AUDIT-SOURCE-UNSAVED", message });
  }
  const unwritten = yield addition;
  if (unwritten) return unwritten;
  if (signatures === undefined) return ok(warnings);
  if (typeof signatures === "string") return ok([unsigned(signatures), ...warnings]);
  const failure = yield signatures;
  if (!failure) return ok(warnings);
  if (!signing?.required) return ok([unsigned(failure.refusal.message), ...warnings]);
  takeBack(addition);
  return failure;
}

/** One turn at the trail. It ends by closing what `work` opened, and by giving up the lock. */
function* turn<T>(unlock: Unlock, work: (files: OpenFiles) => Writing<T>): Writing<T> {
  const files = new OpenFiles();
  try {
    return yield* work(files);
  } finally {
    files.close();
    unlock();
  }
}

function lockAndWrite<T>(file: WritableTrail, work: (unlock: Unlock) => Writing<Result<T>>): Result<T> {
  const lock = attemptWrite(file.name, () => waitForLock(lockPathOf(file)));
  return lock.ok ? writeBlocking(work(lock.value)) : lock;
}

/** The work of an append, for a caller that has taken the trail's lock. */
export function appending(
  trail: WritableTrail,
  unlock: Unlock,
  records: readonly string[],
  options: AppendOptions,
): Writing<Result<Stored>> {
  return turn(unlock, function* (files): Writing<Result<Stored>> {
    const lines = new Lines();
    const planned = attemptWrite(trail.name, () => {
      const file = files.open(trail, true);
      const opening = openChain(lines, file, options);
      let link = opening.next;
      for (const record of records) link = lines.add(record, link);
      return { ...opening, addition: { file, bytes: Buffer.from(lines.text) } };
    });
    if (!planned.ok) return planned;
    const { addition, next, repaired } = planned.value;
    const warnings = yield* store(files, trail, addition, lines, options);
    return warnings.ok
      ? ok({ last: next && lines.chained.at(-1)?.position, warnings: warnings.value, repaired })
      : warnings;
  });
}

/**
 * Adds one run's records, each the text of a compact JSON object without `recordVersion`, `trail`, `sequence` or
 * `previous`. On success all of them are on disk, side by side; on failure, none has been reported.
 */
export function append(file: WritableTrail, records: readonly string[], options: AppendOptions = {}): Result<Stored> {
  return (
    oversizedRecord(file.name, records) ?? lockAndWrite(file, (unlock) => appending(file, unlock, records, options))
  );
}

export interface Repair {
  readonly discontinuity: Discontinuity;
  /** Of the line that was kept. Absent if it was too long to read. */
  readonly digest: string | undefined;
  readonly warnings: readonly AuditWarning[];
}

/**
 * Marks a last line that is torn, or is no record, with a record of kind `discontinuity`. `repairer` says who did so.
 * The answer is undefined if the trail ends soundly.
 */
export function repair(trail: WritableTrail, repairer: object = {}, signing?: Signing): Result<Repair | undefined> {
  function* work(files: OpenFiles): Writing<Result<Repair | undefined>> {
    const lines = new Lines();
    const planned = attemptWrite(trail.name, () => {
      const file = files.open(trail, false);
      const tail = tailOf(file);
      if (tail.state === "sound") return "sound";
      if (endsInTornRepair(file)) return "torn repair";
      const { bytes } = lastLine(file);
      return { file, digest: bytes && lineDigest(bytes), ...addRepair(lines, file, tail, repairer) };
    });
    if (!planned.ok) return planned;
    if (planned.value === "sound") return ok(undefined);
    if (planned.value === "torn repair") {
      const message = `the last line of ${quotePath(trail.name)} is itself the record of a repair, without its newline`;
      return refuse("AUDIT-REPAIR-DISCONTINUITY", EXIT.failed, message, {
        hint: "add the newline, or move the trail away",
      });
    }
    const { file, digest, repaired } = planned.value;
    // A repair decides nothing, so it is not held up for want of a key.
    const options = { signing: signing && { ...signing, required: false } };
    const warnings = yield* store(files, trail, { file, bytes: Buffer.from(lines.text) }, lines, options);
    return warnings.ok ? ok({ discontinuity: repaired, digest, warnings: warnings.value }) : warnings;
  }
  return lockAndWrite(trail, (unlock) => turn(unlock, work));
}

export function nothingToRotate(name: string): Failure {
  const hint = "until a record is signed, the configuration can simply name another key";
  return refuse("AUDIT-KEY-NO-TRAIL", EXIT.failed, `${quotePath(name)} has no chained record yet`, { hint });
}

/** Writes, with the key in force, that the records after the trail's last line are signed with `next`. */
export function rotateKey(trail: WritableTrail, key: SigningKey, next: PublicKey): Result<Position> {
  function* work(files: OpenFiles): Writing<Result<Position>> {
    const tail = attemptWrite(trail.name, () => {
      const found = tailOf(files.open(trail, false));
      if (found.state !== "torn") return found;
      throw new AuditFault("its last line is incomplete", "run `jpack audit repair` first");
    });
    if (!tail.ok) return tail;
    if (!tail.value.begun) return nothingToRotate(trail.name);
    const at = { trail: tail.value.next.trail, sequence: tail.value.next.sequence - 1 };
    const sidecar = sidecarOf(trail);
    const planned = attemptWrite(sidecar.name, () => {
      const file = files.open(sidecar, true);
      const last = lastReadable(file);
      const obstacle = notInForce(key, last) ?? outOfStep(sidecar, last, tail.value.next);
      return obstacle ?? { file, bytes: Buffer.from(sidecarLead(file) + rotationLine(key, next, at)) };
    });
    if (!planned.ok) return planned;
    if (typeof planned.value === "string") return refuse("AUDIT-KEY-NOT-IN-FORCE", EXIT.failed, planned.value);
    return (yield planned.value) ?? ok(at);
  }
  return exists(trail) ? lockAndWrite(trail, (unlock) => turn(unlock, work)) : nothingToRotate(trail.name);
}
