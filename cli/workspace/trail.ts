import { resolve } from "node:path";
import { type Discontinuity, repair, writable } from "../audit/append.ts";
import { type Checkpoint, readCheckpoints } from "../audit/checkpoint.ts";
import { withProjectTrail } from "../audit/project-trail.ts";
import { resemblesTrail } from "../audit/recognise.ts";
import { readTrail, type TrailFile } from "../audit/trail-file.ts";
import { type Verification, verifyTrail } from "../audit/verify.ts";
import { badArguments, EXIT, type Failure, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import { MIB } from "../core/json/limits.ts";
import { documentsFault, readDocument } from "./documents.ts";
import { TOOL } from "./members.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface TrailChoice {
  /** A trail's file, in place of the project's. */
  readonly trail: string | undefined;
}

export function notATrail({ name }: TrailFile): Failure {
  return refuse("AUDIT-READ", EXIT.io, `${quotePath(name)} is not an audit trail: none of its lines is a record`);
}

/** Calls `use` with the trail that was named, or else the project's. */
export function withChosenTrail<T>(
  workspace: Workspace,
  { trail }: TrailChoice,
  use: (file: TrailFile) => Result<T>,
): Result<T> {
  if (trail === "-") return refuse("INVOCATION-STDIN", EXIT.malformed, "a trail cannot come from stdin");
  const named = (name: string): Result<T> =>
    documentsFault([{ path: name }]) ?? use({ path: resolve(workspace.cwd, name), name });
  if (trail && !workspace.namesConfig) return named(trail);
  const project = workspace.project();
  if (!project.ok) return project;
  if (trail) return named(trail);
  const { folder, audit } = project.value;
  if (audit) return withProjectTrail(folder, audit.dir, use);
  const hint = 'declare "audit": {"dir": "audit"} in jpack.json, or name a trail with --trail';
  return refuse("INVOCATION-AUDIT-TRAIL", EXIT.malformed, "the project keeps no audit trail", { hint });
}

const CHECKPOINTS_BYTES = 256 * MIB;

export interface TrailReport extends Verification {
  readonly trailPath: string;
  readonly snapshotBetweenWrites: boolean;
  readonly scope: "chain" | "chain-and-checkpoints";
  readonly establishes: readonly string[];
  readonly doesNotEstablish: readonly string[];
}

function readExpected(workspace: Workspace, paths: readonly string[]): Result<Checkpoint[]> {
  // An unset shell variable must not turn the check off.
  if (paths.includes("")) return badArguments("--expect needs the name of a file");
  const references = paths.map((path) => ({ path }));
  const fault = documentsFault(references);
  if (fault) return fault;
  let checkpoints: Checkpoint[] = [];
  for (const reference of references) {
    const source = readDocument(workspace, reference, CHECKPOINTS_BYTES);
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

export interface VerifyChosenTrailOptions extends TrailChoice {
  readonly expect: readonly string[];
  readonly requireThrough: number | undefined;
}

export function verifyChosenTrail(input: VerifyChosenTrailOptions, workspace: Workspace): Result<Answer<TrailReport>> {
  const expect = readExpected(workspace, input.expect);
  if (!expect.ok) return expect;
  const read = withChosenTrail(workspace, input, (file) =>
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
}

export interface CheckpointReport {
  readonly status: "valid";
  readonly trailPath: string;
  readonly head: Checkpoint;
  readonly checkpoints: readonly Checkpoint[];
  readonly uncovered: number;
}

export interface CheckpointTrailOptions extends TrailChoice {
  readonly since: number | undefined;
  readonly limit: number | undefined;
}

export function checkpointTrail(
  { since, limit, ...choice }: CheckpointTrailOptions,
  workspace: Workspace,
): Result<Answer<CheckpointReport>> {
  if (limit !== undefined && since === undefined) {
    return badArguments("--limit needs --since");
  }
  return withChosenTrail(workspace, choice, (file) => {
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
    if (!head) return refuse("AUDIT-CHECKPOINT-REFUSED", EXIT.failed, `${name} has no chained record yet`);
    if (since === undefined) checkpoints.push(head);
    else if (since > head.sequence) {
      const message = `the chain in ${name} ends at line ${head.sequence}, before line ${since}`;
      return refuse("AUDIT-CHECKPOINT-REFUSED", EXIT.failed, message, { hint: "it may have been cut short" });
    }
    const notes = coverage.uncovered > 0 ? [`the unchained lines after line ${head.sequence} are not covered`] : [];
    return answer(
      { status: "valid", trailPath: file.name, head, checkpoints, uncovered: coverage.uncovered },
      EXIT.ok,
      { notes },
    );
  });
}

export interface RepairReport {
  readonly status: "repaired" | "intact";
  readonly trailPath: string;
  readonly discontinuity: Discontinuity | undefined;
}

export function repairChosenTrail(input: TrailChoice, workspace: Workspace<"audit">): Result<Answer<RepairReport>> {
  return withChosenTrail(workspace, input, (file) => {
    // A mistyped --trail must not get a lock file, a new mode or a record.
    const known = readTrail(file, (extent) => !input.trail || resemblesTrail(extent));
    if (!known.ok) return known;
    if (!known.value) return notATrail(file);
    const repaired = repair(writable(file, workspace.permit, "audit"), { surface: workspace.command, tool: TOOL });
    if (!repaired.ok) return repaired;
    return answer({
      status: repaired.value ? "repaired" : "intact",
      trailPath: file.name,
      discontinuity: repaired.value?.discontinuity,
    });
  });
}
