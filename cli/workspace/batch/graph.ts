import { ok, type Result } from "../../core/diagnostic/result.ts";
import { uncomparableFacts } from "../../core/evaluate/comparable.ts";
import { extensionFault } from "../../core/evaluate/evaluator.ts";
import { type GraphInputs, inputsFrom } from "../../core/graph/inputs.ts";
import { packsByNode } from "../../core/graph/plan.ts";
import { deciderOf } from "../../core/graph/run.ts";
import { sharedInputs } from "../../core/graph/shared-inputs.ts";
import type { Pack } from "../../core/pack/pack.ts";
import { graphSubjects, inputsByNode } from "../../core/sheet/read-graph-rows.ts";
import { type ChosenGraph, chooseGraph, type GraphChoice } from "../choose.ts";
import { type GraphDecider, openGraphDecider } from "../decide.ts";
import { graphEvaluationReport, handoffOf } from "../decision-report.ts";
import { admitGraphInputs } from "../evaluate-graph.ts";
import type { Workspace } from "../workspace.ts";
import type { Given } from "./item.ts";
import type { BatchDecider, BatchTerms } from "./run.ts";

function inputsOf(decider: GraphDecider, given: Given): Result<GraphInputs> {
  const { plan, load } = decider;
  if ("byNode" in given) return inputsFrom(plan.graph, given.byNode);
  return "facts" in given ? sharedInputs(plan, load, given.facts, given.evidence) : admitGraphInputs(decider, given);
}

function itemDecider(chosen: ChosenGraph, decider: GraphDecider, wantsReports: boolean): BatchDecider["decide"] {
  return (given, ref) => {
    const inputs = inputsOf(decider, given);
    const run = inputs.ok ? decider.decide(inputs.value, { ref }) : inputs;
    if (!run.ok) return { decision: run };
    const { nodes, result, records } = run.value;
    const warnings = nodes.flatMap(({ observation, facts }) => uncomparableFacts(observation.pack, facts));
    const others = nodes.filter((node) => node !== deciderOf(result)).flatMap(handoffOf);
    return {
      decision: ok(result.observation.decision),
      otherHandoffs: others.map(({ node }) => node),
      // Nodes that share a fact would each warn of it.
      warnings: [...new Map(warnings.map((warning) => [warning.path, warning])).values()],
      report: wantsReports ? graphEvaluationReport(chosen, decider, run.value) : undefined,
      records,
    };
  };
}

/** What would refuse every item refuses the batch. */
export async function openGraphBatch(
  choice: GraphChoice,
  { gate, rehearsal, supportedExtensions, wantsReports }: BatchTerms,
  workspace: Workspace<"audit">,
): Promise<Result<BatchDecider>> {
  const chosen = chooseGraph(choice, workspace);
  if (!chosen.ok) return chosen;
  const opened = await openGraphDecider(workspace, chosen.value, { rehearsal, supportedExtensions });
  if (!opened.ok) return opened;
  const decider = opened.value;
  const { plan, load } = decider;
  const packs = gate?.admitGraph(chosen.value, decider) ?? packsByNode(plan, load);
  if (!packs.ok) return packs;
  const [unsupported] = [...packs.value.values()].flatMap((pack) => extensionFault(pack, supportedExtensions) ?? []);
  return (
    unsupported ??
    ok({
      decider,
      result: packs.value.get(plan.graph.result) as Pack,
      subjects: graphSubjects(plan, packs.value),
      takesInputs: true,
      givenBy: (typed) => ({ byNode: inputsByNode(plan, typed) }),
      skimmer: undefined,
      keepsSpelling: false,
      decide: itemDecider(chosen.value, decider, wantsReports),
    })
  );
}
