import type { Json } from "../json/value.ts";
import type { Condition, Escalation, Exception, Pack, Rule } from "./pack.ts";

type Omissible = "evidenceRequirements" | "exceptions";

/** A pack as written, once its structure has been checked. A condition that names a value set has no `value` yet. */
export interface PackDocument
  extends Omit<Pack, Omissible | "valueSets" | "requiredExtensions" | "facts">,
    Partial<Pick<Pack, Omissible>> {
  readonly valueSets?: readonly { readonly id: string; readonly entries: readonly { readonly value: Json }[] }[];
  readonly metadata?: { readonly requiredExtensions?: readonly string[] };
}

type ValueSets = ReadonlyMap<string, readonly Json[]>;

function resolve(condition: Condition, sets: ValueSets): Condition {
  if (sets.size === 0) return condition;
  switch (condition.op) {
    case "all":
    case "any":
      return { op: condition.op, conditions: condition.conditions.map((item) => resolve(item, sets)) };
    case "not":
      return { op: "not", condition: resolve(condition.condition, sets) };
    case "fact":
      if (condition.operator !== "in" || condition.valueSet === undefined) return condition;
      return { ...condition, value: sets.get(condition.valueSet) ?? [] };
    case "literal":
    case "evidence-present":
      return condition;
  }
}

function buildRule({ id, description, when, outcome, onUnknown, rationale }: Rule, sets: ValueSets): Rule {
  return { id, description, when: resolve(when, sets), outcome, onUnknown, ...(rationale && { rationale }) };
}

function buildException(exception: Exception, sets: ValueSets): Exception {
  const { id, description, when, onUnknown } = exception;
  const clause = { id, description, when: resolve(when, sets), onUnknown };
  switch (exception.effect) {
    case "suppress-rule":
      return { ...clause, effect: exception.effect, targetRule: exception.targetRule };
    case "force-outcome":
      return { ...clause, effect: exception.effect, outcome: exception.outcome };
    case "escalate":
      return { ...clause, effect: exception.effect };
  }
}

function buildEscalation({ triggers, target, routes, message }: Escalation): Escalation {
  return { triggers, ...(target && { target }), ...(routes && { routes }), ...(message && { message }) };
}

/** `document` must have passed the semantic layer. Annotations and other extensions are left behind. */
export function buildPack(document: PackDocument): Pack {
  const { specVersion, id, version, title, description, decision, applicability, fallbackOutcome, escalation } =
    document;
  const sets = new Map(document.valueSets?.map((set) => [set.id, set.entries.map((entry) => entry.value)]));
  return {
    specVersion,
    id,
    version,
    title,
    ...(description && { description }),
    decision: { intent: decision.intent, question: decision.question },
    ...(applicability && { applicability: resolve(applicability, sets) }),
    evidenceRequirements: (document.evidenceRequirements ?? []).map(({ id, description, required }) => ({
      id,
      description,
      required,
    })),
    outcomes: document.outcomes.map(({ id, label, description }) => ({
      id,
      label,
      ...(description && { description }),
    })),
    rules: document.rules.map((rule) => buildRule(rule, sets)),
    exceptions: (document.exceptions ?? []).map((exception) => buildException(exception, sets)),
    valueSets: [...sets].map(([id, values]) => ({ id, values })),
    ...(fallbackOutcome && { fallbackOutcome }),
    ...(escalation && { escalation: buildEscalation(escalation) }),
    requiredExtensions: document.metadata?.requiredExtensions ?? [],
  };
}
