import { documentWith, outcomes } from "../../core/analysis/testing/packs.ts";
import { fact, outcome, rule } from "../../core/evaluate/testing/packs.ts";

/** `yes` up to the limit and `no` above it. With a different `floor`, the two rules overlap or leave a gap. */
export function limitPack(limit = "500", { floor = limit, ...members } = {}) {
  return documentWith({
    rules: [
      rule("small", fact("/amount", "less-than-or-equal", limit), "yes", "escalate"),
      rule("large", fact("/amount", "greater-than", floor), "no"),
    ],
    outcomes: outcomes("yes", "no"),
    ...members,
  });
}

export const matrixOf = (...amounts) => ({
  matrixVersion: "1",
  cases: amounts.map((amount) => ({
    id: `at-${amount}`,
    facts: { amount: String(amount) },
    expectedDisposition: outcome(amount <= 500 ? "yes" : "no"),
  })),
});
