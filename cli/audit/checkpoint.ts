import * as v from "valibot";
import { EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { readJson } from "../core/json/read.ts";
import { closed, Digest, readShape } from "../core/json/shape.ts";
import { asUtf8, type Source } from "../core/json/source.ts";
import { type Link, TRAIL_ID } from "./chain.ts";
import { NEWLINE } from "./lines.ts";

const CODE = "AUDIT-CHECKPOINT";
const LINE_NUMBER = "must be a line number";

/** Members are declared, and always built, in canonical order. */
const Checkpoint = closed({
  checkpointVersion: v.literal("1"),
  recordDigest: Digest,
  sequence: v.pipe(v.number(LINE_NUMBER), v.safeInteger(LINE_NUMBER), v.minValue(1, LINE_NUMBER)),
  trail: v.pipe(v.string(), v.regex(TRAIL_ID, "must be 32 lower-case hex digits")),
});

/** Names one record, and through its link everything before it. */
export type Checkpoint = v.InferOutput<typeof Checkpoint>;

export function checkpointOf({ sequence, trail }: Link, recordDigest: string): Checkpoint {
  return { checkpointVersion: "1", recordDigest, sequence, trail };
}

function atLine({ refusal }: Failure, line: number): Failure {
  const location = refusal.location && { ...refusal.location, line };
  const hint = refusal.hint || "give the lines that `jpack audit checkpoint` printed";
  return refuse(CODE, EXIT.malformed, refusal.message, { hint, location });
}

/** One checkpoint a line. A file with none is refused, since it would make a check pass that checked nothing. */
export function readCheckpoints(saved: Source): Result<Checkpoint[]> {
  const { name, bytes } = asUtf8(saved);
  const checkpoints: Checkpoint[] = [];
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const newline = bytes.indexOf(NEWLINE, start);
    const source = { name, bytes: bytes.subarray(start, newline < 0 ? bytes.length : newline) };
    start += source.bytes.length + 1;
    const parsed = readJson(source);
    if (!parsed.ok && parsed.kind === "empty") continue;
    const read = parsed.ok ? readShape(Checkpoint, parsed.value, { source, code: CODE, exit: EXIT.malformed }) : parsed;
    if (!read.ok) return atLine(read, line);
    checkpoints.push(read.value);
  }
  return checkpoints.length > 0
    ? ok(checkpoints)
    : refuse(CODE, EXIT.malformed, `${quotePath(name)} holds no checkpoint`);
}
