// A comparison in the words of the policy's owner, for each format to lay out. In every sentence here, what an author
// wrote stands between backticks, as in an edit's message.
import { type Difference, differenceKey, type Side, transitionKey } from "../../core/analysis/compare/cases.ts";
import type { ListChange } from "../../core/analysis/compare/lists.ts";
import { count, grouped, listed } from "../../core/diagnostic/text.ts";
import { named, valueWords } from "../../core/diff/edit.ts";
import type { TestEdit } from "../../core/diff/test-edits.ts";
import type { Reason } from "../../core/evaluate/disposition.ts";
import { groupBy } from "../../core/json/group-by.ts";
import { pointerTo, tokensOf } from "../../core/json/pointer.ts";
import { equalityKey, stringify } from "../../core/json/stringify.ts";
import { isArray, isObject, type Json, member } from "../../core/json/value.ts";
import type { Change, CountedTransition } from "../../workspace/compare/change.ts";
import type { ComparisonReport } from "../../workspace/compare/compare.ts";
import type { GraphChange } from "../../workspace/compare/graphs.ts";
import type { PackChange } from "../../workspace/compare/since.ts";

/** One pack or graph of a report, under the name that a reader knows it by. */
export type Compared = (
  | ({ readonly kind: "pack" } & Change & Partial<PackChange>)
  | ({ readonly kind: "graph" } & GraphChange)
) & { readonly name: string };

/** One way in which answers change. */
export interface Move {
  readonly from: Side;
  readonly to: Side;
  /** Absent if only real cases show it, as when one version refuses them. */
  readonly transition?: CountedTransition | undefined;
  /** The real cases that make it, and the ids of the first few. */
  readonly count: number;
  readonly examples: readonly string[];
}

const MOST_EXAMPLES = 5;
const MOST_CAUSES = 8;
const MOST_FACTS = 8;
const MOST_REFUSALS = 20;
const LONGEST_PLAIN = 140;
const UNSPOKEN = /^(?:[\d,]+ )?further conditions?\b|^too many conditions/;

const REASON_WORDS: Readonly<Record<Reason, string>> = {
  conflict: "rules disagree",
  "exception-escalation": "a person must decide",
  "missing-required-evidence": "required evidence is absent",
  "no-match": "no rule holds",
  "not-applicable": "the policy does not apply",
  unknown: "something is unknown",
};

export function comparedIn(report: ComparisonReport): Compared[] {
  if (!("packs" in report)) return [{ ...report, kind: "pack", name: `${report.old?.path} -> ${report.new?.path}` }];
  return [
    ...report.packs.map((pack): Compared => ({ ...pack, kind: "pack", name: pack.id })),
    ...(report.graphs ?? []).map((graph): Compared => ({ ...graph, kind: "graph", name: graph.id })),
  ];
}

/** Whether a reviewer has nothing to see in it. */
export function isUntouched({ change, renamedFrom, tests = [], testsNotCompared, equivalent }: Compared): boolean {
  return change === "unchanged" && equivalent && !renamedFrom && tests.length === 0 && !testsNotCompared;
}

/** Whether some answer is known to change. */
export function hasMoves({ transitions, differences = [], refusals, change }: Compared): boolean {
  return (
    transitions.some(({ witness }) => !witness.assumes) ||
    differences.length > 0 ||
    !!refusals ||
    change === "added" ||
    change === "removed"
  );
}

export function headlineOf(report: ComparisonReport): string {
  if (report.equivalent) return "No decision changes";
  return comparedIn(report).some(hasMoves) ? "Decisions change" : "Decisions may change";
}

export function verdictOf(compared: Compared): string {
  const { kind, change, equivalent, exact, transitions, refusals } = compared;
  if (change === "added" || change === "removed") return kind === "graph" ? `the graph was ${change}` : change;
  if (equivalent) return change === "unchanged" ? change : "proven equivalent: every input gets the same answer";
  const moves = count(transitions.length, "transition");
  if (!exact)
    return transitions.length > 0
      ? `at least ${moves}, and NOT EXACT`
      : "no transition found, but NOT PROVEN equivalent";
  if (transitions.length > 0) return `${moves}, and proven to be all`;
  return refusals
    ? `no disposition changes, but the ${kind}s refuse different calls`
    : "no transition, but real cases differ";
}

/** What is known of all possible cases, in one sentence. */
export function proofWords({ equivalent, exact, transitions }: Compared): string {
  if (equivalent) return "Nobody: every case gets the same answer as before.";
  if (!exact)
    return transitions.length > 0 ? "There may be other ways for an answer to change." : "Some answers may change.";
  return transitions.length > 0
    ? "There is no other way for an answer to change."
    : "No case moves that both versions accept.";
}

export function describeCases({ inputs }: Compared): string | undefined {
  if (!inputs) return undefined;
  const { different, count: total, unresolvedUnderBoth: unresolved, unreadable } = inputs;
  const blind = unresolved > 0 ? ` (${grouped(unresolved)} unresolved before and after)` : "";
  const lost = unreadable ? `, and ${count(unreadable, "line")} could not be read` : "";
  const isOne = different === 1;
  const fate = inputs.ownTests ? `${isOne ? "gets" : "get"} another answer` : isOne ? "changes" : "change";
  return `${grouped(different)} of ${count(total, inputs.ownTests ? "test" : "case")} ${fate}${blind}${lost}`;
}

/** How many of its two ends are outcomes. */
function outcomesIn({ from, to }: Move): number {
  return [from, to].filter((side) => "disposition" in side && side.disposition.kind === "outcome").length;
}

/** For a list too long to read: how much of it bears on an outcome. */
export function overviewOf(moves: readonly Move[]): string {
  const minor = moves.filter((move) => outcomesIn(move) === 0).length;
  const what = "why a case has no outcome, or who is asked";
  if (minor === 0) return "";
  return minor === moves.length
    ? `All ${grouped(minor)} ways change only ${what}.`
    : `${grouped(minor)} of the ${grouped(moves.length)} ways ${minor === 1 ? "changes" : "change"} only ${what}.`;
}

/** Those that move the most real cases come first, and then those that give, take or change an outcome. */
export function movesOf({ transitions, differences = [] }: Compared): Move[] {
  const alike = groupBy(differences, differenceKey);
  const proven = transitions.map((transition): Move => {
    const { from, fromTarget, fromOutputs, to, toTarget, toOutputs, count = 0, examples = [] } = transition;
    // The outputs that stand beside real cases must be those of a real case, and not of the witness.
    const [first] = alike.get(transitionKey(transition)) ?? [];
    if (first && count > 0) return { from: first.old, to: first.new, transition, count, examples };
    const old = {
      disposition: from,
      ...(fromTarget && { handoffTarget: fromTarget }),
      ...(fromOutputs && { outputs: fromOutputs }),
    };
    return {
      from: old,
      to: { disposition: to, ...(toTarget && { handoffTarget: toTarget }), ...(toOutputs && { outputs: toOutputs }) },
      transition,
      count,
      examples,
    };
  });
  const known = new Set(transitions.map(transitionKey));
  const unexplained = differences.filter((each) => !known.has(differenceKey(each)));
  const groups = groupBy(unexplained, ({ old, new: next }) => `${answerWords(old)}\n${answerWords(next)}`);
  const seen = Array.from(groups.values(), (group): Move => {
    const { old, new: next } = group[0] as Difference;
    return { from: old, to: next, count: group.length, examples: group.slice(0, MOST_EXAMPLES).map(({ id }) => id) };
  });
  return [...proven, ...seen].sort((a, b) => b.count - a.count || outcomesIn(b) - outcomesIn(a));
}

/** `approve`, or "no decision (something is unknown), handed to `Finance`". */
export function answerWords(side: Side): string {
  if (!("disposition" in side)) return `refused (${named(side.evaluationError.code)})`;
  const { kind, outcomeId = "", reasons, handoff } = side.disposition;
  if (kind === "outcome") return named(outcomeId);
  const result =
    kind === "not-applicable" ? "out of scope" : `no decision (${listed(reasons.map((each) => REASON_WORDS[each]))})`;
  if (handoff.state === "none") return result;
  const targets = handoff.routes ?? (side.handoffTarget ? [side.handoffTarget] : []);
  return `${result}, handed ${targets.length > 0 ? `to ${listed(targets.map(({ name }) => named(name)))}` : "off"}`;
}

/** How the outputs differ in one case that makes the move: "`amount` goes from `80` to `75`". */
function outputWords({ from, to }: Pick<Move, "from" | "to">): string {
  const [old, next] = [from, to].map((side) => ("disposition" in side ? side.outputs : undefined));
  if (!old || !next) return "";
  const show = (value: Json | undefined): string =>
    value === undefined || value === null ? "nothing" : named(typeof value === "string" ? value : stringify(value));
  const names = [...new Set([...Object.keys(next), ...Object.keys(old)])];
  const changed = names.filter(
    (name) => equalityKey(member(old, name) ?? null) !== equalityKey(member(next, name) ?? null),
  );
  return listed(
    changed
      .slice(0, MOST_FACTS)
      .map((name) => `${named(name)} goes from ${show(member(old, name))} to ${show(member(next, name))}`),
  );
}

/** Whether only the outputs change, or the handoffs of a graph's other nodes. */
export function keepsAnswer({ from, to, transition }: Move): boolean {
  return (
    answerWords(from) === answerWords(to) &&
    ((transition?.outputs ?? transition?.handoffs) !== undefined || outputWords({ from, to }) !== "")
  );
}

/** Whether it rests on values of formulas that no input was found to give. */
export function isOnlyPossible({ transition, count: cases }: Move): boolean {
  return cases === 0 && transition?.witness.assumes !== undefined;
}

/** What becomes of the outputs: in the first case that makes the move or, with no case, just which of them change. */
export function outputChangeWords(move: Move): string {
  const nodes = move.transition?.handoffs ?? [];
  const handoffs = nodes.length > 0 ? `the handoff of ${listed(nodes.map(named), "or")} changes` : "";
  return [changedOutputWords(move), handoffs].filter(Boolean).join("; ");
}

function changedOutputWords(move: Move): string {
  const shown = outputWords(move);
  if (shown) return `${move.count > 0 ? `for ${named(move.examples[0] ?? "")}` : "in one such case"}, ${shown}`;
  const names = move.transition?.outputs ?? [];
  return names.length > 0 ? `${listed(names.map(named))} ${names.length > 1 ? "change" : "changes"}` : "";
}

/** "`Beverages` gains `Merlot`". */
export function listChangeWords({ table, change, value, witness }: ListChange): string {
  const verb = witness.assumes
    ? `may ${change === "gained" ? "gain" : "lose"}`
    : change === "gained"
      ? "gains"
      : "loses";
  return `${named(table)} ${verb} ${valueWords(value)}`;
}

/** What the cases are, for a heading: "real case", or "test" where the project's own stand in for them. */
export function caseNoun({ inputs }: Compared): string {
  return inputs?.ownTests ? "test" : "real case";
}

/** The rules, then the other members of the pack, that a transition goes through. */
export function causesOf({ rules, settings = [] }: CountedTransition): string[] {
  const more = rules.length > MOST_CAUSES ? [`${rules.length - MOST_CAUSES} more`] : [];
  return [...rules.slice(0, MOST_CAUSES), ...more, ...settings];
}

export function exampleWords({ count: total, examples }: Move): string {
  return `${examples.map(named).join(", ")}${total > examples.length ? ", …" : ""}`;
}

/** Each fact by its pointer. A list of plain values is one fact. */
export function leavesOf(value: Json, pointer = ""): [pointer: string, value: Json][] {
  const parts = isObject(value) || (isArray(value) && value.some(isObject)) ? Object.entries(value) : [];
  if (parts.length === 0) return [[pointer, value]];
  return parts.flatMap(([name, inner]) => leavesOf(inner, pointer + pointerTo([name])));
}

/** The facts of a case that makes the transition, if one was found. Of many, only those that its region names. */
export function tellingFacts({
  witness,
  when,
  inputs,
  shared,
}: Pick<CountedTransition, "witness" | "when" | "inputs" | "shared">): [pointer: string, value: Json][] {
  const byNode =
    inputs &&
    Object.fromEntries(
      Object.entries(inputs).flatMap(([node, own]) => {
        const facts = member(own, "facts");
        return facts === undefined ? [] : [[node, facts]];
      }),
    );
  const facts = witness.assumes
    ? []
    : leavesOf(shared?.facts ?? byNode ?? witness.facts).filter(([pointer]) => pointer !== "");
  // A region names a fact by its pointer, and a declared input as it is declared.
  const isNamed = (pointer: string): boolean =>
    [pointer, tokensOf(pointer).join(".")].some((name) => when.includes(`${name} `));
  if (facts.length <= MOST_FACTS) return facts;
  return facts.filter(([pointer]) => isNamed(pointer)).slice(0, MOST_FACTS);
}

const SIGN_WORDS: Readonly<Record<string, string>> = {
  "!=": "is not",
  ">": "is more than",
  ">=": "is at least",
  "<": "is less than",
  "<=": "is at most",
};

/** A condition with its signs spelled out. Quoted values stay as they are. */
export function spelledCondition(condition: string): string {
  return condition.replace(/"(?:[^"\\]|\\.)*"|(?<= )(?:[<>]=?|!=)(?= )/g, (found) => SIGN_WORDS[found] ?? found);
}

/** The parts of a condition that must all hold. */
function conjunctsOf(condition: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of condition.split(/("(?:[^"\\]|\\.)*"|[()]| and (?!\d+ more))/)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    parts.push(...(token === " and " && depth === 0 ? [""] : [parts.pop() + token]));
  }
  return parts;
}

/** A region's conditions, all of which must hold, sorted by how much they tell an owner. */
export interface RegionWords {
  readonly plain: readonly string[];
  /** The inputs of which it asks only that they are given. */
  readonly given: readonly string[];
  /** Long lists of alternatives. */
  readonly intricate: readonly string[];
  /** Whether it has conditions that the analysis did not put in words. */
  readonly isPartial: boolean;
}

export function regionWords(when: string): RegionWords {
  const region = { plain: [] as string[], given: [] as string[], intricate: [] as string[], isPartial: false };
  for (const part of conjunctsOf(spelledCondition(when))) {
    const input = /^(?!evidence )([^("]+) is (?:present|known|complete)$/.exec(part)?.[1];
    if (UNSPOKEN.test(part)) region.isPartial = true;
    else if (input !== undefined) region.given.push(input);
    else region[part.startsWith("(") && part.length > LONGEST_PLAIN ? "intricate" : "plain"].push(part);
  }
  return region;
}

/** Whether some of its conditions are not shown. They may be the ones about the edit, so an example must stand in. */
export function hidesConditions({ transition }: Move): boolean {
  if (!transition) return false;
  const { intricate, isPartial } = regionWords(transition.when);
  return isPartial || intricate.length > 0;
}

export function testWords({ id, change, old = "", new: next = "", inputsChanged }: TestEdit): string {
  switch (change) {
    case "expectation":
      return `${named(id)} expected ${named(old)}, and now expects ${named(next)}${inputsChanged ? ", of other inputs" : ""}`;
    case "added":
      return `${named(id)} was added, and expects ${named(next)}`;
    case "removed":
      return `${named(id)} was removed; it expected ${named(old)}`;
    case "inputs":
      return `${named(id)} has other inputs, and still expects ${named(next)}`;
  }
}

/** A changed expectation comes first and a removed test next, since those are how a change gets past the tests. */
export function testsByWeight({ tests = [] }: Compared): TestEdit[] {
  return ["expectation", "removed", "added", "inputs"].flatMap((wanted) =>
    tests.filter(({ change }) => change === wanted),
  );
}

export function editWords({ kind, change, renamedFrom, edits = [], old, new: next, equivalent }: Compared): string[] {
  if (change === "added" || change === "removed") return [`the ${kind} was ${change}`];
  const renamed = renamedFrom
    ? [`the ${kind} ${named(renamedFrom)} was renamed, so callers must ask for it by its new id`]
    : [];
  const isLayout = change !== "unchanged" && edits.length === 0 && old && next && old.digest !== next.digest;
  return [
    ...renamed,
    ...edits.map(({ message }) => message),
    ...(isLayout
      ? [
          equivalent
            ? "only the file's layout, or text that is no part of the policy"
            : "the file changed in a way that jpack cannot put in words",
        ]
      : []),
  ];
}

function versionOf({ new: side }: Compared): string {
  return side?.packVersion ?? side?.graphVersion ?? "";
}

/** What a reader must know beside the moves. `quoted` shows a message that is not in this file's form. */
export function warningsOf(compared: Compared, quoted: (message: string) => string = named): string[] {
  const { reason, refusals = [], differentDecisions, sameVersion, testsNotCompared, unread = [] } = compared;
  const certainty = hasMoves(compared) ? "change" : "may change";
  const fate = unread[0]?.mayBreakDeclaration
    ? "may break a declaration, and each was taken as it is written"
    : "could not be read, and each was taken to have any value";
  return [
    ...(sameVersion ? [`answers ${certainty}, but the version is still ${named(versionOf(compared))}`] : []),
    ...(reason ? [`not exact: ${quoted(reason)}`] : []),
    ...refusals.slice(0, MOST_REFUSALS).map((refusal) => quoted(refusal)),
    ...(unread[0] && !compared.equivalent
      ? [`${count(unread.length, "part")} of the model ${fate}. The first: ${quoted(unread[0].message)}`]
      : []),
    ...(differentDecisions ? ["the packs have different ids, so they may be different decisions"] : []),
    ...(testsNotCompared ? [`the tests could not be compared: ${quoted(testsNotCompared)}`] : []),
  ];
}

export function capitalized(sentence: string): string {
  return sentence.replace(/^[a-z]/, (first) => first.toUpperCase());
}
