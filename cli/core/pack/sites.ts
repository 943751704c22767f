import type { Comparison, Condition, EvidenceTest, Pack } from "./pack.ts";

export type Stage = "applicability" | "exception" | "rule";

/** A comparison, and where it stands in the pack. */
export interface Site {
  readonly stage: Stage;
  readonly pointer: string;
  readonly comparison: Comparison;
}

export type Leaf = Comparison | EvidenceTest;

/** Visits each comparison and evidence test under `condition`, left to right, with its pointer in the document. */
export function visitLeaves(condition: Condition, pointer: string, visit: (leaf: Leaf, pointer: string) => void): void {
  switch (condition.op) {
    case "literal":
      return;
    case "fact":
    case "evidence-present":
      visit(condition, pointer);
      return;
    case "not":
      visitLeaves(condition.condition, `${pointer}/condition`, visit);
      return;
    default:
      for (const [index, child] of condition.conditions.entries()) {
        visitLeaves(child, `${pointer}/conditions/${index}`, visit);
      }
  }
}

/** Every comparison, in the order applicability, rules, exceptions. */
export function sitesOf(pack: Pack): Site[] {
  const sites: Site[] = [];
  const collect = (stage: Stage, condition: Condition, root: string): void =>
    visitLeaves(condition, root, (leaf, pointer) => {
      if (leaf.op === "fact") sites.push({ stage, pointer, comparison: leaf });
    });
  if (pack.applicability) collect("applicability", pack.applicability, "/applicability");
  for (const [index, rule] of pack.rules.entries()) collect("rule", rule.when, `/rules/${index}/when`);
  for (const [index, { when }] of pack.exceptions.entries()) collect("exception", when, `/exceptions/${index}/when`);
  return sites;
}

/** The leaves that `visitLeaves` visits, for a reader that has no use for their pointers. */
export function leavesOf(conditions: readonly Condition[], found: Leaf[] = []): Leaf[] {
  for (const condition of conditions) {
    if (condition.op === "fact" || condition.op === "evidence-present") found.push(condition);
    else if (condition.op === "not") leavesOf([condition.condition], found);
    else if (condition.op !== "literal") leavesOf(condition.conditions, found);
  }
  return found;
}

/** Those of `sitesOf`, in its order. */
export function comparisonsOf({ applicability, rules, exceptions }: Pack): Comparison[] {
  const conditions = [...rules, ...exceptions].map(({ when }) => when);
  return leavesOf(applicability ? [applicability, ...conditions] : conditions).filter((leaf) => leaf.op === "fact");
}
