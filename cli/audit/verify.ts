import { count, describeSize } from "../core/diagnostic/text.ts";
import { byteOrderMark } from "../core/json/source.ts";
import { entryOf, type Link, lineDigest, PrefixDigest } from "./chain.ts";
import { type Checkpoint, checkpointOf } from "./checkpoint.ts";
import { LINE_BYTES, type Line, linesOf } from "./lines.ts";
import { Tally } from "./tally.ts";
import type { Extent } from "./trail-file.ts";
import type { Coverage, Finding, Gap, Segment, Verification } from "./verification.ts";

export interface VerifyOptions {
  readonly expect?: readonly Checkpoint[];
  /** The line up to which checkpoints must vouch for the trail. */
  readonly requireThrough?: number | undefined;
  /** Called for every chained record. */
  readonly visit?: (checkpoint: Checkpoint) => void;
}

const CARRIAGE_RETURN = 0x0d;

function damage({ number: line, bytes, terminated }: Line): Finding {
  if (!terminated) return { name: "incomplete-last-line", line, detail: "it has no newline: a write was cut short" };
  if (!bytes) return { name: "line-too-long", line, detail: `it is over ${describeSize(LINE_BYTES)}` };
  const resaved = byteOrderMark(bytes) ? ": it starts with a byte-order mark, so an editor has saved the file" : "";
  return { name: "damaged-line", line, detail: bytes.length === 0 ? "it is blank" : `it is not a record${resaved}` };
}

class Walk {
  private readonly findings = new Tally<Finding>();
  private readonly segments = new Tally<Segment>();
  private readonly gaps = new Tally<Gap>();
  private readonly coverage: Coverage;
  private readonly prefix: PrefixDigest;
  /** Checkpoints not yet reached, the nearest last. */
  private readonly awaited: Checkpoint[];
  /** Damaged lines that a link may still seal. */
  private unsealed = new Tally<Finding>();
  private head: Checkpoint | undefined;
  private headLine = 0;
  private trail: string | undefined;
  private segmentStart = 1;
  private lines = 0;

  constructor(fd: number, expect: readonly Checkpoint[]) {
    this.prefix = new PrefixDigest(fd);
    this.awaited = expect.toSorted((a, b) => b.sequence - a.sequence);
    this.coverage = { legacyPrefix: 0, chained: 0, unchained: 0, uncovered: 0, damaged: 0, signed: 0, checkpointed: 0 };
  }

  /** Answers with the line's checkpoint, if it is chained. */
  step(line: Line): Checkpoint | undefined {
    this.lines = line.number;
    const entry = entryOf(line.terminated ? line.bytes : undefined);
    let checkpoint: Checkpoint | undefined;
    if (entry.kind === "chained" && line.bytes) {
      this.seal(line.number, entry.record.kind === "discontinuity");
      this.checkLink(line, entry.link);
      checkpoint = checkpointOf(entry.link, lineDigest(line.bytes));
      [this.head, this.headLine] = [checkpoint, line.number];
      this.coverage.chained++;
    } else if (entry.kind === "unchained") {
      if (this.head) this.condemn();
      this.coverage.uncovered++;
    } else {
      this.unsealed.add(damage(line));
      this.coverage.damaged++;
    }
    while (this.awaited.at(-1)?.sequence === line.number) this.compare(this.awaited.pop() as Checkpoint, checkpoint);
    return checkpoint;
  }

  private condemn(): void {
    if (this.unsealed.total === 0) return;
    this.findings.addAll(this.unsealed);
    this.unsealed = new Tally();
  }

  /** Damage is a known gap if it came before the chain began, or if `audit repair` marked it straight after. */
  private seal(line: number, marked: boolean): void {
    this.coverage[this.head ? "unchained" : "legacyPrefix"] += this.coverage.uncovered;
    this.coverage.uncovered = 0;
    if (this.head && !marked) this.condemn();
    if (!marked && this.unsealed.total === 0) return;
    const damagedLine = this.unsealed.kept[0]?.line ?? line - 1;
    this.gaps.add({ line, damagedLine });
    this.endSegment(damagedLine - 1);
    [this.segmentStart, this.unsealed] = [line, new Tally()];
  }

  private endSegment(lastLine: number): void {
    if (lastLine >= this.segmentStart) this.segments.add({ firstLine: this.segmentStart, lastLine });
  }

  private checkLink({ number: line, start, bytes }: Line, { trail, sequence, previous }: Link): void {
    const before = this.headLine === line - 1 ? this.head : undefined;
    this.trail ??= trail;
    // A removed or foreign line is reported where it breaks the chain, not again on every line after it.
    if (trail !== this.trail && trail !== before?.trail) {
      this.findings.add({ name: "trail-mismatch", line, detail: `it belongs to trail ${trail}, not ${this.trail}` });
    }
    if (sequence !== line && (!before || sequence !== before.sequence + 1)) {
      const detail = `it was written as line ${sequence}: lines were removed, added or moved`;
      this.findings.add({ name: "sequence-mismatch", line, detail });
    }
    if (previous === (before?.recordDigest ?? this.prefix.upTo(start))) return;
    const subject = before ? `line ${line - 1} is` : "the lines before it are";
    const converted = bytes?.at(-1) === CARRIAGE_RETURN ? "; the line endings were converted to CRLF" : "";
    const detail = `${subject} not what this record was written after${converted}`;
    this.findings.add({ name: "previous-mismatch", line, detail });
  }

  private compare({ sequence: line, trail, recordDigest }: Checkpoint, found: Checkpoint | undefined): void {
    if (found?.trail === trail && found.recordDigest === recordDigest) {
      if (this.findings.total === 0) this.coverage.checkpointed = line;
      return;
    }
    const foreign = found && found.trail !== trail;
    const detail = foreign ? `the checkpoint is of another trail, ${trail}` : "it is not the record in the checkpoint";
    this.findings.add({ name: "checkpoint-mismatch", line, detail });
  }

  finish(bytes: number, requireThrough = 0): Verification {
    const { findings, segments, gaps, coverage, lines, trail, head } = this;
    this.condemn();
    this.endSegment(lines);
    for (const { sequence: line } of this.awaited.reverse()) {
      const detail = `a checkpoint names this line, but the trail has only ${count(lines, "line")}`;
      findings.add({ name: "checkpoint-beyond-trail", line, detail });
    }
    if (coverage.checkpointed < requireThrough) {
      const detail = `checkpoints vouch for ${count(coverage.checkpointed, "line")}, not the ${requireThrough} required`;
      findings.add({ name: "checkpoint-coverage-missing", line: coverage.checkpointed + 1, detail });
    }
    return {
      status: findings.total > 0 ? "invalid" : gaps.total > 0 ? "segmented" : "valid",
      lines,
      bytes,
      ...(trail && head && { trail, head }),
      coverage,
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
export function verifyTrail(extent: Extent, { expect = [], requireThrough, visit }: VerifyOptions = {}): Verification {
  const walk = new Walk(extent.fd, expect);
  for (const line of linesOf(extent)) {
    const checkpoint = walk.step(line);
    if (checkpoint) visit?.(checkpoint);
  }
  return walk.finish(extent.size, requireThrough);
}
