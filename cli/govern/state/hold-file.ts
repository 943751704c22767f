import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { withProcessLock } from "../../audit/process-lock.ts";
import type { TrailFile } from "../../audit/trail-file.ts";
import { EXIT, type Result, recode } from "../../core/diagnostic/result.ts";
import { compareText } from "../../core/json/order.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { AnyObject, closed, Digest, readShape } from "../../core/json/shape.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { Folder } from "../../host/files.ts";
import { readRegularFile } from "../../host/read-file.ts";
import { makeFolder, replaceFile } from "../../host/write-file.ts";
import { STORED, STORED_BYTES } from "../limits.ts";
import { versionFault } from "../setup/config.ts";
import { GOVERN_VERSION } from "../setup/shape.ts";
import { onFile, readingState, type State, writingState } from "./folder.ts";

const HOLDS = "holds";
const HOLD_FILE = /^[0-9a-f]{64}\.json$/;

const Time = v.pipe(v.string(), v.isoTimestamp("must be a time"));
const HoldShape = closed({
  holdVersion: v.literal(GOVERN_VERSION),
  id: v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/, "must be 16 hex digits")),
  state: v.picklist(["pending", "approved", "rejected"]),
  createdAt: Time,
  expiresAt: Time,
  digest: Digest,
  /** Why the policy held the call. */
  reason: v.optional(v.string()),
  ruling: v.optional(closed({ by: v.string(), yes: v.boolean(), reason: v.optional(v.string()) })),
  call: closed({
    tool: v.string(),
    arguments: AnyObject,
    caller: closed({ subject: v.nullable(v.string()), authority: v.string(), claims: v.optional(AnyObject) }),
    digests: AnyObject,
  }),
});

export type Hold = v.InferOutput<typeof HoldShape>;

/** A hold as commands and `onHold` publish it. */
export type ShownHold = Omit<Hold, "holdVersion" | "call"> & Hold["call"];

export function shownHold({ id, state, createdAt, expiresAt, digest, reason, ruling, call }: Hold): ShownHold {
  return { id, state, createdAt, expiresAt, digest, reason, ruling, ...call };
}

export function isLive({ expiresAt }: Hold): boolean {
  return Date.now() < Date.parse(expiresAt);
}

/** A hold's file is named for its digest, so one call never has two. */
export function fileOf({ path, name }: TrailFile, digest: string): TrailFile {
  const base = `${digest.replace("sha256:", "")}.json`;
  return { path: join(path, base), name: join(name, base) };
}

export function readHold({ path, name }: TrailFile): Result<Hold> {
  const source = readRegularFile(path, name, STORED_BYTES);
  if (!source.ok) return recode(source, "GOVERN-STATE");
  const parsed = readSavedJson(source.value, STORED);
  if (!parsed.ok) return recode(parsed, "GOVERN-STATE");
  const blame = { source: source.value, code: "GOVERN-STATE", exit: EXIT.failed } as const;
  return versionFault(source.value, parsed.value, "holdVersion") ?? readShape(HoldShape, parsed.value, blame);
}

export function writeHold(holds: TrailFile, hold: Hold): void {
  replaceFile(fileOf(holds, hold.digest).path, `${stringify(hold)}\n`, 0o600);
}

export interface Listing {
  /** Oldest first, expired ones included. */
  readonly holds: readonly Hold[];
  readonly unreadable: readonly string[];
}

export function listHolds(folder: TrailFile): Listing {
  const [holds, unreadable]: [Hold[], string[]] = [[], []];
  for (const name of readdirSync(folder.path).filter((entry) => HOLD_FILE.test(entry))) {
    const file = fileOf(folder, name.replace(".json", ""));
    const hold = readHold(file);
    if (hold.ok && fileOf(folder, hold.value.digest).path === file.path) holds.push(hold.value);
    else unreadable.push(file.name);
  }
  return { holds: holds.sort((a, b) => compareText(a.createdAt, b.createdAt)), unreadable };
}

export function readHolds(folder: Folder): Result<Listing> {
  return readingState(folder, HOLDS, { holds: [], unreadable: [] }, (holds) => onFile(holds, () => listHolds(holds)));
}

/** Whether the hold still waits for a person. If that cannot be read, it does not. */
export function isPending(folder: Folder, { id, digest }: Hold): boolean {
  const hold = readingState<Hold | undefined>(folder, HOLDS, undefined, (holds) => readHold(fileOf(holds, digest)));
  return hold.ok && hold.value?.id === id && hold.value.state === "pending" && isLive(hold.value);
}

/** Runs `work` on the folder of holds, while no other process can. */
export function withHolds<T>(state: State, work: (holds: TrailFile) => Result<T>): Result<T> {
  return writingState(state, HOLDS, (holds) => {
    const done = onFile(holds, () => {
      makeFolder(holds.path);
      return withProcessLock(`${holds.path}.lock`, () => work(holds));
    });
    return done.ok ? done.value : done;
  });
}
