import { FETCH_PACK, PACK, type Prompt } from "./prompt.ts";

const MATRIX =
  '{"matrixVersion":"2","cases":[{"id":"small-order","facts":{"order":{"amount":"80"}},"evidenceAvailability":{"receipt":"present"},"expectedDisposition":{"kind":"outcome","outcomeId":"approve","reasons":[],"handoff":{"state":"none"}}}]}';

const SAVING =
  "No tool here saves files. In a project the matrix belongs at matrices/<id>.matrix.json, and is named as the pack's matrix in jpack.json if there is one.";

export const testPack: Prompt = {
  name: "test_pack",
  description: "Design test rows for each outcome of a pack and each way in which it does not decide.",
  arguments: [PACK],
  guidance: `Write a test matrix for a Judgment Pack. ${FETCH_PACK}

A matrix has this form:

${MATRIX}

1. Write one row for each of these that the pack allows, with an id that says what the row shows:
   - every outcome, every rule, every exception and the fallback
   - each threshold: just below it, at it and just above it, in decimal strings
   - a case outside applicability (kind "not-applicable", reason "not-applicable")
   - kind "unresolved" for each reason: "unknown" (leave a fact out), "missing-required-evidence" (give it as "absent"), "conflict", "no-match" and "exception-escalation"
2. Work out each expected disposition from the policy or the rules' descriptions before you run anything. An expectation copied from the evaluator proves nothing. If a reason is among the pack's escalation triggers, the handoff is {"state":"requested","triggeredBy":["unknown"]} or the like; a pack with routes also lists them under handoff.routes.
3. Run them with experimental_test_cases, giving the pack and the matrix as text, and failures_only true. For a saved matrix, use experimental_test_packs with failures_only true.
4. Add rows for what the coverage says is missing. experimental_suggest_cases gives inputs that reach it; work out their expectations as in step 2.

When a row disagrees, read the explanation and say whether the row or the pack is wrong. Do not change an expectation just to make it pass.

Hand over the matrix, each disagreement, and any case that the pack cannot reach. ${SAVING}`,
};

export const replayHistory: Prompt = {
  name: "replay_history",
  description: "Test a draft pack against past decisions, and read where they disagree.",
  arguments: [PACK],
  guidance: `Find out how far a draft Judgment Pack agrees with decisions that people have already made. ${FETCH_PACK} Ask for the past cases if you do not have them, and never make one up.

1. Turn each past case into a row of a matrix of this form:

${MATRIX}

   Give each row an "origin" that names its source, such as "tickets-2025". Use the facts as they were known at the time, leave out those that were not recorded, and write amounts as decimal strings. Expect what was really decided, not what the draft would say. List any case whose result fits none of the pack's outcomes.
2. Check the expectations with experimental_validate_expectations. ${SAVING}
3. Call experimental_test_cases with the pack, the matrix and failures_only true. Mismatches are the findings, not failures of yours. Read the pack's profile:
   - agreement: the rows that pass and mismatch, for each origin
   - coverage: how much of the pack each origin touches; history says nothing of the rest
   - thresholds: the rows below, at and above each one, how many disagree, and the nearest values. Disagreement that gathers on one side suggests that practice drew the line elsewhere
4. Put each mismatch in one group: the draft misreads the policy; the past decision departed from it; a deciding fact was not recorded; or the policy has changed since.

Do not tune the pack until it matches, and do not edit or drop rows: history holds mistakes too. To show what a proposed change would do, use experimental_compare.

Hand over the counts for each origin, the groups with their row ids, and the questions that the policy's owner must answer.`,
};
