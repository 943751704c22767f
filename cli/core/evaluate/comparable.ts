import { listed, quote } from "../diagnostic/text.ts";
import { isDecimal } from "../json/decimal.ts";
import { selectTokens, tokensOf } from "../json/pointer.ts";
import { showValue, stringify } from "../json/stringify.ts";
import { describeType, type Json, type JsonType, typeOf } from "../json/value.ts";
import type { FactType } from "../pack/fact-uses.ts";
import { type Comparison, isOrdered, type Pack } from "../pack/pack.ts";
import { sitesOf } from "../pack/sites.ts";

/** A fact that is present, in a type that can never match. */
export interface TypeWarning {
  readonly code: "FACT-NOT-COMPARABLE";
  readonly path: string;
  readonly operator: Comparison["operator"];
  readonly factType: JsonType;
  readonly expectedTypes: readonly FactType[];
  readonly message: string;
  readonly hint?: string;
}

interface Use {
  readonly tokens: readonly string[];
  readonly comparisons: readonly Comparison[];
}

const MOST_WARNINGS = 100;
const typesOfSet = new WeakMap<readonly Json[], readonly JsonType[]>();
const usesOfPack = new WeakMap<Pack, readonly Use[]>();

export function operandTypes(comparison: Comparison): readonly JsonType[] {
  if (comparison.operator !== "in") return [typeOf(comparison.value)];
  const types = typesOfSet.get(comparison.value) ?? [...new Set(comparison.value.map(typeOf))];
  typesOfSet.set(comparison.value, types);
  return types;
}

export function hasOperandOfType(comparison: Comparison, type: JsonType): boolean {
  return comparison.operator === "in" ? operandTypes(comparison).includes(type) : typeOf(comparison.value) === type;
}

function canCompare(comparison: Comparison, fact: Json): boolean {
  return isOrdered(comparison) ? isDecimal(fact) : hasOperandOfType(comparison, typeOf(fact));
}

function expectedTypes(comparison: Comparison): readonly FactType[] {
  return isOrdered(comparison) ? ["decimal-string"] : operandTypes(comparison);
}

/** For each pointer, one comparison for each set of types that it is compared with. */
function usesOf(pack: Pack): readonly Use[] {
  const known = usesOfPack.get(pack);
  if (known) return known;
  const byPath = new Map<string, Map<string, Comparison>>();
  for (const { comparison } of sitesOf(pack)) {
    const byTypes = byPath.get(comparison.path) ?? new Map<string, Comparison>();
    const types = expectedTypes(comparison).join();
    byPath.set(comparison.path, byTypes.set(types, byTypes.get(types) ?? comparison));
  }
  const uses = Array.from(byPath, ([path, byTypes]) => ({
    tokens: tokensOf(path),
    comparisons: [...byTypes.values()],
  }));
  usesOfPack.set(pack, uses);
  return uses;
}

function respelling(fact: Json, expected: readonly FactType[]): string | undefined {
  const text = typeof fact === "string" ? fact.trim() : stringify(fact);
  if (expected.includes("boolean") && /^(?:true|false)$/i.test(text)) return text.toLowerCase();
  if (expected.includes("decimal-string") && isDecimal(text)) return showValue(text);
  if (expected.includes("number") && isDecimal(text) && text.length < 40) return text;
  return expected.includes("string") && ["number", "boolean"].includes(typeOf(fact)) ? showValue(text) : undefined;
}

function warning(comparison: Comparison, fact: Json): TypeWarning {
  const { path, operator } = comparison;
  const expected = expectedTypes(comparison);
  const wanted = expected.map((type) => (type === "decimal-string" ? "a decimal string" : describeType(type)));
  const misspelt = typeof fact === "string" && isOrdered(comparison);
  const held = misspelt ? "text that is no plain number" : describeType(typeOf(fact));
  const message = `${quote(path)} is ${held}, but the pack compares it with ${listed(wanted, "or")}`;
  const instead = respelling(fact, expected) ?? (misspelt ? 'digits alone, such as "1200.50"' : undefined);
  const hint = instead && `write ${instead}, not ${showValue(fact)}`;
  const code = "FACT-NOT-COMPARABLE";
  return { code, path, operator, factType: typeOf(fact), expectedTypes: expected, message, ...(hint && { hint }) };
}

/** The facts whose type cannot match `some` comparison of their pointer, reached or not, or cannot match `any`. */
export function uncomparableFacts(pack: Pack, facts: Json, failing: "some" | "any" = "any"): TypeWarning[] {
  // Declared inputs are refused if they have another type, and are made comparable if they have not.
  if (pack.facts) return [];
  const warnings: TypeWarning[] = [];
  for (const { tokens, comparisons } of usesOf(pack)) {
    const fact = selectTokens(facts, tokens);
    if (fact === undefined || comparisons.every((comparison) => canCompare(comparison, fact))) continue;
    const misfits = comparisons.filter((comparison) => !canCompare(comparison, fact));
    if (misfits[0] && (failing === "some" || misfits.length === comparisons.length))
      warnings.push(warning(misfits[0], fact));
    if (warnings.length === MOST_WARNINGS) break;
  }
  return warnings;
}
