import { EXIT, type Failure, refuse } from "../../core/diagnostic/result.ts";
import { flag, type InputOf, integer } from "../field.ts";
import type { Context } from "../operation.ts";

export const MOST_VARIANTS = 1000;

export const gateFields = {
  minCoverage: integer(
    {
      argv: "--min-coverage <percent>",
      tool: "min_coverage",
      help: "Fail a pack whose rows cover less of its reachable probes",
      code: "INVOCATION-MIN-COVERAGE",
    },
    0,
    100,
  ),
  requireBoundaries: flag({
    argv: "--require-boundaries",
    tool: "require_boundaries",
    help: "Fail a pack with a threshold that no row sits on",
  }),
  strength: flag({
    argv: "--strength",
    tool: "strength",
    help: "Make small changes to each pack, and report those that no row notices",
  }),
  failOnSurvivor: flag({
    argv: "--fail-on-survivor",
    tool: "fail_on_survivor",
    help: "With --strength: fail a pack if a change goes unnoticed",
    toolHelp: "With `strength`: fail a pack if a change goes unnoticed",
  }),
  maxVariants: integer(
    {
      argv: "--max-variants <n>",
      tool: "max_variants",
      help: `With --strength: the most changes for one pack (default: ${MOST_VARIANTS})`,
      toolHelp: `With \`strength\`: the most changes for one pack (default: ${MOST_VARIANTS})`,
      code: "INVOCATION-MAX-VARIANTS",
    },
    1,
  ),
};

export type GateInput = InputOf<typeof gateFields>;

export function gateFault(
  { strength, failOnSurvivor, maxVariants }: GateInput,
  door: Context["door"],
): Failure | undefined {
  if (strength || (!failOnSurvivor && maxVariants === undefined)) return undefined;
  const spelled = (name: string): string => (door === "argv" ? `--${name}` : `\`${name.replaceAll("-", "_")}\``);
  const option = spelled(failOnSurvivor ? "fail-on-survivor" : "max-variants");
  return refuse("INVOCATION-STRENGTH-OPTION", EXIT.malformed, `${option} needs ${spelled("strength")}`);
}

export function hasGates({ minCoverage, requireBoundaries, strength }: GateInput): boolean {
  return minCoverage !== undefined || requireBoundaries || strength;
}
