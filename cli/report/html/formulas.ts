// What a pack with `jpack.facts` says beside its rules: its inputs, its formulas and its author's own tables.
import { ANYTHING, gridOf } from "../../core/diff/grid.ts";
import type { FactsExtension } from "../../core/formula/extension.ts";
import type { HitPolicy, Table } from "../../core/formula/table.ts";
import { flags, outcomeName, type PackOnPage } from "./decision-table.ts";
import { type Content, code, html, joined, type Markup, part, prose, row, table } from "./markup.ts";

const MOST_ROWS = 500;

const HIT_POLICY_WORDS: Readonly<Record<HitPolicy, string>> = {
  unique: "At most one row should fit a case.",
  any: "Several rows may fit a case, and must then agree.",
  first: "The first row that fits decides.",
  priority: "Of the rows that fit, the one with the most important result decides.",
  collect: "The result lists what each fitting row gives.",
  "rule order": "The result lists what each fitting row gives, from the top.",
  "output order": "The result lists what each fitting row gives, the most important first.",
  "collect sum": "The result is the sum of what the fitting rows give.",
  "collect min": "The result is the least that a fitting row gives.",
  "collect max": "The result is the most that a fitting row gives.",
  "collect count": "The result is how many rows fit.",
};

export function inputs({ inputs: declared }: FactsExtension): Content {
  const rows = declared.map(({ name, declaration }) =>
    row(code(name), html`<span class="formula">${prose(declaration)}</span>`),
  );
  return (
    rows.length > 0 &&
    part("Inputs", "A value of another kind is refused.", table(["Input", "What it may be"], rows, "terms"))
  );
}

export function formulas({ formulas: all, names, outputs }: FactsExtension): Content {
  const definitions = new Map(all.map(({ name, definition }) => [name, definition]));
  const rows = names.flatMap((name) => {
    const text = definitions.get(name);
    return typeof text === "string" ? row(code(name), html`<span class="formula">${prose(text)}</span>`) : [];
  });
  const given =
    outputs.length > 0 &&
    html`<p>An outcome comes with ${joined(
      outputs.map(({ name }) => code(name)),
      ", ",
    )}.</p>`;
  return [
    rows.length > 0 &&
      part(
        "Formulas",
        "What is worked out from a missing input is unknown.",
        table(["Name", "Formula"], rows, "terms"),
      ),
    given,
  ];
}

/** A table as its author wrote it, and not the rules that were made from it. */
export function authoredTable(written: Table, onPage: PackOnPage): Content {
  const { pack } = onPage;
  const { columns, rows } = gridOf(written);
  const decision = written === pack.tables?.decision ? pack.tables.decision : undefined;
  const outcomeAt = decision && written.columns.length + decision.outcomeColumn;
  const showsNames = pack.facts?.dialect !== "dmn";
  const places = [written.pointer, ...(decision ? ["/rules", "/exceptions"] : [])];
  const lines = rows.slice(0, MOST_ROWS).map(({ name, cells }, index): Markup => {
    const { id = "", values = [] } = written.rows[index] ?? {};
    const clause = decision?.clauses[index];
    const outcome = decision && values[decision.outcomeColumn]?.constant;
    const shown = cells.map((text, at) => {
      const role = columns[at]?.role;
      if (role === "remark") return html`<td>${prose(text)}</td>`;
      if (at === outcomeAt && clause?.stage === "rule" && typeof outcome === "string")
        return html`<td class="then">${outcomeName(pack, outcome)}</td>`;
      if (role === "test" && text === ANYTHING) return html`<td><span class="faint">any</span></td>`;
      return html`<td class="formula${role === "result" && " then"}">${prose(text)}</td>`;
    });
    const ids = [id, ...(clause && "id" in clause ? [clause.id] : [])];
    return html`<tr><th scope="row">${prose((showsNames && name) || `Row ${index + 1}`)}${flags(places, ids, onPage)}</th>${shown}</tr>\n`;
  });
  const heads = columns.map(({ header, role }) => [role === "result" && "→ ", prose(header)]);
  const fallback =
    written.fallback &&
    html`<p>If no row fits: ${joined(
      written.fallback.map(({ text }) => code(text)),
      ", ",
    )}</p>`;
  const rest =
    rows.length > MOST_ROWS &&
    html`<p class="faint">The other ${rows.length - MOST_ROWS} rows are in the pack's file.</p>`;
  return part(prose(written.name), HIT_POLICY_WORDS[written.hitPolicy], [
    table(["Row", ...heads], lines, "decisions authored"),
    rest,
    fallback,
  ]);
}
