import * as v from "valibot";
import { describeProblem, ok, type Result } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { readJson } from "../core/json/read.ts";
import { closed, Digest } from "../core/json/shape.ts";
import { displayText } from "../core/json/source.ts";
import { isSequence, type Position, TRAIL_ID } from "./chain.ts";
import { KEY_HEX, keyIdOf, type PublicKey, SIGNATURE_HEX, type SigningKey } from "./keys.ts";
import { type Line, lastLine } from "./lines.ts";
import { beside, type Extent, exists, readTrail, type TrailFile } from "./trail-file.ts";

const MOST_LINE_BYTES = 4096;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

/** The file of a trail's signatures. They are kept apart so that signing changes no byte of a record. */
export function sidecarOf(trail: TrailFile): TrailFile {
  return beside(trail, "signatures.jsonl");
}

/** What a project asks for. A key that cannot be used is kept as the reason why. */
export interface Signing {
  readonly key: Result<SigningKey>;
  /** Whether a decision is refused rather than recorded unsigned. */
  readonly required: boolean;
}

const matching = (pattern: RegExp): v.GenericSchema<string> => v.pipe(v.string(), v.regex(pattern));
const Sequence = v.custom<number>(isSequence);
const common = {
  keyId: matching(/^[0-9a-f]{32}$/),
  sidecarVersion: v.literal("1"),
  signature: matching(SIGNATURE_HEX),
  trail: matching(TRAIL_ID),
};
const RecordSignature = closed({ ...common, kind: v.literal("record-signature"), record: Digest, sequence: Sequence });
const Rotation = closed({ ...common, kind: v.literal("key-rotation"), at: Sequence, next: matching(KEY_HEX) });
const SidecarLine = v.union([RecordSignature, Rotation]);

export type RecordSignature = v.InferOutput<typeof RecordSignature>;
export type Rotation = v.InferOutput<typeof Rotation>;
export type SidecarLine = RecordSignature | Rotation;

export function recordMessage(record: string, { trail, sequence }: Position): string {
  return `judgment-pack-runtime/record-signature/1:${JSON.stringify({ record, sequence, trail })}`;
}

export function rotationMessage({ at, next, trail }: Pick<Rotation, "at" | "next" | "trail">): string {
  return `judgment-pack-runtime/key-rotation/1:${JSON.stringify({ at, next, trail })}`;
}

export function signatureLine(key: SigningKey, record: string, position: Position): string {
  const { trail, sequence } = position;
  const signature = key.sign(recordMessage(record, position));
  const keyId = key.publicKey.id;
  const line: RecordSignature = {
    keyId,
    kind: "record-signature",
    record,
    sequence,
    sidecarVersion: "1",
    signature,
    trail,
  };
  return `${JSON.stringify(line)}\n`;
}

/** Hands the records after `last` to the next key. */
export function rotationLine(key: SigningKey, { hex: next }: PublicKey, { trail, sequence: at }: Position): string {
  const signature = key.sign(rotationMessage({ at, next, trail }));
  const keyId = key.publicKey.id;
  const line: Rotation = { at, keyId, kind: "key-rotation", next, sidecarVersion: "1", signature, trail };
  return `${JSON.stringify(line)}\n`;
}

/** Undefined for an unreadable line, which signs nothing and is no finding. */
export function readSidecarLine({ bytes, terminated }: Omit<Line, "number">): SidecarLine | undefined {
  if (!bytes || !terminated || bytes.length > MOST_LINE_BYTES) return undefined;
  const parsed = readJson({ name: "", bytes });
  const read = parsed.ok ? v.safeParse(SidecarLine, parsed.value, { abortEarly: true }) : undefined;
  if (!read?.success) return undefined;
  const hasPlainIntegers = /^[\s{}:,0-9]*$/.test(displayText(bytes).replace(JSON_STRING, ""));
  return hasPlainIntegers ? read.output : undefined;
}

/** The line of the trail that a sidecar line is about. */
export function subjectOf(line: SidecarLine): number {
  return line.kind === "key-rotation" ? line.at : line.sequence;
}

export function lastReadable(sidecar: Extent): SidecarLine | undefined {
  for (let { size } = sidecar; size > 0; ) {
    const line = lastLine({ ...sidecar, size });
    const read = readSidecarLine(line);
    if (read) return read;
    size = line.start;
  }
  return undefined;
}

/** What goes before a new line. The `~` keeps a line that was cut at its very end from becoming readable. */
export function sidecarLead(sidecar: Extent): string {
  return sidecar.size === 0 || lastLine(sidecar).terminated ? "" : "~\n";
}

/** Why the key may not sign after the sidecar's last line. Any key may begin a sidecar. */
export function notInForce({ publicKey }: SigningKey, last: SidecarLine | undefined): string | undefined {
  if (!last) return undefined;
  const inForce = last.kind === "key-rotation" ? keyIdOf(last.next) : last.keyId;
  if (inForce === publicKey.id) return undefined;
  return `key ${publicKey.id} is not the key in force, ${inForce} (keys are changed with \`jpack audit key rotate\`)`;
}

/** Why a signature of the record at `next` would not verify after the sidecar's last line. */
export function outOfStep(file: TrailFile, last: SidecarLine | undefined, next: Position): string | undefined {
  if (!last || (last.trail === next.trail && subjectOf(last) < next.sequence)) return undefined;
  const cause = last.trail === next.trail ? "goes on past the end of the trail" : "belongs to another trail";
  return `${quotePath(file.name)} ${cause} (a trail and its signatures are moved away together)`;
}

/** Why the trail's next record would be unsigned, as far as can be told without writing. */
export function whyUnsigned({ key }: Signing, trail: TrailFile | undefined): string | undefined {
  if (!key.ok) return describeProblem(key.refusal);
  const file = trail && sidecarOf(trail);
  const last = file && exists(file) ? readTrail(file, lastReadable) : ok(undefined);
  return last.ok ? notInForce(key.value, last.value) : describeProblem(last.refusal);
}
