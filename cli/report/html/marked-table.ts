// The tables of a pack, with what was edited marked in them.
import { count } from "../../core/diagnostic/text.ts";
import { type Pairing, stretchesOf } from "../../core/diff/edit.ts";
import { ANYTHING, diffGrids, type Grid, type GridColumn, gridOf } from "../../core/diff/grid.ts";
import { declaredInputs, type ValidPack, writtenFormulas } from "../../core/diff/pack-edits.ts";
import { pairTables } from "../../core/diff/table-edits.ts";
import { describeCondition, describePath } from "../../core/evaluate/words.ts";
import { stringify } from "../../core/json/stringify.ts";
import type { JsonObject } from "../../core/json/value.ts";
import type { Condition, Exception, Pack, Rule } from "../../core/pack/pack.ts";
import { spelledCondition } from "../review/model.ts";
import { partsOf, subjectOf } from "./conditions.ts";
import { badge, type Content, html, type Markup, prose, table } from "./markup.ts";

/** A table this long is shown whole. Of a longer one, only the edited rows and their neighbours are. */
const MOST_WHOLE = 12;
const MOST_EDITED_ROWS = 300;
const MOST_COLUMNS = 4;
const MOST_NARROW = 7;
const NO_GRID: Grid = { columns: [], rows: [] };

function marked(old: string, next: string): Content {
  return stretchesOf(old, next).map((stretch) =>
    "same" in stretch
      ? prose(stretch.same)
      : [
          stretch.old !== "" && html`<del>${prose(stretch.old)}</del>`,
          stretch.new !== "" && html`<ins>${prose(stretch.new)}</ins>`,
        ],
  );
}

interface Cell {
  readonly column: GridColumn;
  readonly old: string;
  readonly next: string;
}

class MarkedTable {
  private readonly old: Grid;
  private readonly next: Grid;
  private readonly showsNames: boolean;
  private columns: readonly Pairing[];
  private readonly diff: ReturnType<typeof diffGrids>;

  constructor(old: Grid, next: Grid, showsNames: boolean) {
    this.showsNames = showsNames;
    this.old = old;
    this.next = next;
    this.diff = diffGrids(old, next);
    this.columns = this.diff.columns;
  }

  private columnOf({ old = -1, next = -1 }: Pairing): GridColumn {
    return (this.next.columns[next] ?? this.old.columns[old]) as GridColumn;
  }

  /** In a row that was added or removed, both versions of a cell are the one that it has. */
  private cellsOf(row: Pairing): Cell[] {
    const [was, is] = [this.old.rows[row.old ?? -1], this.next.rows[row.next ?? -1]];
    return this.columns.map((pairing) => {
      const column = this.columnOf(pairing);
      const blank = column.role === "test" ? ANYTHING : "";
      const old = was && (was.cells[pairing.old ?? -1] ?? blank);
      const next = is && (is.cells[pairing.next ?? -1] ?? blank);
      return { column, old: old ?? next ?? blank, next: next ?? old ?? blank };
    });
  }

  private stateOf(row: Pairing): "added" | "removed" | "moved" | "changed" | "same" {
    if (row.old === undefined) return "added";
    if (row.next === undefined) return "removed";
    if (this.diff.moved.has(row)) return "moved";
    const isRenamed = this.showsNames && this.old.rows[row.old]?.name !== this.next.rows[row.next]?.name;
    return isRenamed || this.cellsOf(row).some(({ old, next }) => old !== next) ? "changed" : "same";
  }

  private heading(pairing: Pairing): Content {
    const [was, is] = [this.old.columns[pairing.old ?? -1], this.next.columns[pairing.next ?? -1]];
    const header = was?.header === is?.header ? prose(is?.header) : marked(was?.header ?? "", is?.header ?? "");
    return [this.columnOf(pairing).role === "result" && "→ ", header];
  }

  private row(row: Pairing): Markup {
    const state = this.stateOf(row);
    const [was, is] = [this.old.rows[row.old ?? -1], this.next.rows[row.next ?? -1]];
    const number = `Row ${(row.next ?? row.old ?? 0) + 1}`;
    const name =
      was && is && was.name !== is.name
        ? marked(was.name ?? "", is.name ?? number)
        : prose((is ?? was)?.name ?? number);
    const tones = { added: "good", removed: "bad", moved: "warn" } as const;
    const label = state === "moved" ? `moved from ${(row.old ?? 0) + 1}` : state;
    const cells = this.cellsOf(row).map(({ column: { header, role }, old, next }) => {
      const isAnything = (text: string): boolean => role === "test" && text === ANYTHING;
      const [from, to] = [old, next].map((text) => (isAnything(text) ? "any" : text));
      const kind = old !== next ? " cell" : (next === "" || isAnything(next)) && " blank";
      const text = old !== next ? marked(from ?? "", to ?? "") : isAnything(next) ? html`<i>any</i>` : prose(next);
      return html`<td class="${role}${kind}" data-label="${header}"><span>${text}</span></td>`;
    });
    const flag = state !== "same" && state !== "changed" && badge(tones[state], label);
    return html`<tr class="${state}"><th scope="row">${this.showsNames ? name : number}${flag}</th>${cells}</tr>\n`;
  }

  /** Nothing, if no part of it was edited. */
  markup(corner: string): Markup | undefined {
    const { rows, columns } = this.diff;
    const edited = new Set(
      rows.flatMap((row, index) => (this.stateOf(row) === "same" ? [] : index)).slice(0, MOST_EDITED_ROWS),
    );
    const keepsHeaders = columns.every(
      ({ old = -1, next = -1 }) => this.old.columns[old]?.header === this.next.columns[next]?.header,
    );
    if (edited.size === 0 && keepsHeaders) return undefined;
    const isShown = (index: number): boolean =>
      rows.length <= MOST_WHOLE || [-1, 0, 1].some((step) => edited.has(index + step));
    // In a wide table, columns in which no row that is shown says anything would push the edit out of view.
    const shown = rows.filter((_, index) => isShown(index)).map((row) => this.cellsOf(row));
    const saysNothing = (at: number): boolean =>
      shown.every((cells) => [cells[at]?.old, cells[at]?.next].every((text) => text === ANYTHING || text === ""));
    if (keepsHeaders && columns.length > MOST_NARROW) this.columns = columns.filter((_, at) => !saysNothing(at));
    const lines: Markup[] = [];
    let skipped = 0;
    const noteSkipped = (): void => {
      if (skipped > 0)
        lines.push(
          html`<tr class="skipped"><td colspan="${this.columns.length + 1}">${count(skipped, "other row")}</td></tr>`,
        );
      skipped = 0;
    };
    for (const [index, row] of rows.entries()) {
      if (!isShown(index)) {
        skipped++;
        continue;
      }
      noteSkipped();
      lines.push(this.row(row));
    }
    noteSkipped();
    return table([corner, ...this.columns.map((column) => this.heading(column))], lines, "marked");
  }
}

function column(header: string, role: GridColumn["role"]): GridColumn {
  return { header, role, pointer: "" };
}

function definitionGrid(header: string, definitions: JsonObject): Grid {
  const rows = Object.entries(definitions).map(([name, text]) => ({
    name,
    cells: [typeof text === "string" ? text : stringify(text)],
  }));
  return { columns: [column(header, "test")], rows };
}

function effectOf(clause: Rule | Exception): string {
  if ("outcome" in clause) return clause.outcome;
  return clause.effect === "escalate" ? "a person decides" : `set aside ${clause.targetRule}`;
}

function conditionText(parts: readonly Condition[], subject?: string): string {
  const lines = parts.map((part) => {
    const negated =
      part.op === "not" && part.condition.op === "fact" && part.condition.operator === "in"
        ? part.condition
        : undefined;
    const whole = spelledCondition(describeCondition(negated ?? part));
    const leaf = negated ?? part;
    if (leaf.op !== "fact") return parts.length > 1 && leaf.op === "any" ? `(${whole})` : whole;
    const name = describePath(leaf.path);
    const test = whole.slice(name.length + 1).replace(/^is one of/, negated ? "is none of" : "$&");
    return subject === undefined ? `${name} ${test}` : test;
  });
  return lines.join("\nand ") || ANYTHING;
}

/** The clauses of both versions of a JSON pack, with a column for each fact if they read few. */
function clauseGrids(list: "rules" | "exceptions", packs: readonly Pack[]): Grid[] {
  const lists = packs.map((pack): readonly (Rule | Exception)[] => pack[list]);
  const found = [...new Set(lists.flat().flatMap(({ when }) => partsOf(when).map(subjectOf)))];
  const subjects = found.length <= MOST_COLUMNS && !found.includes(undefined) ? found : undefined;
  const tellsUnknown = new Set(lists.flat().map(({ onUnknown }) => onUnknown)).size > 1;
  const columns = [
    ...(subjects ?? ["When"]).map((subject = "") => column(subject, "test")),
    column("Then", "result"),
    ...(tellsUnknown ? [column("If a fact is missing", "remark")] : []),
    column("Why", "remark"),
  ];
  return lists.map((clauses) => ({
    columns,
    rows: clauses.map((clause) => {
      const parts = partsOf(clause.when);
      const tests = subjects?.map((subject) =>
        conditionText(
          parts.filter((part) => subjectOf(part) === subject),
          subject,
        ),
      );
      const unknown = clause.onUnknown === "ignore" ? "skipped" : "undecided";
      return {
        name: clause.id,
        cells: [
          ...(tests ?? [conditionText(parts)]),
          effectOf(clause),
          ...(tellsUnknown ? [unknown] : []),
          clause.description,
        ],
      };
    }),
  }));
}

function titled(
  title: Content,
  corner: string,
  [old = NO_GRID, next = NO_GRID]: readonly (Grid | undefined)[],
  showsNames = true,
): Content {
  const markup = new MarkedTable(old, next, showsNames).markup(corner);
  return markup && html`<h4>${title}</h4>${markup}`;
}

/** Each table that was edited: the inputs, the formulas, the author's own tables, and the clauses of a JSON pack. */
export function markedTables(old: ValidPack, next: ValidPack): Content {
  const both = [old, next];
  const packs = both.map(({ pack }) => pack);
  const isTabular = packs.every(({ tables }) => tables?.decision);
  return [
    titled(
      "Inputs",
      "Input",
      both.map((version) => definitionGrid("Type", declaredInputs(version))),
    ),
    titled(
      "Formulas",
      "Name",
      both.map((version) => definitionGrid("Formula", writtenFormulas(version))),
    ),
    pairTables(old.pack, next.pack).map(({ old: was, next: is, showsNames }) => {
      const title = html`${prose((is ?? was)?.name)} <span class="faint">(${(is ?? was)?.hitPolicy})</span>`;
      return titled(title, "", [was && gridOf(was), is && gridOf(is)], showsNames);
    }),
    !isTabular && titled("Exceptions", "Exception", clauseGrids("exceptions", packs)),
    !isTabular && titled("Rules", "Rule", clauseGrids("rules", packs)),
  ];
}
