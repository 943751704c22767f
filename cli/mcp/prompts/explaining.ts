import { FETCH_PACK, PACK, type Prompt } from "./prompt.ts";

export const explainDisposition: Prompt = {
  name: "explain_disposition",
  description: "Explain one result, using only its payload and the pack.",
  arguments: [{ name: "evaluation", description: "The payload of the evaluation" }, PACK],
  guidance: `Explain one result of a Judgment Pack to the person whom it affects. Use only the evaluation's payload and the pack. If there is no payload below, ask for it. ${FETCH_PACK} Say so if the pack's id and version are not the payload's packId and packVersion.

1. Start with the result, in one sentence:
   - "outcome": the pack decided. Give the outcome's label.
   - "not-applicable": the case is outside the pack's scope. This is neither a yes nor a no.
   - "unresolved": the pack did not decide. Give every reason: "unknown" (a fact or evidence is missing or cannot be compared), "missing-required-evidence", "conflict" (true rules or exceptions disagree), "no-match" (no rule applies) or "exception-escalation" (an exception sends it to a person).
   - An evaluationError is no result at all: the pack or the input was refused.
2. Say why, from explanation and trace: the rules and exceptions that mattered, in the words of their descriptions, with the values that were compared. Unknown is not false, and rules have no order, so never say that one came first.
3. Say what happens next: what explanation.needs asks for, and who is to take the case if a handoff is requested. A request does not mean that anyone has been told.
4. Mention any warnings about mistyped facts, and say so if this was a rehearsal.

Add no reason, fact or advice of your own, and do not guess how an unresolved case will end. If the payload does not show something, say that it does not. To answer "what if", call experimental_evaluate with rehearsal true, and label the answer as hypothetical.`,
};

export const presentPack: Prompt = {
  name: "present_pack",
  description: "Describe a pack for given readers, without adding to it.",
  arguments: [PACK, { name: "audience", description: "Who will read it" }],
  guidance: `Describe a Judgment Pack for the audience named below, or else for someone who owns the policy and does not read JSON. ${FETCH_PACK} Call validate first, and say so if it is not valid.

Cover, in the audience's own terms:

1. The question that it answers, its version, and the cases that it applies to.
2. The facts and evidence that it needs.
3. Each outcome and the conditions that lead to it, in a table if that helps. Rules have no priority, so do not present them as steps.
4. The exceptions, and what each one overrides.
5. When it does not decide (something is unknown, evidence is absent, rules conflict, none applies), what any fallback is, and who gets the case. Point out each rule or exception with onUnknown "ignore", since a missing fact silently passes it by.

Keep every number, and keep "more than" apart from "at least". Each statement must come from a member of the pack; give the id beside it. Supply no rationale, source or authority that the pack does not state, and name whatever you leave out for brevity. Check any worked example with experimental_evaluate and rehearsal true. Put gaps or oddities under a separate heading, as questions. End by saying that the pack itself, and not this description, is what decides.`,
};
