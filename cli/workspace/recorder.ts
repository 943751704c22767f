import { appendRecords } from "../audit/append.ts";
import { graphRecords, type PackDecision, packRecord, type RunHeader } from "../audit/decision-record.ts";
import { withWritableProjectTrail } from "../audit/project-trail.ts";
import { newRunId } from "../audit/stamp.ts";
import { ok, type Result } from "../core/diagnostic/result.ts";
import type { Graph } from "../core/graph/graph.ts";
import type { GraphRun } from "../core/graph/run.ts";
import type { Folder } from "../host/files.ts";
import { TOOL } from "./members.ts";
import type { Workspace } from "./workspace.ts";

/** Makes and stores the records of one call, which share a run id. */
export interface Recorder {
  packRecord(decision: PackDecision): string;
  graphRecords(graph: Graph, run: GraphRun): string[];
  /** One append, synced. No decision may be given until it has succeeded. */
  append(records: readonly string[]): Result<void>;
}

export function recorderFor(
  { permit, command }: Workspace<"audit">,
  folder: Folder,
  { dir, chain }: { readonly dir: string; readonly chain: boolean },
  shared: Pick<RunHeader, "reviewed" | "reviewedSet" | "cites">,
): Recorder {
  const header: RunHeader = { run: newRunId(), surface: command, tool: TOOL, ...shared };
  return {
    packRecord: (decision) => packRecord(header, decision),
    graphRecords: (graph, run) => graphRecords(header, graph, run),
    append(records) {
      if (records.length === 0) return ok(undefined);
      return withWritableProjectTrail(permit, folder, dir, (file) => appendRecords(file, records, { chain }));
    },
  };
}
