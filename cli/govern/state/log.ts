import { append, writable } from "../../audit/append.ts";
import { timestamp } from "../../audit/stamp.ts";
import { ok, type Result, recode } from "../../core/diagnostic/result.ts";
import { stringify } from "../../core/json/stringify.ts";
import { type State, writingState } from "./folder.ts";

export const LOG_NAME = "log.jsonl";

export type RecordKind = "call" | "result" | "approval" | "rejection" | "relay";

/** Adds a record to the chained log. On success it is on disk. */
export function record(state: State, kind: RecordKind, members: object): Result<void> {
  const text = stringify({ kind, at: timestamp(), ...members });
  const written = writingState(state, LOG_NAME, (file) =>
    append(writable(file, state.permit, "govern-state"), [text], {
      repairCommand: `jpack audit repair --trail ${file.name}`,
    }),
  );
  return written.ok ? ok(undefined) : recode(written, "GOVERN-LOG");
}
