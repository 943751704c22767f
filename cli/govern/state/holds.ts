import { existsSync, unlinkSync } from "node:fs";
import { newRunId } from "../../audit/stamp.ts";
import type { TrailFile } from "../../audit/trail-file.ts";
import { EXIT, type Failure, ok, type Result, refuse } from "../../core/diagnostic/result.ts";
import { quote } from "../../core/diagnostic/text.ts";
import { syncFolder } from "../../host/write-file.ts";
import { deny } from "../denial.ts";
import { LIMITS } from "../limits.ts";
import { digestOfJson } from "../setup/pins.ts";
import { GOVERN_VERSION } from "../setup/shape.ts";
import type { State } from "./folder.ts";
import { fileOf, type Hold, isLive, listHolds, readHold, withHolds, writeHold } from "./hold-file.ts";
import { record } from "./log.ts";

function after(milliseconds: number): string {
  return new Date(Date.now() + milliseconds).toISOString();
}

export interface Claim {
  readonly hold: Hold;
  readonly isNew: boolean;
}

function open(folder: TrailFile, call: Hold["call"], digest: string, reason: string): Result<Claim> {
  let held = 0;
  for (const hold of listHolds(folder).holds) {
    if (!isLive(hold)) unlinkSync(fileOf(folder, hold.digest).path);
    else if (hold.call.caller.subject === call.caller.subject) held++;
  }
  if (held >= LIMITS.holdsPerCaller)
    return deny("HOLD-LIMIT", `this caller already has ${LIMITS.holdsPerCaller} holds`);
  const times = { createdAt: after(0), expiresAt: after(LIMITS.holdMs) };
  const hold: Hold = { holdVersion: GOVERN_VERSION, id: newRunId(), state: "pending", ...times, digest, reason, call };
  writeHold(folder, hold);
  return ok({ hold, isNew: true });
}

function tampered({ id }: Hold): Failure {
  const message = `the hold ${quote(id)} has been altered: its call does not have its digest`;
  return refuse("GOVERN-HOLD-ALTERED", EXIT.failed, message, { hint: "delete its file, and have the call made again" });
}

/** The hold for a call, opened if there is none. If it comes back approved, this caller alone has spent it. */
export function claimHold(state: State, call: Hold["call"], reason: string): Result<Claim> {
  const digest = digestOfJson(call);
  return withHolds(state, (folder) => {
    const file = fileOf(folder, digest);
    const hold = existsSync(file.path) ? readHold(file) : undefined;
    if (!hold || (hold.ok && !isLive(hold.value))) return open(folder, call, digest, reason);
    if (!hold.ok) return hold;
    if (hold.value.digest !== digest || digestOfJson(hold.value.call) !== digest) return tampered(hold.value);
    if (hold.value.state === "approved") {
      unlinkSync(file.path);
      syncFolder(folder.path);
    }
    return ok({ hold: hold.value, isNew: false });
  });
}

export type Ruling = "approved" | "rejected";

/** The hold that a person may rule on. An approval can still be taken back, until it is spent. */
export function findHold(holds: readonly Hold[], id: string, ruling: Ruling): Result<Hold> {
  const hold = holds.find((candidate) => candidate.id === id && isLive(candidate));
  if (!hold) {
    const hint = "it may be spent or expired; `jpack govern holds` lists those that are left";
    return refuse("GOVERN-HOLD-UNKNOWN", EXIT.failed, `there is no hold ${quote(id)}`, { hint });
  }
  if (hold.state === ruling || hold.state === "rejected")
    return refuse("GOVERN-HOLD-DECIDED", EXIT.failed, `the hold ${quote(id)} is already ${hold.state}`);
  return digestOfJson(hold.call) === hold.digest ? ok(hold) : tampered(hold);
}

/** Rules on the hold that was shown, and on no other. The record comes first, so none takes effect without one. */
export function ruleOn(state: State, shown: Hold, ruling: Ruling, ruler: NonNullable<Hold["ruling"]>): Result<Hold> {
  return withHolds(state, (folder) => {
    const current = listHolds(folder).holds.filter(({ digest }) => digest === shown.digest);
    const found = findHold(current, shown.id, ruling);
    if (!found.ok) return found;
    const expiresAt = ruling === "approved" ? after(LIMITS.approvalMs) : found.value.expiresAt;
    const hold = { ...found.value, state: ruling, expiresAt, ruling: ruler };
    const members = { holdId: hold.id, tool: hold.call.tool, digest: hold.digest, expiresAt, ...ruler };
    const logged = record(state, ruling === "approved" ? "approval" : "rejection", members);
    if (!logged.ok) return logged;
    writeHold(folder, hold);
    return ok(hold);
  });
}
