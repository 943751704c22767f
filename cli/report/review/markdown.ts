// The review as a pull request's comment. An author's text stands only in code spans, where no markup, link or mention
// is live, and never in a table, whose cells cannot hold just any text.
import { abbreviate, count, grouped, sanitize } from "../../core/diagnostic/text.ts";
import { named } from "../../core/diff/edit.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { ComparisonReport } from "../../workspace/compare/compare.ts";
import { page } from "../layout.ts";
import {
  answerWords,
  type Compared,
  capitalized,
  caseNoun,
  comparedIn,
  describeCases,
  editWords,
  exampleWords,
  headlineOf,
  hidesConditions,
  isOnlyPossible,
  isUntouched,
  keepsAnswer,
  listChangeWords,
  type Move,
  movesOf,
  outputChangeWords,
  overviewOf,
  proofWords,
  regionWords,
  tellingFacts,
  testsByWeight,
  testWords,
  warningsOf,
} from "./model.ts";

/** A comment may hold 65,536 characters. */
const LONGEST_COMMENT = 60_000;
const LONGEST_CONDITION = 240;
const LONGEST_FOLDED_CONDITION = 120;
const MOST_EDITS = { open: 12, folded: 60 };
const MOST_TESTS = { open: 5, folded: 30 };
const MOST_MET = { open: 4, folded: 8 };
const MOST_POSSIBLE = { open: 3, folded: 5 };
const MOST_UNCHANGED = 30;

type Block = readonly string[];

function code(text: string, length = LONGEST_CONDITION): string {
  return `\`${abbreviate(sanitize(text), length).replaceAll("`", "'")}\``;
}

function bullets(sentences: readonly string[]): string[] {
  return sentences.map((sentence) => `- ${capitalized(sentence)}`);
}

/** One block, so that a comment that is cut short never ends inside it. */
function folded(summary: string, sentences: readonly string[], most: number): Block {
  if (sentences.length === 0) return [];
  const rest = sentences.length - most;
  const more = rest > 0 ? [`and ${grouped(rest)} more, which \`--format html\` shows`] : [];
  return [
    `<details><summary>${summary}</summary>`,
    "",
    ...bullets([...sentences.slice(0, most), ...more]),
    "",
    "</details>",
  ];
}

function listing(sentences: readonly string[], noun: string, most: { open: number; folded: number }): Block[] {
  const rest = sentences.slice(most.open);
  return [bullets(sentences.slice(0, most.open)), folded(count(rest.length, `more ${noun}`), rest, most.folded)];
}

/** As many whole conditions as fit. What is left out is owned up to, since it narrows who moves. */
function whoWords(when: string, length: number): string {
  const { plain, given, intricate, isPartial } = regionWords(when);
  let total = 0;
  const fitting = plain.filter((part, index) => {
    total += part.length + " and ".length;
    return index === 0 || total <= length;
  });
  const isCut = isPartial || fitting.length < plain.length || intricate.length > 0;
  const rest = isCut ? "further conditions hold" : given.length > 0 ? "the facts it needs are given" : "";
  return [fitting.length > 0 && code(fitting.join(" and "), 2 * length), rest].filter(Boolean).join(" and ");
}

function moveWords(move: Move, length = LONGEST_CONDITION): string {
  const { from, to, transition } = move;
  const who = transition ? ` when ${whoWords(transition.when, length)}` : "";
  const outputs = outputChangeWords(move);
  const answers = keepsAnswer(move) ? `still ${answerWords(to)}` : `${answerWords(from)} → ${answerWords(to)}`;
  return `${isOnlyPossible(move) ? "possibly " : ""}${answers}${who}${outputs && `; ${outputs}`}`;
}

function metWords(move: Move): string {
  return `**${count(move.count, "case")}**: ${hidesConditions(move) ? illustrated(move) : moveWords(move)}. See ${exampleWords(move)}`;
}

function illustrated(move: Move): string {
  const facts = move.transition ? tellingFacts(move.transition) : [];
  const example = facts.map(([pointer, value]) => `${pointer} = ${stringify(value)}`).join(", ");
  return example ? `${moveWords(move)}. For example ${code(example)}` : moveWords(move);
}

function testBlocks(compared: Compared): Block[] {
  if (!compared.tests) return [];
  const tests = testsByWeight(compared).map(testWords);
  return [[`**Which tests changed**${tests.length === 0 ? ": none." : ""}`], ...listing(tests, "test", MOST_TESTS)];
}

function moveBlocks(compared: Compared, isStep: boolean): Block[] {
  const moves = movesOf(compared);
  const possible = moves.filter((move) => move.count === 0);
  const cases = describeCases(compared);
  const title = `**Who ${cases ? "else " : ""}could move**`;
  const proof = `${proofWords(compared)} ${compared.exact ? "This is proven." : "**Nothing more is proven.**"}`;
  // What a step's moves come to is told under its graph.
  const isFolded = cases !== undefined || isStep;
  const open = isFolded ? [] : possible.slice(0, MOST_POSSIBLE.open);
  const rest = possible.slice(open.length);
  const summary = cases
    ? `${count(rest.length, "way")} that no ${caseNoun(compared)} met`
    : count(rest.length, isFolded ? "way" : "more way");
  const lists = (compared.listChanges ?? []).map(
    (each) => `${listChangeWords(each)} when ${whoWords(each.when, LONGEST_FOLDED_CONDITION)}`,
  );
  const overview = possible.length > MOST_POSSIBLE.open ? overviewOf(possible) : "";
  const met = moves.filter((move) => move.count > 0).map(metWords);
  return [
    ...(cases ? [[`**Which ${caseNoun(compared)}s move**: ${cases}.`], ...listing(met, "way", MOST_MET)] : []),
    [possible.length + lists.length > 0 ? title : `${title}. ${proof}`],
    ...listing(lists, "list change", MOST_POSSIBLE),
    bullets(open.map(illustrated)),
    folded(
      summary,
      rest.map((move) => moveWords(move, LONGEST_FOLDED_CONDITION)),
      MOST_POSSIBLE.folded,
    ),
    possible.length + lists.length > 0 ? [`${overview}${overview && " "}${proof}`] : [],
  ];
}

function subjectBlocks(compared: Compared, all: readonly Compared[]): Block[] {
  const { kind, name, change } = compared;
  const isStep =
    kind === "pack" &&
    all.some((other) => other.kind === "graph" && other.editedPacks?.includes(name) && other.transitions.length > 0);
  const edits = editWords(compared);
  const hasBoth = change !== "added" && change !== "removed";
  const warnings = warningsOf(compared, (message) => code(message, 2 * LONGEST_CONDITION));
  return [
    [`### ${kind === "graph" ? "Graph " : ""}${named(name)}`],
    edits.length > 0 ? ["**What was edited**"] : [`**What was edited**: nothing in the ${kind} itself.`],
    ...listing(edits, "edit", MOST_EDITS),
    ...testBlocks(compared),
    ...(hasBoth ? moveBlocks(compared, isStep) : []),
    ...warnings.map((warning) => [`> **Warning:** ${warning}.`]),
  ];
}

function provenance(report: ComparisonReport, touched: readonly Compared[]): Block {
  const digests = touched.map(({ name, old, new: next }) => {
    const sides = [...new Set([old?.digest, next?.digest])].flatMap((digest) => (digest ? code(digest) : []));
    return `${named(name)}: ${sides.join(" → ")}`;
  });
  const summary = "commit" in report ? "The commit and the digests" : "The digests";
  const commit = "commit" in report ? [`compared with the commit ${code(report.commit)}`] : [];
  return folded(summary, [...commit, ...digests], MOST_UNCHANGED);
}

function unchangedBlock(names: readonly string[]): Block {
  if (names.length > MOST_UNCHANGED) return [`Unchanged: ${count(names.length, "pack")}.`];
  return names.length > 0 ? [`Unchanged: ${names.map(named).join(", ")}.`] : [];
}

export function markdown(report: ComparisonReport): string {
  const all = comparedIn(report);
  const touched = all.filter((each) => !isUntouched(each));
  const since = "since" in report ? ` since ${code(report.since)}` : "";
  const closing = [unchangedBlock(all.filter(isUntouched).map(({ name }) => name)), provenance(report, touched)];
  const blocks = [[`## ${headlineOf(report)}${since}`], ...touched.flatMap((each) => subjectBlocks(each, touched))];
  let length = page(...closing).length;
  const fitting = blocks.filter((block) => {
    length += block.join("\n").length + 2;
    return length <= LONGEST_COMMENT;
  });
  const cut =
    fitting.length < blocks.length ? ["**The rest is too long for a comment**; `--format html` has it all."] : [];
  return page(...fitting, cut, ...closing);
}
