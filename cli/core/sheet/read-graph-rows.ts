// A spreadsheet's rows as the cases of a graph. Each node reads a row with its own pack's types.
import type { Result } from "../diagnostic/result.ts";
import type { Inputs } from "../evaluate/admit.ts";
import { fedTo, type Plan } from "../graph/plan.ts";
import type { GraphRow, GraphRows } from "../graph/rows.ts";
import type { Source } from "../json/source.ts";
import type { JsonObject } from "../json/value.ts";
import type { Pack } from "../pack/pack.ts";
import type { Subject } from "./facts.ts";
import { readSheetTests, type SheetTest } from "./read-cases.ts";

/** One for each node, in run order. `packs` is by node. */
export function graphSubjects({ steps }: Plan, packs: ReadonlyMap<string, Pack>): Subject[] {
  return steps.map((step) => ({ ...(packs.get(step.node) as Pack), fed: fedTo(step) }));
}

/** A row as a graph's inputs document. `inputs` is in the order of the subjects. */
export function inputsByNode({ steps }: Plan, inputs: readonly Inputs[]): JsonObject {
  const entries = steps.map(({ node }, index) => {
    const { facts = {}, evidence } = inputs[index] ?? {};
    return [node, evidence === undefined ? { facts } : { facts, evidence }];
  });
  return Object.fromEntries(entries);
}

export function readGraphSheet(source: Source, plan: Plan, packs: ReadonlyMap<string, Pack>): Result<GraphRows> {
  const tested = { subjects: graphSubjects(plan, packs), result: packs.get(plan.graph.result) as Pack, nodes: packs };
  const toRow = ({ id, inputs, expect, expectedErrorClass, expectedOutputs, expectedNodes }: SheetTest): GraphRow => ({
    id,
    inputs: inputsByNode(plan, inputs),
    expect,
    expectedErrorClass,
    expectedOutputs,
    expectOfNodes: expectedNodes,
  });
  return readSheetTests(source, tested, toRow);
}
