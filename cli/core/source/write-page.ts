import type { Draft, DraftTable } from "./draft.ts";
import { DECISION, type ListName } from "./headings.ts";
import type { PageText } from "./page.ts";
import { COLUMN_ROWS, LIST_COLUMNS } from "./read-page.ts";
import type { Written } from "./written.ts";

type Section = PageText["sections"][number];

function textOf(written: Written | undefined): string {
  return written?.text ?? "";
}

function listSection(heading: ListName, entries: readonly (readonly (Written | undefined)[])[]): Section[] {
  const header = [...LIST_COLUMNS[heading].map(([ours]) => ours), "Description"];
  const width = entries.some(([, , note]) => note) ? 3 : 2;
  const table = [header, ...entries.map((entry) => entry.map(textOf))].map((row) => row.slice(0, width));
  return entries.length === 0 ? [] : [{ heading, table }];
}

function tableSection(name: string, { hitPolicy, columns, outputs, rows }: DraftTable): Section {
  const blanks = (cells: readonly unknown[]): string[] => cells.map(() => "");
  const columnRows = [
    [COLUMN_ROWS.label, ...columns.map(({ label }) => textOf(label)), ...blanks(outputs), ""],
    [COLUMN_ROWS.order, ...blanks(columns), ...outputs.map(({ order }) => textOf(order)), ""],
    [COLUMN_ROWS.fallback, ...blanks(columns), ...outputs.map(({ fallback }) => textOf(fallback)), ""],
  ].filter((row) => row.slice(1).some(Boolean));
  const headers = columns.map(({ expression }) => expression.text);
  const body = [
    ...columnRows,
    ...rows.map(({ id, tests, values, why }) => [
      textOf(id),
      ...tests.map(({ text }) => text || "-"),
      ...values.map(({ text }) => text || "-"),
      textOf(why),
    ]),
  ];
  // Beside an input called `rule` or `why`, ours must be there to be told apart from it.
  const needs = (word: string, at: number): boolean =>
    body.some((row) => row.at(at)) || headers.some((header) => header.toLowerCase() === word);
  const start = needs("rule", 0) ? 0 : 1;
  const end = needs("why", -1) ? undefined : -1;
  const header = ["Rule", ...headers, ...outputs.map((output) => `-> ${output.name.text}`), "Why"];
  return { heading: `${name} (${hitPolicy})`, table: [header, ...body].map((row) => row.slice(start, end)) };
}

/** The page that reads back as this draft. `identity` is what the pack has, whether written or by default. */
export function pageOfDraft(draft: Draft, identity: Readonly<Record<"id" | "version" | "title", string>>): PageText {
  const { settings, inputs, formulas, outcomes = [], tables, conclusion } = draft;
  const finals = conclusion.dialect === "dmn" ? conclusion.finals.map(textOf) : undefined;
  const all: [string, string][] = [
    ["id", identity.id],
    ["version", identity.version],
    ["description", textOf(settings.description)],
    ["handoff", textOf(settings.handoff)],
    ["dialect", finals ? "dmn" : ""],
    ["final", finals ? JSON.stringify(finals) : ""],
  ];
  return {
    settings: all.filter(([, value]) => value !== ""),
    title: identity.title,
    question: textOf(settings.question),
    sections: [
      ...listSection(
        "Inputs",
        inputs.map(({ name, type, note }) => [name, type, note]),
      ),
      ...listSection(
        "Formulas",
        formulas.map(({ name, formula, note }) => [name, formula, note]),
      ),
      ...tables.map((table) => tableSection(table.name.text, table)),
      ...listSection(
        "Outcomes",
        outcomes.map(({ id, label, note }) => [id, label, note]),
      ),
      ...(conclusion.dialect === "jpack" ? [tableSection(DECISION, conclusion.table)] : []),
    ],
  };
}
