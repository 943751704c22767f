import { type Checkpoint, readCheckpoints } from "../../audit/checkpoint.ts";
import { resemblesTrail } from "../../audit/recognise.ts";
import { readTrail } from "../../audit/trail-file.ts";
import type { Verification } from "../../audit/verification.ts";
import { verifyTrail } from "../../audit/verify.ts";
import { badArguments, EXIT, ok, type Result } from "../../core/diagnostic/result.ts";
import { MIB } from "../../core/json/limits.ts";
import { documentsFault, readDocument } from "../documents.ts";
import { integer, list, text } from "../field.ts";
import { answer, type Context, defineOperation } from "../operation.ts";
import { notATrail, trailFields, withChosenTrail } from "./chosen-trail.ts";
import { unsupported } from "./reserved.ts";

const CHECKPOINTS_BYTES = 256 * MIB;

export interface TrailReport extends Verification {
  readonly trailPath: string;
  readonly snapshotBetweenWrites: boolean;
  readonly scope: "chain" | "chain-and-checkpoints";
  readonly establishes: readonly string[];
  readonly doesNotEstablish: readonly string[];
}

function readExpected(context: Context, paths: readonly string[]): Result<Checkpoint[]> {
  // An unset shell variable must not turn the check off.
  if (paths.includes("")) return badArguments("--expect needs the name of a file");
  const references = paths.map((path) => ({ path }));
  const fault = documentsFault(references);
  if (fault) return fault;
  let checkpoints: Checkpoint[] = [];
  for (const reference of references) {
    const source = readDocument(context, reference, CHECKPOINTS_BYTES);
    const read = source.ok ? readCheckpoints(source.value) : source;
    if (!read.ok) return read;
    checkpoints = checkpoints.concat(read.value);
  }
  return ok(checkpoints);
}

function claims({ status, head, coverage }: Verification): Pick<TrailReport, "establishes" | "doesNotEstablish"> {
  const { checkpointed, uncovered } = coverage;
  const after = checkpointed > 0 ? ` after line ${checkpointed}` : "";
  return {
    establishes: [
      status !== "invalid" && head && `the lines up to ${head.sequence} form one chain`,
      checkpointed > 0 && `the lines up to ${checkpointed} are as they were when the checkpoint was taken`,
    ].filter((claim) => typeof claim === "string"),
    doesNotEstablish: [
      `that the trail was not cut short or rewritten${after}: only a checkpoint kept elsewhere shows that`,
      uncovered > 0 && "anything about the unchained records at its end",
      "who wrote a record, or that its time and inputs are true",
    ].filter((claim) => typeof claim === "string"),
  };
}

export const operation = defineOperation({
  summary: "Check the audit trail's hash chain, and hold it to checkpoints kept elsewhere.",
  example: "jpack audit verify --expect checkpoints.jsonl",
  input: {
    ...trailFields,
    expect: list({ argv: "--expect <file>", help: "Checkpoints that `jpack audit checkpoint` printed" }),
    requireThrough: integer(
      {
        argv: "--require-checkpoint-through <line>",
        help: "Fail unless a checkpoint covers the trail up to this line",
      },
      1,
    ),
    publicKey: text({ argv: "--public-key <file>", help: "Not supported" }),
    signedThrough: text({ argv: "--require-signed-through <line>", help: "Not supported" }),
    roots: text({ argv: "--tsa-roots <file>", help: "Not supported" }),
  },
  run(input, context) {
    if (input.publicKey) return unsupported("--public-key");
    if (input.signedThrough) return unsupported("--require-signed-through");
    if (input.roots) return unsupported("--tsa-roots");
    const expect = readExpected(context, input.expect);
    if (!expect.ok) return expect;
    const read = withChosenTrail(context, input, (file) =>
      readTrail(file, (snapshot): Result<TrailReport> => {
        const verification = verifyTrail(snapshot, { expect: expect.value, requireThrough: input.requireThrough });
        const { status, ...members } = verification;
        // Any one-line JSON file would otherwise pass as a trail of one unchained record.
        if (input.trail && status === "valid" && !resemblesTrail(snapshot)) return notATrail(file);
        const scope = expect.value.length > 0 ? "chain-and-checkpoints" : "chain";
        const about = { trailPath: file.name, snapshotBetweenWrites: snapshot.betweenWrites, scope } as const;
        return ok({ status, ...about, ...members, ...claims(verification) });
      }),
    );
    const report = read.ok ? read.value : read;
    return report.ok ? answer(report.value, report.value.status === "invalid" ? EXIT.failed : EXIT.ok) : report;
  },
});
