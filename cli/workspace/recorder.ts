// The recording half of the decider. It is loaded only for a real decision that has somewhere to be recorded.

import { type AuditWarning, append, lineOf, type Stored, signingRequired, unsigned } from "../audit/append.ts";
import type { Appender } from "../audit/appender.ts";
import type { Position } from "../audit/chain.ts";
import { graphRecords, type PackDecision, packRecord, type RunHeader } from "../audit/decision-record.ts";
import { outsideTrail, projectTrail, type TrailPlace, trailIn } from "../audit/project-trail.ts";
import { type Signing, whyUnsigned } from "../audit/sidecar.ts";
import { newRunId } from "../audit/stamp.ts";
import { describeProblem, EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import type { Graph } from "../core/graph/graph.ts";
import type { GraphRun } from "../core/graph/run.ts";
import type { Source } from "../core/json/source.ts";
import { executableDigest } from "../host/executable.ts";
import { TOOL } from "./members.ts";
import type { Project } from "./project.ts";
import { signingOf, whyProjectUnsigned } from "./signing.ts";
import type { Workspace } from "./workspace.ts";

/** What a process that decides for many callers adds. Each of its decisions is a run of its own. */
export interface ServiceRecording {
  /** The trail's folder, in place of the project's. It may lie anywhere, and the project need declare none. */
  readonly auditDir?: string | undefined;
  /** Takes each record, as JSON text, in place of the file. If it throws there is no decision. */
  readonly onRecord?: ((record: string) => unknown) | undefined;
  /** Told of a repair, and of each warning or failure when it first arises. */
  readonly note?: ((text: string) => void) | undefined;
}

export interface AuditDiagnostic extends AuditWarning {
  readonly codeStability: "provisional";
  readonly layer: "audit";
  readonly severity: "warning";
  readonly instancePath: "";
}

/** The members that storing its records adds to an answer. */
export interface Recorded {
  /** Of the last record, which for a graph is the composite. Absent if the trail is not chained. */
  readonly record?: Position | undefined;
  readonly diagnostics?: readonly AuditDiagnostic[] | undefined;
}

export interface Recorder {
  packRecord(decision: PackDecision, ref: string | undefined): string;
  graphRecords(graph: Graph, run: GraphRun, ref: string | undefined): string[];
  store(records: readonly string[]): Result<Recorded>;
  storeShared(records: readonly string[]): Promise<Result<Recorded>>;
}

function recorded(stored: Result<Stored>): Result<Recorded> {
  if (!stored.ok) return stored;
  return ok({ record: stored.value.last, diagnostics: auditDiagnostics(stored.value.warnings) });
}

export function auditDiagnostics(warnings: readonly AuditWarning[]): AuditDiagnostic[] | undefined {
  if (warnings.length === 0) return undefined;
  const common = { codeStability: "provisional", layer: "audit", severity: "warning", instancePath: "" } as const;
  return warnings.map(({ code, message }) => ({ code, ...common, message }));
}

const HANDED_OVER = "`onRecord` takes the records in place of the trail";

async function handOver(
  onRecord: (record: string) => unknown,
  records: readonly string[],
  signing: Signing | undefined,
): Promise<Result<Stored>> {
  try {
    for (const record of records) await onRecord(lineOf(record, undefined));
  } catch (thrown) {
    const cause = thrown instanceof Error ? thrown.message : String(thrown);
    return refuse("AUDIT-WRITE", EXIT.io, `\`onRecord\` did not take the record: ${cause}`);
  }
  return ok({ last: undefined, warnings: signing ? [unsigned(HANDED_OVER)] : [] });
}

function whyNotSigned({ cwd }: Workspace, project: Project, signing: Signing, service?: ServiceRecording) {
  if (service?.onRecord) return HANDED_OVER;
  const dir = service?.auditDir;
  return dir === undefined ? whyProjectUnsigned(signing, project) : whyUnsigned(signing, trailIn(cwd, dir));
}

function placeOf({ permit, cwd }: Workspace<"audit">, { folder, audit }: Project, dir: string | undefined): TrailPlace {
  if (dir !== undefined) return outsideTrail(permit, cwd, dir);
  return (use) => {
    if (!audit) throw new Error("a record was to be stored, and there is no trail");
    return projectTrail(permit, folder, audit.dir)(use);
  };
}

/** All the deciders of an open project share their writes. */
interface Shared {
  readonly appender: Appender;
  /** What the operator was told last, so that a lasting fault is not repeated for every decision. */
  warned: string;
}

/** What the operator should hear of, or "" if all is well. A full queue says nothing of the trail, and comes and goes. */
function troubleIn(stored: Result<Stored>): string | undefined {
  if (stored.ok) return stored.value.warnings.map(({ message }) => message).join("; ");
  const { refusal } = stored;
  return refusal.code === "JPS-AUDIT-QUEUE-FULL" ? undefined : `decisions are refused: ${describeProblem(refusal)}`;
}

const sharedByProject = new WeakMap<Project, Shared>();

export async function recorderFor(
  workspace: Workspace<"audit">,
  project: Project,
  members: Pick<RunHeader, "reviewed" | "reviewedSet" | "cites" | "binding">,
  service?: ServiceRecording,
): Promise<Result<Recorder>> {
  const chain = project.audit?.chain ?? true;
  const signing = signingOf(workspace.env, project);
  const obstacle = signing?.required && whyNotSigned(workspace, project, signing, service);
  if (obstacle) return signingRequired(obstacle);
  const place = placeOf(workspace, project, service?.auditDir);
  const writer = { surface: workspace.command, tool: { ...TOOL, digest: executableDigest() } };
  if (service && !sharedByProject.has(project)) {
    const { Appender } = await import("../audit/appender.ts");
    const appender = new Appender(place, { chain, signing, repairer: writer, onRepair: service.note });
    sharedByProject.set(project, { appender, warned: "" });
  }
  const shared = sharedByProject.get(project);

  const run = newRunId();
  const header = (ref: string | undefined): RunHeader => ({
    run: service ? newRunId() : run,
    ...writer,
    ...members,
    ref,
  });
  const sources: Source[] = [];
  function keep(source: Source): void {
    if (!sources.includes(source)) sources.push(source);
  }
  return ok({
    packRecord(decision, ref) {
      keep(decision.loaded.source);
      return packRecord(header(ref), decision);
    },
    graphRecords(graph, graphRun, ref) {
      keep(graph.source);
      for (const { loaded } of graphRun.nodes) keep(loaded.source);
      return graphRecords(header(ref), graph, graphRun);
    },
    store(records) {
      if (records.length === 0) return ok({});
      return recorded(place((file) => append(file, records, { chain, signing, sources })));
    },
    async storeShared(records) {
      if (!service || !shared) throw new Error("only a service shares its writes");
      const { onRecord, note } = service;
      const stored = await (onRecord ? handOver(onRecord, records, signing) : shared.appender.append(records, sources));
      const warned = troubleIn(stored) ?? shared.warned;
      if (warned !== "" && warned !== shared.warned) note?.(warned);
      shared.warned = warned;
      return recorded(stored);
    },
  });
}
