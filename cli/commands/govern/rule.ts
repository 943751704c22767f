import { userInfo } from "node:os";
import { isatty } from "node:tty";
import { printNotes } from "../../argv/present.ts";
import { EXIT, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import { sanitize } from "../../core/diagnostic/text.ts";
import type { Context, Invocation } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import { openGoverned } from "../../govern/setup/open.ts";
import { type Hold, readHolds, type ShownHold, shownHold } from "../../govern/state/hold-file.ts";
import { findHold, type Ruling, ruleOn } from "../../govern/state/holds.ts";
import { stateOf } from "../../govern/state/log.ts";
import type { Terminal } from "../../host/terminal.ts";
import type { Formats } from "../../report/formats.ts";
import { type Answer, answer } from "../../workspace/workspace.ts";
import { configField } from "../fields.ts";
import { visibleJson } from "./show.ts";

interface RulingReport {
  readonly status: Ruling;
  readonly hold: ShownHold;
}

export const rulingFields = {
  id: required(text({ argv: "<id>", help: "The hold's id, from the agent or from `jpack govern holds`" })),
  reason: text({ argv: "--reason <text>", help: "Why, for the log. The agent is told the reason for a rejection" }),
  config: configField,
};

function callText({ id, call: { tool, arguments: given, caller }, digest, reason }: Hold): string {
  const lines = [
    `Hold ${id} is for this call:`,
    visibleJson({ tool, caller, arguments: given }),
    `Its digest, recomputed: ${digest}`,
    ...(reason === undefined ? [] : [`It was held because ${sanitize(reason)}`]),
  ];
  return `${lines.join("\n")}\n`;
}

/** A container may run under a number that has no name. */
function accountName(): string {
  const unnamed = `uid ${process.getuid?.() ?? "unknown"}`;
  try {
    const { username } = userInfo();
    return username === "" || username === "unknown" ? unnamed : username;
  } catch {
    return unnamed;
  }
}

function unconfirmed({ stderr, readSomeStdin }: Terminal): Failure | undefined {
  if (!stderr.isTerminal || !isatty(0))
    return refuse("GOVERN-CONFIRMATION", EXIT.malformed, "there is no terminal to ask on", {
      hint: "read the call, then add --yes",
    });
  stderr.write("Let it run once? [y/N] ");
  const typed = Buffer.alloc(64);
  const agreed = /^y(?:es)?$/i.test(typed.toString("utf8", 0, readSomeStdin(typed)).trim());
  return agreed
    ? undefined
    : refuse("GOVERN-NOT-APPROVED", EXIT.failed, "the call was not approved, and is still held");
}

export function rule(
  given: { id: string; config: string | undefined; reason: string | undefined; yes?: boolean },
  ruling: Ruling,
  context: Context<"govern-state">,
  invocation: Invocation,
): Result<Answer<RulingReport>> {
  const { terminal, format } = invocation;
  const project = openGoverned(context, given.config);
  if (!project.ok) return project;
  const { folder } = project.value;
  const listing = readHolds(folder);
  const hold = listing.ok ? findHold(listing.value.holds, given.id, ruling) : listing;
  if (!hold.ok) return hold;
  const asks = ruling === "approved" && !given.yes;
  // The call goes where the question does, so that nobody is asked about what they cannot see.
  if (asks && terminal.stderr.isTerminal) terminal.stderr.write(callText(hold.value));
  else if (format === "human") terminal.stdout.write(callText(hold.value));
  const state = stateOf(project.value, context, (message) => printNotes(invocation, [message]));
  const ruler = { by: accountName(), yes: given.yes === true, reason: given.reason };
  const ruled = (asks && unconfirmed(terminal)) || ruleOn(state, hold.value, ruling, ruler);
  return ruled.ok ? answer({ status: ruling, hold: shownHold(ruled.value) }) : ruled;
}

export const rulingFormats: Formats<RulingReport> = {
  human: ({ status, hold: { expiresAt } }, view) =>
    status === "approved"
      ? `${view.good("Approved.")} The identical call may run once, until ${expiresAt}.\n`
      : `${view.bad("Rejected.")} The call is VOID until ${expiresAt}.\n`,
};
