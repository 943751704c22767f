// One seeded policy and its cases, in a form that every engine can be given: 12 rules of 2 to 4 tests over 11 fields.
import type { Random } from "../random.ts";

export type Test = { readonly group: string; readonly name: string } & (
  | { readonly operator: "<" | "<=" | ">" | ">="; readonly value: number }
  | { readonly operator: "=="; readonly value: string | boolean }
  | { readonly operator: "in"; readonly value: readonly string[] }
);

export interface Rule {
  readonly id: string;
  readonly tests: readonly Test[];
  readonly outcome: string;
}

/** Quantities are in hundredths, so that each engine can have them exactly in its own form. */
export type Case = Readonly<Record<string, Readonly<Record<string, string | boolean | number>>>>;

/** Gives the one outcome of the rules that hold, or "conflict", or "no-match". */
export type Decide = (input: unknown) => string;

export interface Engine {
  readonly name: string;
  /** How it likes a quantity, given in hundredths. */
  readonly quantity: (hundredths: number) => string | number;
  readonly decide: Decide | ((input: unknown) => Promise<string>);
}

export const OUTCOMES = ["lend", "review", "decline"];

/** A field's values, or its ceiling. */
const FIELDS: readonly (readonly [group: string, name: string, domain: number | readonly (string | boolean)[]])[] = [
  ["loan", "purpose", ["car", "home", "study", "travel", "repairs", "business"]],
  ["loan", "channel", ["web", "branch", "broker"]],
  ["loan", "secured", [true, false]],
  ["loan", "amount", 50_000],
  ["borrower", "work", ["employed", "freelance", "retired", "student", "none"]],
  ["borrower", "housing", ["owner", "tenant", "family", "other"]],
  ["borrower", "existing", [true, false]],
  ["borrower", "income", 9000],
  ["bureau", "band", ["a", "b", "c", "d", "e"]],
  ["bureau", "score", 1000],
  ["bureau", "debtRatio", 100],
];

function testOf([group, name, domain]: (typeof FIELDS)[number], random: Random): Test {
  if (typeof domain === "number") {
    const operator = random.pick(["<", "<=", ">", ">="] as const);
    return { group, name, operator, value: (domain / 10) * (1 + random.below(9)) };
  }
  if (domain.length < 5) return { group, name, operator: "==", value: random.pick(domain) };
  return { group, name, operator: "in", value: domain.slice(random.below(4)).slice(0, 2).map(String) };
}

/** Each field is read by some rule. */
export function generateRules(random: Random): Rule[] {
  return Array.from({ length: 12 }, (_, index) => {
    const fields = new Set(FIELDS.slice(index, index + 1));
    while (fields.size < 2 + (index % 3)) fields.add(random.pick(FIELDS));
    const tests = [...fields].map((field) => testOf(field, random));
    return { id: `rule-${index}`, tests, outcome: OUTCOMES[index >> 2] as string };
  });
}

/** One quantity in twenty lies on a value that may be a threshold. */
export function generateCase(random: Random): Case {
  const made: Record<string, Record<string, string | boolean | number>> = {};
  const quantity = (most: number): number =>
    random.below(20) === 0 ? most * 10 * random.below(10) : random.below(most * 100);
  for (const [group, name, domain] of FIELDS)
    made[group] = { ...made[group], [name]: typeof domain === "number" ? quantity(domain) : random.pick(domain) };
  return made;
}

/** The answer so far, once one more rule is known to hold. */
export function combine(answer: string, outcome: string): string {
  return answer === "no-match" || answer === outcome ? outcome : "conflict";
}
