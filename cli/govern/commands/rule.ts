import { isatty } from "node:tty";
import type { Command, Invocation } from "../../argv/command.ts";
import { present } from "../../argv/present.ts";
import type { Terminal } from "../../argv/terminal.ts";
import { EXIT, type Failure, type Result, refuse } from "../../core/diagnostic/result.ts";
import { permitFor } from "../../host/permit.ts";
import { configField } from "../../operations/common-fields.ts";
import { flag, required, text } from "../../operations/field.ts";
import { type Answer, answer } from "../../operations/operation.ts";
import type { Formats } from "../../report/formats.ts";
import { openGoverned } from "../setup/open.ts";
import { type Hold, readHolds } from "../state/hold-file.ts";
import { findHold, type Ruling, ruleOn } from "../state/holds.ts";
import { type ShownHold, shownHold } from "./holds.ts";
import { visibleJson } from "./show.ts";

interface RulingReport {
  readonly status: Ruling;
  readonly hold: ShownHold;
}

const fields = {
  id: required(text({ argv: "<id>", help: "The hold's id, from the agent or from `jpack govern holds`" })),
  config: configField,
};
const approveFields = {
  ...fields,
  yes: flag({ argv: "--yes", help: "Do not ask. Without a terminal, this is required" }),
};

function callText({ id, call: { tool, arguments: given, caller }, digest }: Hold): string {
  return `Hold ${id} is for this call:\n${visibleJson({ tool, caller, arguments: given })}\nIts digest, recomputed: ${digest}\n`;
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

function rule(
  given: { id: string; config: string | undefined; yes?: boolean },
  ruling: Ruling,
  { terminal, format }: Invocation,
): Result<Answer<RulingReport>> {
  const project = openGoverned(terminal, given.config);
  if (!project.ok) return project;
  const { folder } = project.value;
  const listing = readHolds(folder);
  const hold = listing.ok ? findHold(listing.value.holds, given.id, ruling) : listing;
  if (!hold.ok) return hold;
  const asks = ruling === "approved" && !given.yes;
  // The call goes where the question does, so that nobody is asked about what they cannot see.
  if (asks && terminal.stderr.isTerminal) terminal.stderr.write(callText(hold.value));
  else if (format === "human") terminal.stdout.write(callText(hold.value));
  const state = { folder, permit: permitFor(["govern-state"]) };
  const ruled = (asks && unconfirmed(terminal)) || ruleOn(state, hold.value, ruling);
  return ruled.ok ? answer({ status: ruling, hold: shownHold(ruled.value) }) : ruled;
}

const formats: Formats<RulingReport> = {
  human: ({ status, hold: { expiresAt } }, view) =>
    status === "approved"
      ? `${view.good("Approved.")} The identical call may run once, until ${expiresAt}.\n`
      : `${view.bad("Rejected.")} The call is VOID until ${expiresAt}.\n`,
};

export const approve: Command<typeof approveFields> = {
  summary: "Show a held tool call in full, and let that exact call run once.",
  example: "jpack govern approve 3f9c2a7be1d04c58",
  input: approveFields,
  formats: ["human", "json"],
  execute: (given, invocation) => present(invocation, rule(given, "approved", invocation), formats),
};

export const reject: Command<typeof fields> = {
  summary: "Make a held tool call VOID until its hold expires.",
  example: "jpack govern reject 3f9c2a7be1d04c58",
  input: fields,
  formats: ["human", "json"],
  execute: (given, invocation) => present(invocation, rule(given, "rejected", invocation), formats),
};
