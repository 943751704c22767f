import { quote } from "../diagnostic/text.ts";
import { type Explanation, explain } from "../evaluate/explain.ts";
import { isAncestor } from "../json/pointer.ts";
import type { NodeRun } from "./run.ts";

export function skipExplanation(awaited: string): Explanation {
  const message = `the node was not evaluated, because it needs an outcome of ${quote(awaited)}`;
  return { causes: [{ pointer: "", message, comparisons: [] }] };
}

/** As for a pack, except that the caller is never asked for what only an edge may supply. */
export function explainNode(run: NodeRun, expectedOutcome?: string): Explanation {
  const { observation, factFeeds, evidenceFeeds, skippedBy } = run;
  if (skippedBy) return skipExplanation(skippedBy.node);
  const explanation = explain(observation, expectedOutcome, run.facts);
  if (explanation.needs === undefined) return explanation;
  const { facts, evidence } = explanation.needs;
  const needs = {
    facts: facts.filter((path) => !factFeeds.some(({ pointer }) => pointer === path || isAncestor(pointer, path))),
    evidence: evidence.filter((id) => !evidenceFeeds.some(({ requirement }) => requirement === id)),
  };
  return { ...explanation, needs };
}
