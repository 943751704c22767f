// An agent's built-in tools, judged through Claude Code's `PreToolUse` hook.

import { isAbsolute } from "node:path";
import * as v from "valibot";
import { newRunId } from "../audit/stamp.ts";
import { describeProblem, EXIT, ok, type Result, recode } from "../core/diagnostic/result.ts";
import { readSavedJson } from "../core/json/read.ts";
import { AnyObject, readShape, Text } from "../core/json/shape.ts";
import type { Source } from "../core/json/source.ts";
import { callRecord, type Enforcer, enforce, type Ruled } from "./judge/enforce.ts";
import { LOCAL_CALLER, prepareHook } from "./judge/facts.ts";
import { holdReason } from "./judge/verdict.ts";
import { LIMITS, MESSAGES } from "./limits.ts";
import { takeBack } from "./state/history.ts";
import { record } from "./state/log.ts";

export const EVENT_BYTES = LIMITS.messageBytes;

/** Clients add members from release to release, so others are ignored. */
const EventShape = v.object({
  hook_event_name: v.literal("PreToolUse"),
  tool_name: Text,
  tool_input: AnyObject,
  cwd: v.optional(v.pipe(v.string(), v.check(isAbsolute, "must be an absolute path"))),
  session_id: v.nullish(v.string()),
});

export type HookEvent = v.InferOutput<typeof EventShape>;

export interface HookDecision {
  readonly hookEventName: "PreToolUse";
  readonly permissionDecision: "ask" | "deny";
  readonly permissionDecisionReason: string;
}

export function readEvent(source: Source): Result<HookEvent> {
  const parsed = readSavedJson(source, MESSAGES.json);
  if (!parsed.ok) return recode(parsed, "GOVERN-EVENT");
  return readShape(EventShape, parsed.value, { source, code: "GOVERN-EVENT", exit: EXIT.malformed });
}

function decision(permissionDecision: "ask" | "deny", permissionDecisionReason: string): HookDecision {
  return { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason };
}

/** Undefined leaves the call to the client's own permissions. A hook never answers `allow`, which would skip them. */
export function answerHook(enforcer: Enforcer, event: HookEvent): Result<HookDecision | undefined> {
  const { setup, state } = enforcer;
  const { tool_name: name, tool_input: given, cwd, session_id: sessionId } = event;
  const hook = setup.hooks.get(name);
  if (!hook) return ok(undefined);
  const sender = { caller: LOCAL_CALLER, session: sessionId ? `hook:${sessionId}` : undefined };
  const call = prepareHook(setup, hook, given, sender.caller, cwd);
  // The client asks the person, and never says what they answered. So a held call goes ahead, and counts.
  const ruled: Ruled = call.ok
    ? enforce(enforcer, { governed: hook, call: call.value, sender, whenHeld: (judged) => judged })
    : { verdict: "VOID", failure: call };
  const { verdict, judgment, failure, postings } = ruled;
  const members = callRecord(newRunId(), { ...sender, name, arguments: given }, hook, ruled);
  const logged = record(state, "call", { ...members, hook: { session: sessionId ?? null } });
  if (!logged.ok) {
    takeBack(state, postings);
    return logged;
  }
  if (failure?.refusal.code === "JPS-GOVERN-STATE") return failure;
  if (failure) return ok(decision("deny", `VOID (${failure.refusal.code}): ${describeProblem(failure.refusal)}`));
  const asks = judgment && verdict === "HOLD" && hook.entry.tier !== "c1";
  return ok(asks ? decision("ask", `HOLD: this call needs a person, because ${holdReason(judgment)}`) : undefined);
}
