import type { Location } from "../core/diagnostic/diagnostic.ts";
import type { Problem } from "../core/diagnostic/finding.ts";
import { describeProblem } from "../core/diagnostic/result.ts";
import { otherProblems } from "../core/diagnostic/text.ts";

export interface Check {
  readonly name: string;
  readonly status: "passed" | "failed" | "skipped";
  readonly detail?: string | undefined;
  /** These two belong to a failed check. `location` is that of the first problem. */
  readonly location?: Location | undefined;
  readonly problems?: readonly Problem[] | undefined;
}

const MOST_PROBLEMS = 100;

export function skipped(name: string, detail: string): Check {
  return { name, status: "skipped", detail };
}

/** Fails if there is any fault. Only the faults that are kept are worded and located. */
export function checked<F>(name: string, faults: readonly F[], word: (fault: F) => Problem, passed?: string): Check {
  const problems = faults.slice(0, MOST_PROBLEMS).map(word);
  const [first] = problems;
  if (first === undefined) return { name, status: "passed", detail: passed };
  const others = otherProblems(faults.length);
  return { name, status: "failed", detail: describeProblem(first) + others, location: first.location, problems };
}

export function anyFailed(checks: readonly Check[]): boolean {
  return checks.some(({ status }) => status === "failed");
}
