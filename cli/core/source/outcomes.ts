import { choiceHint } from "../diagnostic/nearest.ts";
import { quote } from "../diagnostic/text.ts";
import { isFirstHit, type Table } from "../formula/table.ts";
import { sorted } from "../json/order.ts";
import { ID } from "../json/shape.ts";
import type { DraftOutcome, DraftTable } from "./draft.ts";
import { fingerprint, slug, UniqueNames } from "./ids.ts";
import { HANDOFF, NOT_APPLICABLE } from "./rules.ts";
import { type SourceFaults, standingFor, type Written } from "./written.ts";

export interface Outcomes {
  readonly declared: readonly DraftOutcome[];
  /** Each row's outcome, or `handoff` or `not-applicable`. */
  readonly byRow: readonly Written[];
  readonly fallback?: Written | undefined;
}

/** Taken for an outcome, one of these would answer where its author wanted no answer. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^hand?-?of+$/, HANDOFF],
  [/^no[tn]-?ap+l+ica?ble$/, NOT_APPLICABLE],
];

function isOutcome({ text }: Written): boolean {
  return text !== HANDOFF && text !== NOT_APPLICABLE;
}

function unquoted(cell: Written): Written {
  return standingFor(cell, cell.text.replace(/^"(.*)"$/, "$1"));
}

function faultOf(
  { text }: Written,
  table: DraftTable,
  declared: readonly string[] | undefined,
): [string, string] | undefined {
  if (text === "" || text === "-") return ["the row has no outcome", `write an id, or ${quote(HANDOFF)}`];
  if (!ID.test(text)) {
    return [
      `${quote(text)} is not an id`,
      `ids are lower-case words joined by hyphens: write ${slug(text, "outcome")}`,
    ];
  }
  if (text === HANDOFF || text === NOT_APPLICABLE) {
    const hint = "it comes before other outcomes, so the rows need an order: head the table `Decision (first)`";
    return isFirstHit(table.hitPolicy) ? undefined : [`${quote(text)} needs the hit policy \`first\``, hint];
  }
  const meant = declared === undefined ? SLIPS.find(([pattern]) => pattern.test(text))?.[1] : undefined;
  if (meant) {
    const hint = `write ${meant}; if it is an outcome of its own, list it in an Outcomes table`;
    return [`${quote(text)} could be an outcome, or a slip for ${quote(meant)}`, hint];
  }
  if (declared === undefined || declared.includes(text)) return undefined;
  return [`${quote(text)} is not in the Outcomes table`, choiceHint(text, [...declared, HANDOFF, NOT_APPLICABLE])];
}

/** The ids in the outcome column of a Decision table. */
export function writtenOutcomes(
  table: DraftTable,
  column: number,
  listed: readonly DraftOutcome[] | undefined,
  faults: SourceFaults,
): Outcomes {
  const byRow = table.rows.map(({ values }) => unquoted(values[column] as Written));
  const given = listed?.map((outcome) => ({ ...outcome, id: unquoted(outcome.id) }));
  const ids = given?.map(({ id }) => id.text);
  const header = quote(table.outputs[column]?.name.text ?? "");
  for (const [index, cell] of byRow.entries()) {
    const [message, hint] = faultOf(cell, table, ids) ?? [];
    const place = `row ${index + 1} of ${quote(table.name.text)}, column ${header}`;
    if (message) faults.add("CELL", cell, `${place}: ${message}`, hint);
  }
  if (!byRow.some(isOutcome))
    faults.add("TABLE", table.name, `${quote(table.name.text)} has no row that gives an outcome`);
  const firstUses = new Map<string, DraftOutcome>();
  for (const id of byRow.filter(isOutcome)) if (!firstUses.has(id.text)) firstUses.set(id.text, { id, label: id });
  return { declared: given?.filter(({ id }) => isOutcome(id)) ?? [...firstUses.values()], byRow };
}

/** Grades such as `A+` and `A-` must not differ only by a number, and a text in another script has no slug. */
function idFor(text: string): string {
  const signed = text.replace(/^-(?=\d)|(?<=[A-Z])-$/, " minus ").replaceAll("+", " plus ");
  const id = slug(signed, "value");
  return id === "value" && /[^\0-~]/.test(text) ? `value-${fingerprint(text)}` : id;
}

/** The values of a DMN table's first output, as ids. Undefined unless every one is a literal. */
export function slugOutcomes(written: DraftTable, { rows, fallback }: Table): Outcomes | undefined {
  const cells = rows.map(({ values }, row) => ({ constant: values[0]?.constant, at: written.rows[row]?.values[0] }));
  if (fallback) cells.push({ constant: fallback[0]?.constant, at: written.outputs[0]?.fallback });
  if (rows.length === 0 || cells.some(({ constant }) => constant === undefined || constant === null)) return undefined;
  const values = cells.map(({ constant, at = written.name }) => standingFor(at, String(constant)));
  // Values that share a slug are numbered in the order of their texts, so that moving a row renames none.
  const taken = new UniqueNames("-");
  const ids = new Map(sorted(new Set(values.map(({ text }) => text))).map((text) => [text, taken.take(idFor(text))]));
  const declared = new Map<string, DraftOutcome>();
  const byCell = values.map((value) => {
    const id = standingFor(value, ids.get(value.text) as string);
    if (!declared.has(id.text)) declared.set(id.text, { id, label: standingFor(value, value.text.trim() || '""') });
    return id;
  });
  return { declared: [...declared.values()], byRow: byCell.slice(0, rows.length), fallback: byCell[rows.length] };
}
