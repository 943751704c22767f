import * as v from "valibot";
import { EXIT, ok, type Result, refuse } from "../diagnostic/result.ts";
import { type Disposition, plainTarget, REASONS, type Reason } from "../evaluate/disposition.ts";
import { closed, describeIssue, Text } from "../json/shape.ts";
import { isArray, isObject, type Json } from "../json/value.ts";
import { TARGET_KINDS } from "../pack/pack.ts";

/** What a spreadsheet can expect: it says nothing of the handoff, and may leave the reasons open. */
export interface OpenExpectation {
  readonly kind: Disposition["kind"];
  readonly outcomeId?: string;
  /** Sorted. */
  readonly reasons?: readonly Reason[];
}

const ReasonSet = v.pipe(
  v.array(v.picklist(REASONS)),
  v.transform((given) => REASONS.filter((reason) => given.includes(reason))),
);

export const Written = closed({
  handoff: closed({
    routes: v.optional(v.array(closed({ kind: v.picklist(TARGET_KINDS), name: Text }))),
    state: v.picklist(["none", "requested"]),
    triggeredBy: v.optional(ReasonSet),
  }),
  kind: v.picklist(["outcome", "not-applicable", "unresolved"]),
  outcomeId: v.optional(Text),
  reasons: ReasonSet,
});

const FOR_MISSING: ReadonlyMap<string, string> = new Map([
  ["/kind", 'add "kind": "outcome", "not-applicable" or "unresolved"'],
  ["/reasons", 'for an outcome, add "reasons": []'],
  ["/handoff", 'if nobody is asked, add "handoff": {"state": "none"}'],
]);

function handoffFault({ handoff: { state, triggeredBy, routes }, reasons }: Disposition): string | undefined {
  if (state === "none" && triggeredBy) return "a handoff in state `none` has no `triggeredBy`";
  if (state === "requested" && !triggeredBy?.length) return "a requested handoff needs `triggeredBy`";
  if (triggeredBy?.some((reason) => !reasons.includes(reason))) return "`triggeredBy` must be among `reasons`";
  if (routes && routes.length > 0 !== (state === "requested")) return "`routes` is empty exactly in state `none`";
  // With routes, a direct request ends in no handoff when every route is filtered out.
  const direct = reasons.includes("exception-escalation") && !(routes && state === "none");
  return direct && !triggeredBy?.includes("exception-escalation")
    ? "the reason `exception-escalation` must be in `triggeredBy` too"
    : undefined;
}

function resultFault({ kind, outcomeId, reasons }: Disposition): string | undefined {
  if (kind === "outcome") {
    if (outcomeId === undefined) return "kind `outcome` needs an `outcomeId`";
    return reasons.length > 0 ? "kind `outcome` has no reasons" : undefined;
  }
  if (outcomeId !== undefined) return `kind \`${kind}\` has no \`outcomeId\``;
  if (reasons.length === 0) return `kind \`${kind}\` needs a reason`;
  const alone = reasons.length === 1 && reasons[0] === "not-applicable";
  return kind === "not-applicable" && !alone ? "kind `not-applicable` has that one reason alone" : undefined;
}

/** A legal expected disposition, in canonical form. */
export function decodeExpectation(written: Json): Result<Disposition> {
  const illegal = (message: string, hint?: string): Result<never> =>
    refuse("EXPECTATION-INVALID", EXIT.failed, `the expected disposition is not legal: ${message}`, { hint });
  if (!isObject(written)) {
    const example = '{"kind": "outcome", "outcomeId": "approve", "reasons": [], "handoff": {"state": "none"}}';
    return illegal("it must be an object", `write it as ${example}`);
  }
  const parsed = v.safeParse(Written, written, { abortEarly: true });
  if (!parsed.success) {
    const { pointer, part, message, hint } = describeIssue(parsed.issues[0]);
    return illegal(message, hint || (part === "name" ? FOR_MISSING.get(pointer) : undefined));
  }
  const { handoff, kind, outcomeId, reasons } = parsed.output;
  const { routes, state, triggeredBy } = handoff;
  const disposition: Disposition = {
    handoff: { ...(routes && { routes: routes.map(plainTarget) }), state, ...(triggeredBy && { triggeredBy }) },
    kind,
    ...(outcomeId !== undefined && { outcomeId }),
    reasons,
  };
  const fault = resultFault(disposition) ?? handoffFault(disposition);
  return fault === undefined ? ok(disposition) : illegal(fault);
}

/** Whether `written` is `actual` member for member, which spares the usual row its decoding. */
export function isWrittenAs(written: Json | undefined, actual: unknown): boolean {
  if (typeof actual !== "object" || actual === null) return written === actual;
  if (Array.isArray(actual)) {
    if (!isArray(written) || written.length !== actual.length) return false;
    return actual.every((item, index) => isWrittenAs(written[index], item));
  }
  if (!isObject(written)) return false;
  let spare = 0;
  for (const _ in written) spare++;
  for (const name in actual) {
    if (!isWrittenAs(written[name], (actual as Record<string, unknown>)[name])) return false;
    spare--;
  }
  return spare === 0;
}

export function meetsOpenExpectation({ kind, outcomeId, reasons }: OpenExpectation, actual: Disposition): boolean {
  return (
    kind === actual.kind && outcomeId === actual.outcomeId && (!reasons || reasons.join() === actual.reasons.join())
  );
}
