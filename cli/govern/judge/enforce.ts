// The one step in which a real call is judged and counted, whichever way it came in.
import { type Failure, withHint } from "../../core/diagnostic/result.ts";
import { abbreviate, sanitize } from "../../core/diagnostic/text.ts";
import type { Json, JsonObject } from "../../core/json/value.ts";
import { deny } from "../denial.ts";
import { commandFor } from "../setup/open.ts";
import type { Governed, Setup } from "../setup/setup.ts";
import type { State } from "../state/folder.ts";
import { withLedger } from "../state/history.ts";
import { type Claim, claimHold } from "../state/holds.ts";
import { type Ledger, ledgerInMemory, type Posting } from "../state/ledger.ts";
import { counted, type Sender } from "./counting.ts";
import type { Prepared } from "./facts.ts";
import { dispositionsOf, holdReason, type Judgment, judge, objectionOf, type Verdict } from "./verdict.ts";

/** How far a call got. */
export interface Ruled {
  readonly verdict: Verdict;
  readonly facts?: JsonObject;
  readonly judgment?: Judgment;
  readonly claim?: Claim;
  /** What it has added to the counters. */
  readonly postings?: readonly Posting[];
  /** Absent if the call may go ahead. */
  readonly failure?: Failure | undefined;
}

export interface Judged extends Ruled {
  readonly facts: JsonObject;
  readonly judgment: Judgment;
}

export interface Enforcer {
  readonly setup: Setup;
  readonly state: State;
}

export interface Step {
  readonly governed: Governed;
  readonly call: Pick<Prepared, "facts" | "hint">;
  readonly sender: Sender;
  /** What becomes of a call that needs a person. */
  readonly whenHeld: (judged: Judged) => Ruled;
}

/** Judges a call with its counters, and counts it if it goes ahead. */
export function judgeWith({ counters }: Setup, ledger: Ledger, now: number, step: Step): Ruled {
  const { governed, call, sender, whenHeld } = step;
  const whole = counted(counters, ledger, call.facts, sender, now);
  if (!whole.ok) return { verdict: "VOID", facts: call.facts, failure: whole };
  const { facts, postings } = whole.value;
  const judgment = judge(governed, facts);
  const judged = { verdict: judgment.verdict, facts, judgment };
  const goesAhead = judgment.verdict === "SEAL" || governed.entry.tier === "c1";
  if (!goesAhead && judgment.verdict === "VOID")
    return { ...judged, failure: withHint(objectionOf(judgment), call.hint) };
  const ruled: Ruled = goesAhead ? judged : whenHeld(judged);
  return ruled.failure ? ruled : { ...ruled, postings: postings.map((posting) => ledger.post(posting)) };
}

/** No other process can count between the reading of a counter and the adding to it. */
export function enforce({ setup, state }: Enforcer, step: Step): Ruled {
  const run = (ledger: Ledger): Ruled => judgeWith(setup, ledger, Date.now(), step);
  if (setup.counters.length === 0) return run(ledgerInMemory());
  const ruled = withLedger(state, run);
  return ruled.ok ? ruled.value : { verdict: "VOID", facts: step.call.facts, failure: ruled };
}

function afterClaim({ project }: Setup, judged: Judged, claim: Claim): Ruled {
  const { id, state, expiresAt, ruling } = claim.hold;
  switch (state) {
    case "approved":
      return { ...judged, claim, verdict: "SEAL", facts: { ...judged.facts, approved: true } };
    case "rejected": {
      const why = ruling?.reason === undefined ? "" : `: ${sanitize(ruling.reason)}`;
      const failure = deny("REJECTED", `a person rejected this call, until ${expiresAt}${why}`);
      return { ...judged, claim, verdict: "VOID", failure };
    }
    case "pending": {
      const message = `this call waits for a person's approval, because ${holdReason(judged.judgment)}`;
      const hint = `ask them to run \`${commandFor(project, "approve", id)}\`, then repeat the identical call`;
      return { ...judged, claim, failure: deny("HELD", message, hint) };
    }
  }
}

/** For a call that the governor sends itself: one that needs a person opens a hold, or spends its approval. */
export function judgeAndCount(
  enforcer: Enforcer,
  governed: Governed,
  call: Omit<Prepared, "argv">,
  sender: Sender,
): Ruled {
  const whenHeld = (judged: Judged): Ruled => {
    const held = { tool: governed.name, arguments: call.arguments, caller: sender.caller, digests: governed.digests };
    const claim = claimHold(enforcer.state, held, holdReason(judged.judgment));
    return claim.ok ? afterClaim(enforcer.setup, judged, claim.value) : { ...judged, verdict: "VOID", failure: claim };
  };
  return enforce(enforcer, { governed, call, sender, whenHeld });
}

const NAME_LENGTH = 200;

/** The members of a `call` record of the log. */
export function callRecord(
  id: string,
  call: Sender & { readonly name: string; readonly arguments: Json },
  governed: Governed | undefined,
  { verdict, facts, judgment, claim, failure }: Ruled,
): object {
  return {
    id,
    tool: abbreviate(call.name, NAME_LENGTH),
    ...(facts ? { facts } : { caller: call.caller, arguments: call.arguments }),
    digests: governed?.digests,
    dispositions: judgment && dispositionsOf(judgment, () => ({})),
    policyVerdict: judgment?.verdict,
    verdict,
    code: failure?.refusal.code,
    message: failure?.refusal.message,
    holdId: claim?.hold.id,
  };
}
