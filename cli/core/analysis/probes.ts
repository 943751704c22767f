import type { Disposition } from "../evaluate/disposition.ts";
import type { Boundary } from "../matrix/boundaries.ts";
import { stageNeeded, stageReached, witnesses } from "../matrix/coverage.ts";
import { type Probe, probesOf } from "../matrix/probes.ts";
import type { Condition, Pack } from "../pack/pack.ts";
import { type AnalysisContext, contextOf } from "./context.ts";
import { attempt, Budget, type Exactness, exactness } from "./logic/budget.ts";
import type { Claim } from "./logic/logic.ts";

const STAGES = ["applicability", "exception", "rule"];

/** True where the fact is a decimal of that value, however it is spelled. */
function atValue({ path, literal: value }: Pick<Boundary, "path" | "literal">): Condition {
  const operators = ["greater-than-or-equal", "less-than-or-equal"] as const;
  return { op: "all", conditions: operators.map((operator) => ({ op: "fact", path, operator, value })) };
}

/** Whether a row that expects this can cover the probe, given the right facts. */
export function counts(disposition: Disposition, probe: Probe): boolean {
  if (probe.kind !== "boundary") return witnesses(disposition, probe);
  return STAGES.indexOf(stageReached(disposition)) >= STAGES.indexOf(stageNeeded(probe.boundary));
}

/** All of these hold for just the inputs that would cover the probe, as a passing row. */
export function covering(
  { space, conditions, model }: Pick<AnalysisContext, "space" | "conditions" | "model">,
  probe: Probe,
): Claim[] {
  space.budget.spend(model.endings.size);
  const endings = [...model.endings.values()].filter(({ decision }) => counts(decision.disposition, probe));
  const placed = probe.kind === "boundary" ? [conditions.of(atValue(probe.boundary)).isTrue] : [];
  return [...placed, space.logic.any(endings.map(({ claim }) => claim))];
}

/** Those of the named probes that are proven to be out of any input's reach. */
export function unreachableProbes(
  pack: Pack,
  names: ReadonlySet<string>,
  budget: Budget = new Budget(),
): Exactness & { readonly unreachable: ReadonlySet<string> } {
  const unreachable = new Set<string>();
  const tried = attempt(() => {
    let context: AnalysisContext | undefined;
    for (const probe of probesOf(pack).filter(({ name }) => names.has(name))) {
      context ??= contextOf(pack, budget);
      if (!context.finder.possible(covering(context, probe))) unreachable.add(probe.name);
    }
  });
  return { ...exactness(tried), unreachable };
}
