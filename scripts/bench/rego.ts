// The generated workload as Rego policies with table-driven tests, so that `opa test` checks the same rows.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Comparison } from "../../cli/core/pack/pack.ts";
import type { GeneratedRule } from "./workload.ts";

const SYMBOLS: Readonly<Record<Comparison["operator"], string>> = {
  equals: "==",
  "not-equals": "!=",
  in: "in",
  "less-than": "<",
  "less-than-or-equal": "<=",
  "greater-than": ">",
  "greater-than-or-equal": ">=",
};

const DECIDE = `
reasons contains "conflict" if count(outcomes) > 1
decision := {"reasons": sort(reasons)} if count(reasons) > 0
else := {"outcome": max(outcomes)} if count(outcomes) == 1
else := {"outcome": "inspect"}
`;

function expression({ path, operator, value }: Comparison): string {
  const fact = `input${path.replaceAll("/", ".")}`;
  return operator.includes("than")
    ? `to_number(${fact}) ${SYMBOLS[operator]} ${value}`
    : `${fact} ${SYMBOLS[operator]} ${JSON.stringify(value)}`;
}

function ruleText({ when, outcome, onUnknown }: GeneratedRule, index: number): string[] {
  const tests = when.conditions.map(expression);
  const holds = [`holds_${index} if { ${tests.join("; ")} }`, `outcomes contains "${outcome}" if holds_${index}`];
  if (onUnknown === "ignore") return holds;
  const fails = tests.map((test) => `fails_${index} if (${test}) == false`);
  return [...holds, ...fails, `reasons contains "unknown" if { not holds_${index}; not fails_${index} }`];
}

export function writeRego(project: string, folder: string): void {
  mkdirSync(folder, { recursive: true });
  for (const [number, file] of readdirSync(join(project, "packs")).entries()) {
    const { rules }: { rules: GeneratedRule[] } = JSON.parse(readFileSync(join(project, "packs", file), "utf8"));
    const matrix = readFileSync(join(project, "matrices", file.replace(".pack.", ".matrix.")), "utf8");
    const test = `test_rows if {
  every row in data.rows${number}.cases {
    got := decision with input as row.facts
    object.get(got, "outcome", "") == object.get(row.expectedDisposition, "outcomeId", "")
    object.get(got, "reasons", []) == row.expectedDisposition.reasons
  }
}`;
    writeFileSync(
      join(folder, `pack${number}.rego`),
      [`package pack${number}`, ...rules.flatMap(ruleText), DECIDE, test].join("\n"),
    );
    writeFileSync(join(folder, `rows${number}.json`), `{"rows${number}": ${matrix}}`);
  }
}
