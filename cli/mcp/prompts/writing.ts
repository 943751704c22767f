import type { Prompt } from "./prompt.ts";

const TABLE_SAMPLE = `---
handoff: Support lead
---
# Returns

## Inputs

| Input | Type |
|---|---|
| delivered | date |
| requested | date |
| price | decimal >= 0 |

## Formulas

| Name | Formula |
|---|---|
| age | days(delivered, requested) |

## Decision (first)

| Rule | price | age | -> outcome | -> amount | Why |
|---|---|---|---|---|---|
| large | > 1000 | - | handoff | 0 | A person sees large orders. |
| in-time | - | <= 30 | refund | price | |
| late | - | - | deny | 0 | |
`;

export const authorPack: Prompt = {
  name: "author_pack",
  description: "Turn one decision of a policy into a valid Judgment Pack.",
  arguments: [{ name: "policy", description: "The policy's text" }],
  guidance: `Write a Judgment Pack for one decision in the policy. If there is no policy below, ask for it. If it holds several decisions, list them and write one pack for each.

1. State the question, its possible outcomes, and the facts that a caller can really know. Use only what the policy says. Where it is silent or unclear, write the point down as an open question and do not settle it yourself.
2. Write it as a decision table in Markdown, which the policy's owner can read. Every tool takes this text as a pack:

${TABLE_SAMPLE}
   - An input's type is text, boolean, integer, decimal, date or date-time, then optionally the values that it may have. Formulas are FEEL, so sums, lists and dates belong in the pack: sum(items.price), days(from, to), some m in members satisfies m.age >= 60.
   - A cell is - (anything), "a", "b" (one of these), not("a"), true, < 5, [1..10), <= limit or null. A comma means or. Write 1000, not 1,000.
   - Under (first) the first true row decides, and an outcome may be handoff or not-applicable. Under (unique) rows must not overlap. Another table, headed name (unique), is a formula of that name.
   - A missing fact makes a row unknown, and never lets a case fall through to a later row. End with a row of dashes only if the policy has a default.
3. Write JSON instead only if the pack must run on another Core runtime, or needs routes or value sets. Call get_example with the name "refunds" and keep its shape; get_schema lists every member.
   - Ids are lower-case words joined by hyphens. A fact's path is a JSON Pointer, such as /order/amount.
   - greater-than, less-than and their -or-equal forms compare decimal strings: write "500", not 500. equals, not-equals and in never convert between types. Core has no arithmetic and no date logic, so ask the caller for a derived fact such as /order/daysSinceDelivery.
   - Rules have no order or priority. Two true rules with different outcomes end in a conflict. Make them exclusive, or state the override as an exception that suppresses a rule, forces an outcome or escalates.
   - A missing fact is unknown, not false. Give onUnknown "escalate" to every rule or exception that denies or stops; with "ignore", leaving the fact out would pass the check.
   - Put cases that the policy does not cover outside applicability, and documents that must be seen in evidenceRequirements.
   - Add a fallbackOutcome only if the policy has a default. In escalation, say who takes the cases that the pack cannot decide.
4. Call validate with the pack as document. Fix each diagnostic and repeat until the status is "valid".
5. Call experimental_analyze with it, and mend any conflict, gap or idle rule that the policy does not intend.
6. Call experimental_evaluate with the pack and rehearsal true: once for each outcome, once at each threshold, and once with a fact left out.

Hand over the pack, a table from each rule to the sentence of the policy behind it, and your open questions. A valid pack is well formed, not approved: its owner must review it. No tool here saves files; in a project it belongs at packs/<id>.pack.md or packs/<id>.pack.json, with an entry in jpack.json if there is one.`,
};

export const fixPack: Prompt = {
  name: "fix_pack",
  description: "Repair an invalid pack from the validator's output.",
  arguments: [{ name: "diagnostics", description: "The validator's output" }],
  guidance: `Repair a Judgment Pack so that it validates, without changing what it decides. You need its whole text: use get_pack, or ask for it. If there are no diagnostics below, get them by calling validate.

1. Take the diagnostics in order. Each has an instancePath (a JSON Pointer into the pack), a location, and usually a hint that says what to write.
2. Make the smallest edit that keeps the author's meaning:
   - in a table (Markdown, xlsx or DMN): the message names the row and column, and the location is in that file. Edit the cell there.
   - carrier: the text is not strict JSON. Look for a trailing comma, a comment or a repeated member.
   - structural: a member is missing, misspelled or of the wrong type. get_schema, given the pack's specVersion, has the shapes. A threshold is a decimal string, such as "500".
   - semantic: an id is declared twice, or a reference names something that is not declared.
   - capability: the pack needs a version or an extension that is not supported. Do not drop the requirement; report it.
3. Call validate again. It stops at the first layer that fails, so a fix can bring new diagnostics to light. Repeat until the status is "valid".

Never delete a rule, change a threshold or outcome, or loosen onUnknown to quiet a diagnostic. If two repairs would decide differently, show both and ask. If the project has rows for the pack, run experimental_test_packs with failures_only true once it is saved.

Hand over the whole repaired pack, and a list of the edits with the reason for each.`,
};

export const authorGraph: Prompt = {
  name: "author_graph",
  description: "Propose a graph that links packs which already exist.",
  arguments: [
    { name: "relationship", description: "How the decisions depend on each other" },
    { name: "packs", description: "The packs to link, as JSON or by their ids" },
  ],
  guidance: `Propose a graph that runs some of this project's packs in order and feeds the outcome of one to the next. If the relationship is not given below, ask for it.

1. Call list_packs for each pack's id, outcomes, consultedFacts and evidenceRequirements, and experimental_list_graphs to see what exists.
2. Write the graph. A node's pack is an id from list_packs, and result names the node whose decision is the graph's:

{"formatVersion":"1","id":"vendor-expense","version":"1.0.0","nodes":{"vendor":{"pack":"vendor-onboarding"},"expense":{"pack":"expense-approval"}},"edges":[{"from":"vendor","to":"expense","fact":"/vendor/status"}],"result":"expense"}

   - An edge with "fact" writes the id of the earlier outcome at that pointer. The later pack must read the pointer, and compare it with those very ids. With no outcome nothing is written, so the fact is unknown.
   - An edge with "evidence": {"id": "…"} marks that requirement present for any outcome, a rejection too. With no outcome it is unknown, or absent with "onUnresolved": "absent". Use a fact when it matters which outcome it was.
   - An edge with "outputs": "/pointer" writes the earlier pack's outputs there, as one object.
   - An edge with "needsOutcome": true skips the later node if the earlier one gives no outcome, and hands on its disposition. Use it when "not-applicable" should stay so.
   - Edges form no cycle, and no two feed the same fact or evidence.
3. Call experimental_rehearse_graph with the draft as graph, and the facts and evidence, which all nodes share. Leave out whatever an edge feeds. Try each outcome of each earlier node, and a case that it cannot decide. Read handoffs even when the result is an outcome.

Add only edges that the relationship calls for. If a pack does not read what it should be fed, say what must change in it; do not bend the graph around it.

Hand over the graph, one sentence for each edge, and what your rehearsals gave. In a project it belongs at graphs/<id>.graph.json, with an entry in jpack.json if there is one.`,
};
