import { describeProblem, type Failure } from "../../core/diagnostic/result.ts";
import { describeDisposition } from "../../core/evaluate/words.ts";
import type { Json } from "../../core/json/value.ts";
import { decisionOf, type Judgment, type Verdict } from "../judge/verdict.ts";
import type { Reply } from "../tools/dispatch.ts";

const META_KEY = "jpack/govern";

export interface Refused {
  /** Of the call's record in the log. */
  readonly callId: string;
  readonly verdict: Verdict;
  readonly failure: Failure;
  readonly judgment?: Judgment | undefined;
  readonly holdId?: string | undefined;
  /** Whether the tool may have acted on the call. */
  readonly sent?: boolean;
}

/** The governor's own answer. It has no `structuredContent`, which a client would hold to the tool's schema. */
export function refusalReply({ callId, verdict, failure: { refusal }, judgment, holdId, sent }: Refused): Reply {
  const { disposition, handoffTarget } = judgment ? decisionOf(judgment) : {};
  const lines = [
    `${verdict} (${refusal.code}): ${describeProblem(refusal)}`,
    disposition && `Disposition: ${describeDisposition(disposition, handoffTarget)}`,
    holdId && `Hold: ${holdId}`,
    sent ? "The call was sent, and its effect is unknown. Find out before you repeat it." : "The call did not run.",
  ];
  const meta = {
    verdict,
    code: refusal.code,
    callId,
    effect: sent ? "unknown" : "none",
    disposition,
    handoffTarget,
    holdId,
  };
  const content = [{ type: "text", text: lines.filter(Boolean).join("\n") }];
  return { result: { content, isError: true, _meta: { [META_KEY]: meta as unknown as Json } } };
}
