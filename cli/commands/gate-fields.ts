import { EXIT, type Failure, refuse } from "../core/diagnostic/result.ts";
import { type Context, spelled } from "../door/command.ts";
import { flag, integer } from "../door/field.ts";
import { MOST_VARIANTS, type TestGates } from "../workspace/test-packs.ts";

export const gateFields = {
  minCoverage: integer(
    {
      argv: "--min-coverage <percent>",
      tool: "min_coverage",
      help: "Fail if the rows cover less of the reachable probes",
      code: "INVOCATION-MIN-COVERAGE",
    },
    0,
    100,
  ),
  requireBoundaries: flag({
    argv: "--require-boundaries",
    tool: "require_boundaries",
    help: "Fail if there is a threshold that no row sits on",
  }),
  strength: flag({
    argv: "--strength",
    tool: "strength",
    help: "Make small changes to each pack, and report those that no row notices",
  }),
  failOnSurvivor: flag({
    argv: "--fail-on-survivor",
    tool: "fail_on_survivor",
    help: "With --strength: fail if a change goes unnoticed",
    toolHelp: "With `strength`: fail if a change goes unnoticed",
  }),
  maxVariants: integer(
    {
      argv: "--max-variants <n>",
      tool: "max_variants",
      help: `With --strength: the most changes for one pack (default: ${MOST_VARIANTS}, more for tables)`,
      toolHelp: `With \`strength\`: the most changes for one pack (default: ${MOST_VARIANTS}, more for tables)`,
      code: "INVOCATION-MAX-VARIANTS",
    },
    1,
  ),
};

export function gateFault({ strength, failOnSurvivor, maxVariants }: TestGates, context: Context): Failure | undefined {
  if (strength || (!failOnSurvivor && maxVariants === undefined)) return undefined;
  const option = spelled(context, failOnSurvivor ? gateFields.failOnSurvivor : gateFields.maxVariants);
  const message = `${option} needs ${spelled(context, gateFields.strength)}`;
  return refuse("INVOCATION-STRENGTH-OPTION", EXIT.malformed, message);
}
