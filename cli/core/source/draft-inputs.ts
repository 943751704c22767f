import { Vocabulary } from "../formula/scanner.ts";
import { findInputs } from "./dmn/inputs.ts";
import type { ModelTable } from "./dmn/model.ts";
import type { Draft, DraftTable } from "./draft.ts";
import { isWord } from "./headings.ts";
import { markdownTable } from "./write-markdown.ts";
import { standingFor, type Written } from "./written.ts";

const BARE_WORDS = /^(?!(?:true|false|null)$)\p{L}[\p{L}\p{N}_, -]*$/u;
const BARE_DATE = /(?<!")\b\d{4}-\d\d-\d\d\b/g;
const EVIDENCE = /^evidence:/;

/** The Inputs table that a page's formulas and tables suggest, as Markdown. Undefined if they read no input. */
export function suggestInputs({ start, formulas, tables, conclusion }: Draft): string | undefined {
  const decision = conclusion.dialect === "jpack" ? [conclusion.table] : [];
  const names = [...formulas, ...tables, ...decision.flatMap(({ outputs }) => outputs)].map(({ name }) => name);
  const asFeel = (cell: Written): Written => {
    const isText = BARE_WORDS.test(cell.text) && !names.some(({ text }) => text === cell.text);
    return standingFor(cell, isText ? '""' : cell.text.replace(BARE_DATE, 'date("$&")'));
  };
  const asModel = (table: DraftTable): ModelTable => ({
    ...table,
    columns: table.columns.map((column) => ({ ...column, variable: "" })),
    outputs: table.outputs.map((output) => ({ ...output, typeRef: undefined, allowed: undefined })),
    rows: table.rows.map((row) => ({
      ...row,
      tests: row.tests.map(asFeel),
      values: row.values.filter((_, index) => !isWord(table.outputs[index]?.name.text ?? "", "outcome")),
    })),
  });
  const all = [...tables, ...decision].map(asModel);
  const headers = all.flatMap(({ columns }) => columns.map(({ expression }) => expression.text));
  const vocabulary = new Vocabulary([
    ...names.map(({ text }) => text),
    ...headers.filter((text) => /^[\p{L} ]+$/u.test(text)),
  ]);
  const model = { start, imports: [], types: new Map(), inputs: new Map(), decisions: [], knowledge: new Map() };
  const { inputs } = findInputs(model, {
    formulas,
    tables: all,
    typeRefs: new Map(),
    finals: [],
    clocks: new Map(),
    vocabulary,
    declarations: new Map(),
  });
  const rows = [
    ...inputs
      .filter(({ name }) => !names.some(({ text }) => text === name.text))
      .map(({ name, type }) => [name.text, type.text]),
    ...[...new Set(headers.filter((text) => EVIDENCE.test(text)))].map((text) => [text, "optional"]),
  ];
  return rows.length === 0 ? undefined : `## Inputs\n\n${markdownTable([["Input", "Type"], ...rows])}`;
}
