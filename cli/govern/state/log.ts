import { append, writable } from "../../audit/append.ts";
import { timestamp } from "../../audit/stamp.ts";
import { ok, type Result, recode } from "../../core/diagnostic/result.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Project } from "../../workspace/project.ts";
import { signingOf } from "../../workspace/signing.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type State, writingState } from "./folder.ts";

export const LOG_NAME = "log.jsonl";

export type RecordKind = "call" | "result" | "approval" | "rejection" | "relay";

/** The log is signed with the key that signs the project's trail. A lasting fault is told once. */
export function stateOf(
  project: Project,
  { permit, env }: Workspace<"govern-state">,
  tell: (message: string) => void,
): State {
  const signing = signingOf(env, project);
  let told = "";
  function warn(message: string): void {
    if (message !== told) tell(message);
    told = message;
  }
  return { folder: project.folder, permit, signing: signing && { ...signing, warn } };
}

/** Adds a record to the chained log. On success it is on disk. */
export function record(state: State, kind: RecordKind, members: object): Result<void> {
  const text = stringify({ kind, at: timestamp(), ...members });
  const written = writingState(state, LOG_NAME, (file) =>
    append(writable(file, state.permit, "govern-state"), [text], {
      signing: state.signing,
      repairCommand: `jpack audit repair --trail ${file.name}`,
    }),
  );
  if (!written.ok) return recode(written, "GOVERN-LOG");
  for (const { message } of written.value.warnings) state.signing?.warn(message);
  return ok(undefined);
}
