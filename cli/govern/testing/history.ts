import { jpack } from "../../argv/testing/run.ts";
import { always, exception, fact, packWith, rule } from "../../core/evaluate/testing/packs.ts";

export const PAID = { tools: ["pay"], sum: "/decimal/amount", window: "24h" };

/** Lets a call through while the counter `paid` is at most `cap`. */
export function capped(cap, ...exceptions) {
  const over = exception("cap", fact("/history/paid", "greater-than", cap), "force-outcome", {
    outcome: "no",
    onUnknown: "escalate",
    description: `At most ${cap} a day.`,
  });
  return packWith({
    rules: [rule("other", always, "yes")],
    exceptions: [over, ...exceptions],
    escalation: { triggers: ["unknown"], target: { kind: "human-role", name: "Treasurer" } },
  });
}

export const ASK_OVER_100 = exception(
  "large",
  { op: "all", conditions: [fact("/decimal/amount", "greater-than", "100"), fact("/approved", "equals", false)] },
  "escalate",
  { onUnknown: "escalate", description: "Over 100 needs a person." },
);

export const tried = async (root, tool, given = {}) =>
  (await jpack(root, ["govern", "try", tool, "--args", JSON.stringify(given), "--format", "json"])).json;

export const eventText = (cwd, tool_name, tool_input, more = {}) =>
  JSON.stringify({ session_id: "one", cwd, hook_event_name: "PreToolUse", tool_name, tool_input, ...more });

/** `decision` is "ask", "deny", or "none" for silence. */
export async function hooked(root, tool, given, more = {}) {
  const ran = await jpack(root, "govern hook", { stdin: eventText(root, tool, given, more) });
  const output = ran.stdout === "" ? undefined : ran.json.hookSpecificOutput;
  const decision = ran.exit === 0 ? (output?.permissionDecision ?? "none") : `exit ${ran.exit}`;
  return { decision, reason: output?.permissionDecisionReason ?? ran.stderr, output };
}
