import * as v from "valibot";
import { count, describeSize } from "../core/diagnostic/text.ts";
import { readJson } from "../core/json/read.ts";
import { closed, Digest } from "../core/json/shape.ts";
import { byteOrderMark, displayText } from "../core/json/source.ts";
import { member } from "../core/json/value.ts";
import type { Discontinuity } from "./append.ts";
import { Binding } from "./binding.ts";
import { CappedList } from "./capped-list.ts";
import { type Entry, entryOf, hasPlainInteger, isDiscontinuity, type Link, lineDigest, PrefixDigest } from "./chain.ts";
import { type Checkpoint, checkpointOf } from "./checkpoint.ts";
import { LINE_BYTES, type Line, linesOf } from "./lines.ts";
import type { Extent } from "./trail-file.ts";
import { type SidecarSummary, SignatureCheck, type SignatureFinding, type Trust } from "./verify-signatures.ts";

export interface TrailFinding {
  readonly name:
    | "previous-mismatch"
    | "sequence-mismatch"
    | "trail-mismatch"
    | "incomplete-last-line"
    | "line-too-long"
    | "damaged-line"
    | "discontinuity-malformed"
    | "discontinuity-mismatch"
    | "binding-malformed"
    | "checkpoint-mismatch"
    | "checkpoint-beyond-trail"
    | "checkpoint-coverage-missing"
    | "signature-missing"
    | SignatureFinding["name"];
  readonly line: number;
  readonly detail: string;
}

/** Counts of lines. The first five add up to all of them. */
export interface Coverage {
  /** Unchained records before the first link, which seals them as one block. */
  legacyPrefix: number;
  chained: number;
  /** Later unchained records that a link after them seals. */
  unchained: number;
  /** Unchained records that no link follows. */
  uncovered: number;
  damaged: number;
  /** Lines up to the last valid signature on an unbroken chain. */
  signed: number;
  /** Lines up to the last checkpoint that matched on an unbroken chain. */
  checkpointed: number;
  /** Chained records with and without a valid signature of their own. Both are 0 if no key was given. */
  signedRecords: number;
  unsignedRecords: number;
  /** Chained records that a checkpoint does and does not cover. */
  witnessed: number;
  unwitnessed: number;
}

export interface Segment {
  readonly firstLine: number;
  readonly lastLine: number;
}

/** A damaged line that the chain has sealed. `line` is the record that did so. */
export interface Gap {
  readonly line: number;
  readonly reason: Discontinuity["reason"];
  readonly damagedLine: number;
  readonly bytes: number;
  /** Absent if the line is too long to read. */
  readonly digest: string | undefined;
}

export interface HeldCheckpoints {
  readonly supplied: number;
  readonly matched: number;
  readonly failed: number;
  /** The furthest that matched on an unbroken chain. */
  readonly latest: Checkpoint | undefined;
  readonly status: "matched" | "failed";
}

export interface Requirement {
  readonly through: number;
  readonly status: "met" | "unmet";
}

/** Each list holds only its first items. */
export interface Verification {
  readonly status: "valid" | "segmented" | "invalid";
  readonly lines: number;
  readonly bytes: number;
  readonly trail?: string;
  /** The last chained record. */
  readonly head?: Checkpoint;
  readonly coverage: Readonly<Coverage>;
  readonly held?: HeldCheckpoints | undefined;
  readonly required?: Requirement | undefined;
  readonly signatures?: SidecarSummary | undefined;
  readonly requiredSigned?: Requirement | undefined;
  readonly segments: readonly Segment[];
  readonly segmentsTotal: number;
  readonly discontinuities: readonly Gap[];
  readonly discontinuitiesTotal: number;
  readonly findings: readonly TrailFinding[];
  readonly findingsTotal: number;
}

export interface VerifyOptions {
  readonly expect?: readonly Checkpoint[];
  /** The line up to which checkpoints must vouch for the trail. */
  readonly requireThrough?: number | undefined;
  readonly signatures?: { readonly sidecar: Extent; readonly trust: Trust } | undefined;
  /** The line up to which signatures must. */
  readonly requireSignedThrough?: number | undefined;
  /** Called for every chained record. */
  readonly visit?: (checkpoint: Checkpoint) => void;
}

const CARRIAGE_RETURN = 0x0d;

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const DiscontinuityShape = v.union([
  closed({
    reason: v.literal("incomplete-last-line"),
    line: Count,
    bytes: v.pipe(Count, v.maxValue(LINE_BYTES)),
    digest: Digest,
  }),
  closed({ reason: v.picklist(["incomplete-last-line", "damaged-line"]), line: Count, bytes: Count }),
]);

/** What is kept of a line while the next is read, since that may be the record of its repair. */
interface ReadLine extends Omit<Line, "bytes"> {
  readonly entry: Entry;
  /** Undefined if the line is too long to read. */
  readonly digest: string | undefined;
  readonly hasByteOrderMark: boolean;
  readonly hasCarriageReturn: boolean;
  /** What a chained record of kind `discontinuity` says, if it has a shape that a repair writes. */
  readonly claim: Discontinuity | undefined;
}

function claimIn(bytes: Uint8Array): Discontinuity | undefined {
  const parsed = readJson({ name: "", bytes });
  const read = parsed.ok ? v.safeParse(DiscontinuityShape, member(parsed.value, "discontinuity")) : undefined;
  if (!read?.success) return undefined;
  const text = displayText(bytes);
  const isPlain = hasPlainInteger(text, "line", read.output.line) && hasPlainInteger(text, "bytes", read.output.bytes);
  return isPlain ? read.output : undefined;
}

function readLine({ number, start, length, terminated, bytes }: Line): ReadLine {
  const entry = entryOf(terminated ? bytes : undefined);
  return {
    number,
    start,
    length,
    terminated,
    entry,
    digest: bytes && lineDigest(bytes),
    hasByteOrderMark: bytes !== undefined && byteOrderMark(bytes) !== undefined,
    hasCarriageReturn: bytes?.at(-1) === CARRIAGE_RETURN,
    claim: bytes && entry.kind === "chained" && isDiscontinuity(entry) ? claimIn(bytes) : undefined,
  };
}

function damage({ number: line, length, terminated, digest, hasByteOrderMark }: ReadLine): TrailFinding {
  if (!terminated) return { name: "incomplete-last-line", line, detail: "it has no newline: a write was cut short" };
  if (!digest) return { name: "line-too-long", line, detail: `it is over ${describeSize(LINE_BYTES)}` };
  const resaved = hasByteOrderMark ? ": it starts with a byte-order mark, so an editor has saved the file" : "";
  return { name: "damaged-line", line, detail: length === 0 ? "it is blank" : `it is not a record${resaved}` };
}

function requirement(through: number | undefined, reached: number): Requirement | undefined {
  return through === undefined ? undefined : { through, status: reached < through ? "unmet" : "met" };
}

/**
 * A repair's record has one of two forms. With a `digest`, it excuses the torn line before it, and its link passes over
 * that line. Without, it is linked like any record: so is a whole line marked, and so was a torn one in jpack 0.1.
 */
class Walk {
  private readonly options: VerifyOptions;
  private readonly findings = new CappedList<TrailFinding>();
  private readonly segments = new CappedList<Segment>();
  private readonly gaps = new CappedList<Gap>();
  private readonly prefix: PrefixDigest;
  private readonly signatures: SignatureCheck | undefined;
  private readonly coverage: Coverage = {
    legacyPrefix: 0,
    chained: 0,
    unchained: 0,
    uncovered: 0,
    damaged: 0,
    signed: 0,
    checkpointed: 0,
    signedRecords: 0,
    unsignedRecords: 0,
    witnessed: 0,
    unwitnessed: 0,
  };
  /** Checkpoints not yet reached, the nearest last. */
  private readonly awaited: Checkpoint[];
  private matched = 0;
  private latestMatched: Checkpoint | undefined;
  private hasFailedCheckpoint = false;
  private isBroken = false;
  /** Damaged lines that a link may still seal, and the first of them. */
  private unsealed = new CappedList<TrailFinding>();
  private firstUnsealed: ReadLine | undefined;
  private head: Checkpoint | undefined;
  private headLine = 0;
  private trail: string | undefined;
  private segmentStart = 1;
  /** The line that was walked last, and the form in which the next is the record of its repair. */
  private before: ReadLine | undefined;
  private repairForm: "excusing" | "linked" | undefined;

  constructor(extent: Extent, options: VerifyOptions) {
    const { expect = [], signatures } = options;
    this.options = options;
    this.prefix = new PrefixDigest(extent);
    this.awaited = expect.toSorted((a, b) => b.sequence - a.sequence);
    this.signatures =
      signatures && new SignatureCheck(signatures.sidecar, signatures.trust, (found) => this.findings.add(found));
  }

  step(line: ReadLine, next: ReadLine | undefined): void {
    const { entry, number, digest } = line;
    const repairForm = next && this.repairFormOf(line, next);
    let checkpoint: Checkpoint | undefined;
    if (repairForm === "excusing" || entry.kind === "damaged" || !digest) {
      this.unsealed.add(damage(line));
      this.firstUnsealed ??= line;
      this.coverage.damaged++;
    } else if (entry.kind === "chained") {
      this.seal(line);
      this.checkLink(line, entry.link);
      checkpoint = checkpointOf(entry.link, digest);
      this.head = checkpoint;
      this.headLine = number;
      this.coverage.chained++;
      this.options.visit?.(checkpoint);
    } else {
      if (this.head) this.condemn();
      this.coverage.uncovered++;
    }
    if (repairForm !== "excusing") this.checkBinding(line);
    while (this.awaited.at(-1)?.sequence === number) this.compare(this.awaited.pop() as Checkpoint, checkpoint);
    if (this.signatures?.check(number, checkpoint, this.head?.trail)) {
      this.coverage.signedRecords++;
      if (!this.isBroken) this.coverage.signed = number;
    }
    this.before = line;
    this.repairForm = repairForm;
  }

  private breakAt(finding: TrailFinding): void {
    this.isBroken = true;
    this.findings.add(finding);
  }

  /** The chained record just before this line, if there is one. */
  private recordBefore({ number }: ReadLine): Checkpoint | undefined {
    return this.headLine === number - 1 ? this.head : undefined;
  }

  /** The `previous` that a record at this line must have. */
  private previousFor(line: ReadLine): string {
    return this.recordBefore(line)?.recordDigest ?? this.prefix.upTo(line.start);
  }

  private repairFormOf(line: ReadLine, { claim, entry }: ReadLine): Walk["repairForm"] {
    if (claim?.line !== line.number || entry.kind !== "chained") return undefined;
    if (claim.digest !== undefined) return line.digest && !isDiscontinuity(line.entry) ? "excusing" : undefined;
    // A link that passes over the line belongs to the other form, which has lost its digest.
    const passesOver = this.repairForm !== "excusing" && entry.link.previous === this.previousFor(line);
    return passesOver ? undefined : "linked";
  }

  private condemn(): void {
    if (this.unsealed.total === 0) return;
    this.isBroken = true;
    this.findings.addAll(this.unsealed);
    this.unsealed = new CappedList();
    this.firstUnsealed = undefined;
  }

  /** Damage is a known gap if it came before the chain began, or if a repair marked it straight after. */
  private seal({ number: line, entry, claim }: ReadLine): void {
    this.coverage[this.head ? "unchained" : "legacyPrefix"] += this.coverage.uncovered;
    this.coverage.uncovered = 0;
    const marked = this.repairForm && this.before;
    if (this.head && !marked) this.condemn();
    if (isDiscontinuity(entry) && !marked) {
      this.breakAt({
        name: "discontinuity-malformed",
        line,
        detail: "it is not what a repair writes, and excuses nothing",
      });
    }
    if (marked && (claim?.bytes !== marked.length || (claim.digest ?? marked.digest) !== marked.digest)) {
      this.breakAt({
        name: "discontinuity-mismatch",
        line,
        detail: `line ${line - 1} is not the line that was repaired`,
      });
    }
    const first = this.firstUnsealed ?? marked;
    if (!first) return;
    const { number: damagedLine, length: bytes, digest } = marked && this.repairForm === "excusing" ? marked : first;
    this.gaps.add({ line, reason: (marked && claim?.reason) || "damaged-line", damagedLine, bytes, digest });
    this.endSegment(first.number - 1);
    this.segmentStart = line;
    this.unsealed = new CappedList();
    this.firstUnsealed = undefined;
  }

  private endSegment(lastLine: number): void {
    if (lastLine >= this.segmentStart) this.segments.add({ firstLine: this.segmentStart, lastLine });
  }

  private checkLink(read: ReadLine, { trail, sequence, previous }: Link): void {
    const line = read.number;
    const place = this.repairForm === "excusing" && this.before ? this.before : read;
    const before = this.recordBefore(place);
    this.trail ??= trail;
    // A removed or foreign line is reported where it breaks the chain, not again on every line after it.
    if (trail !== this.trail && trail !== before?.trail) {
      this.breakAt({ name: "trail-mismatch", line, detail: `it belongs to trail ${trail}, not ${this.trail}` });
    }
    if (sequence !== line && (!before || sequence - before.sequence !== line - this.headLine)) {
      const detail = `it was written as line ${sequence}: lines were removed, added or moved`;
      this.breakAt({ name: "sequence-mismatch", line, detail });
    }
    if (previous === this.previousFor(place)) return;
    const subject = before ? `line ${this.headLine} is` : "the lines before it are";
    const converted = read.hasCarriageReturn ? "; the line endings were converted to CRLF" : "";
    const detail = `${subject} not what this record was written after${converted}`;
    this.breakAt({ name: "previous-mismatch", line, detail });
  }

  private checkBinding({ number: line, entry }: ReadLine): void {
    if (entry.kind === "damaged" || entry.record.binding === undefined || v.is(Binding, entry.record.binding)) return;
    this.findings.add({ name: "binding-malformed", line, detail: "its `binding` is not a `kind` and a `digest`" });
  }

  private compare(held: Checkpoint, found: Checkpoint | undefined): void {
    const { sequence: line, trail, recordDigest } = held;
    if (found?.trail === trail && found.recordDigest === recordDigest) {
      this.matched++;
      if (this.isBroken || this.hasFailedCheckpoint) return;
      this.latestMatched = held;
      this.coverage.checkpointed = line;
      this.coverage.witnessed = this.coverage.chained;
      return;
    }
    const foreign = found && found.trail !== trail;
    const detail = foreign ? `the checkpoint is of another trail, ${trail}` : "it is not the record in the checkpoint";
    this.hasFailedCheckpoint = true;
    this.findings.add({ name: "checkpoint-mismatch", line, detail });
  }

  private heldCheckpoints(): HeldCheckpoints | undefined {
    const { matched, latestMatched: latest } = this;
    const supplied = this.options.expect?.length ?? 0;
    const failed = supplied - matched;
    return supplied === 0
      ? undefined
      : { supplied, matched, failed, latest, status: failed > 0 ? "failed" : "matched" };
  }

  finish(bytes: number): Verification {
    const { findings, segments, gaps, coverage, trail, head } = this;
    const lines = this.before?.number ?? 0;
    this.condemn();
    this.endSegment(lines);
    for (const { sequence: line } of this.awaited.reverse()) {
      const detail = `a checkpoint names this line, but the trail has only ${count(lines, "line")}`;
      findings.add({ name: "checkpoint-beyond-trail", line, detail });
    }
    const signatures = this.signatures?.finish();
    coverage.unsignedRecords = signatures ? coverage.chained - coverage.signedRecords : 0;
    coverage.unwitnessed = coverage.chained - coverage.witnessed;
    const required = requirement(this.options.requireThrough, coverage.checkpointed);
    if (required?.status === "unmet") {
      const detail = `checkpoints vouch for ${count(coverage.checkpointed, "line")}, not the ${required.through} required`;
      findings.add({ name: "checkpoint-coverage-missing", line: coverage.checkpointed + 1, detail });
    }
    const requiredSigned = requirement(this.options.requireSignedThrough, coverage.signed);
    if (requiredSigned?.status === "unmet") {
      const detail = `signatures vouch for ${count(coverage.signed, "line")}, not the ${requiredSigned.through} required`;
      findings.add({ name: "signature-missing", line: requiredSigned.through, detail });
    }
    return {
      status: findings.total > 0 ? "invalid" : gaps.total > 0 ? "segmented" : "valid",
      lines,
      bytes,
      ...(trail && head && { trail, head }),
      coverage,
      held: this.heldCheckpoints(),
      required,
      signatures,
      requiredSigned,
      segments: segments.kept,
      segmentsTotal: segments.total,
      discontinuities: gaps.kept,
      discontinuitiesTotal: gaps.total,
      findings: findings.kept,
      findingsTotal: findings.total,
    };
  }
}

/** One pass, in memory that does not grow with the trail. */
export function verifyTrail(extent: Extent, options: VerifyOptions = {}): Verification {
  const walk = new Walk(extent, options);
  let line: ReadLine | undefined;
  for (const raw of linesOf(extent)) {
    const next = readLine(raw);
    if (line) walk.step(line, next);
    line = next;
  }
  if (line) walk.step(line, undefined);
  return walk.finish(extent.size);
}

const OPENING = '{"recordVersion"';

/** Whether any line is a record, or the first is what a crash leaves of one: its beginning, or zeros. */
export function resemblesTrail(extent: Extent): boolean {
  for (const { number, bytes } of linesOf(extent)) {
    const opening = number === 1 ? bytes?.toString("latin1", 0, OPENING.length) : undefined;
    if (opening && OPENING.startsWith(opening.replace(/\0+$/, ""))) return true;
    const entry = entryOf(bytes);
    if (entry.kind === "chained" || (entry.kind === "unchained" && entry.record.recordVersion !== undefined))
      return true;
  }
  return extent.size === 0;
}
