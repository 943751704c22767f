// Core §§7–8 read as literally as possible, over documents as written. It shares no code with the evaluator.

/** A decimal as an exact fraction. */
function fraction(text) {
  const [mantissa, exponent = "0"] = text.toLowerCase().split("e");
  const places = BigInt(mantissa.split(".")[1]?.length ?? 0) - BigInt(exponent);
  const digits = BigInt(mantissa.replace(".", ""));
  return places < 0n ? [digits * 10n ** -places, 1n] : [digits, 10n ** places];
}

function difference(a, b) {
  const [[p, q], [r, s]] = [fraction(a), fraction(b)];
  return p * s - r * q;
}

const isNumber = (value) => typeof value === "number" || value?.constructor?.name === "ExactNumber";
const isContainer = (value) => typeof value === "object" && value !== null && !isNumber(value);

function equal(a, b) {
  if (isNumber(a) && isNumber(b)) return difference(a.text ?? String(a), b.text ?? String(b)) === 0n;
  if (!isContainer(a) || !isContainer(b)) return a === b;
  const [left, right] = [new Map(Object.entries(a)), new Map(Object.entries(b))];
  const sameMembers =
    left.size === right.size && [...left].every(([key, item]) => right.has(key) && equal(item, right.get(key)));
  return Array.isArray(a) === Array.isArray(b) && sameMembers;
}

function lookUp(value, path) {
  if (path === "") return value;
  const [, token, rest] = /^\/([^/]*)(.*)$/s.exec(path);
  const members = new Map(isContainer(value) ? Object.entries(value) : []);
  const name = token.replace(/~[01]/g, (pair) => (pair === "~0" ? "~" : "/"));
  return members.has(name) ? lookUp(members.get(name), rest) : undefined;
}

// Kleene's logic as numbers: false is 0, unknown is a half, true is 1.
const UNKNOWN = 0.5;

function compare({ operator, value, valueSet }, fact, pack) {
  if (fact === undefined) return UNKNOWN;
  if (operator === "equals") return Number(equal(fact, value));
  if (operator === "not-equals") return Number(!equal(fact, value));
  if (operator === "in") {
    const items = value ?? pack.valueSets.find(({ id }) => id === valueSet).entries.map((entry) => entry.value);
    return Number(items.some((item) => equal(fact, item)));
  }
  if (typeof fact !== "string" || !/^-?(0|[1-9]\d*)(\.\d+)?$/.test(fact)) return UNKNOWN;
  const excess = difference(fact, value);
  return Number(excess === 0n ? operator.endsWith("or-equal") : excess > 0n === operator.startsWith("greater"));
}

function handoff({ triggers = [], routes } = {}, reasons) {
  const triggeredBy = reasons.filter((reason) => reason === "exception-escalation" || triggers.includes(reason));
  const wanted = (route) =>
    triggeredBy.length > 0 && (route.triggers ?? reasons).some((reason) => reasons.includes(reason));
  const picked = routes?.filter(wanted).map(({ target }) => target);
  const request = (picked ?? triggeredBy).length > 0 ? { state: "requested", triggeredBy } : { state: "none" };
  return picked ? { routes: picked, ...request } : request;
}

export function model(pack, facts, evidence = {}) {
  const available = (id) => ({ present: 1, absent: 0 })[evidence[id]] ?? UNKNOWN;
  const truth = (condition) =>
    ({
      literal: () => Number(condition.value),
      all: () => Math.min(...condition.conditions.map(truth)),
      any: () => Math.max(...condition.conditions.map(truth)),
      not: () => 1 - truth(condition.condition),
      fact: () => compare(condition, lookUp(facts, condition.path), pack),
      "evidence-present": () => available(condition.evidenceRequirement),
    })[condition.op]();
  const holding = (clauses) => clauses.filter(({ when }) => truth(when) === 1);
  const blocked = (clauses) =>
    clauses.some(({ when, onUnknown }) => truth(when) === UNKNOWN && onUnknown === "escalate");
  const outcomesOf = (clauses) => [...new Set(holding(clauses).flatMap(({ outcome }) => outcome ?? []))];
  const result = (found, outcomeId) => {
    const reasons = Object.keys(found)
      .filter((reason) => found[reason])
      .sort();
    if (reasons.length === 0)
      return outcomeId && { handoff: handoff(pack.escalation, []), kind: "outcome", outcomeId, reasons };
    return {
      handoff: handoff(pack.escalation, reasons),
      kind: found["not-applicable"] ? "not-applicable" : "unresolved",
      reasons,
    };
  };

  const applies = pack.applicability ? truth(pack.applicability) : 1;
  const required = Math.min(
    1,
    ...(pack.evidenceRequirements ?? []).filter((item) => item.required).map(({ id }) => available(id)),
  );
  const exceptions = pack.exceptions ?? [];
  const forced = outcomesOf(exceptions);
  const rules = pack.rules.filter(({ id }) => !holding(exceptions).some(({ targetRule }) => targetRule === id));
  const candidates = outcomesOf(rules);
  const beforeRules = {
    "missing-required-evidence": required === 0,
    unknown: required === UNKNOWN || blocked(exceptions),
    conflict: forced.length > 1,
    "exception-escalation": holding(exceptions).some(({ effect }) => effect === "escalate"),
  };
  return (
    result({ "not-applicable": applies === 0, unknown: applies === UNKNOWN }) ??
    result(beforeRules, forced[0]) ??
    result({ unknown: blocked(rules), conflict: candidates.length > 1 }, candidates[0] ?? pack.fallbackOutcome) ??
    result({ "no-match": true })
  );
}
