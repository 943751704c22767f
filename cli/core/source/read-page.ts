import { didYouMean, nearest } from "../diagnostic/nearest.ts";
import { count, listed, quote } from "../diagnostic/text.ts";
import { HIT_POLICIES, type HitPolicy } from "../formula/table.ts";
import { readJson } from "../json/read.ts";
import { sourceFromText } from "../json/source.ts";
import { isArray } from "../json/value.ts";
import { type Conclusion, type Draft, type DraftRow, type DraftTable, SETTINGS, type SettingName } from "./draft.ts";
import { DECISION, isWord, LISTS, type ListName, likelyHeading, readHeading } from "./headings.ts";
import { ARROW, type Grid, type Page, type Section } from "./page.ts";
import { type SourceFaults, sliceOf, standingFor, type Written } from "./written.ts";

/** In the DMN dialect, a row with one of these in its Rule column describes the columns. */
export const COLUMN_ROWS = { label: "(label)", fallback: "(default)", order: "(order)" } as const;

/** The two columns of each list. The first spelling is ours; the others are accepted. */
export const LIST_COLUMNS = {
  Inputs: [["Input", "Name"], ["Type"]],
  Formulas: [["Name"], ["Formula"]],
  Outcomes: [["Outcome", "Id"], ["Label"]],
} as const satisfies Record<ListName, readonly (readonly string[])[]>;

const NOTE_COLUMNS = ["Why", "Description", "Meaning", "Note", "Notes", "Comment", "Comments"];

/** What people and their editors write for `->`. */
const OTHER_ARROW = /^(?:=+>|--+>|[–—]>|- >|[⇒⟶➔➜➡])/;

type Entry = readonly [key: Written, value: Written, note: Written | undefined];

function findColumn({ header }: Grid, spellings: readonly string[]): number {
  return header.findIndex(({ text }) => spellings.some((spelling) => isWord(text, spelling)));
}

function filled(cell: Written | undefined): Written | undefined {
  return cell?.text ? cell : undefined;
}

function hasOutputs({ header }: Grid): boolean {
  return header.some(({ text }) => ARROW.test(text));
}

function columnNames({ header }: Grid): string {
  return header.map(({ text }) => text.replace(ARROW, "").toLowerCase()).join("|");
}

/** The list whose header this grid has. */
function listShapeOf(grid: Grid): ListName | undefined {
  return LISTS.find((list) => LIST_COLUMNS[list].every(([ours]) => findColumn(grid, [ours]) >= 0));
}

function readSettings({ settings, title, question }: Page, faults: SourceFaults): Draft["settings"] {
  const read: Partial<Record<SettingName, Written>> = {};
  for (const { key, value } of settings) {
    const name = SETTINGS.find((setting) => isWord(key.text, setting));
    // Other keys belong to whatever publishes the page.
    const slip = name === undefined ? didYouMean(key.text, SETTINGS) : undefined;
    if (slip) faults.add("FRONT-MATTER", key, `there is no setting ${quote(key.text)}`, slip);
    if (name === undefined) continue;
    if (read[name]) faults.add("FRONT-MATTER", key, `${quote(name)} is set twice`);
    else if (/^[|>]?[-+]?$/.test(value.text))
      faults.add("FRONT-MATTER", key, `${quote(name)} needs a value on its line`);
    else read[name] = value;
  }
  if (read.dialect && read.dialect.text !== "dmn") {
    faults.add(
      "FRONT-MATTER",
      read.dialect,
      `there is no dialect ${quote(read.dialect.text)}`,
      "write `dmn`, or leave it out",
    );
  }
  return { ...(title?.text && { title }), ...(question && { question }), ...read };
}

class PageReader {
  private readonly page: Page;
  private readonly faults: SourceFaults;
  private readonly settings: Draft["settings"];
  private readonly lists = new Map<ListName, Entry[]>();
  private readonly tables: DraftTable[] = [];

  constructor(page: Page, faults: SourceFaults) {
    this.page = page;
    this.faults = faults;
    this.settings = readSettings(page, faults);
  }

  read(start: Written): Draft | undefined {
    // The lists come first, since an input may be called `rule` or `why`.
    const others = this.page.sections.filter((section) => !this.readList(section));
    for (const section of others) this.readTables(section);
    if (this.faults.isEmpty) this.reportLostArrows(others.flatMap(({ grids }) => grids));
    const conclusion = this.faults.isEmpty ? this.conclude(start) : undefined;
    if (conclusion === undefined) return undefined;
    return {
      start,
      settings: this.settings,
      inputs: (this.lists.get("Inputs") ?? []).map(([name, type, note]) => ({ name, type, note })),
      formulas: (this.lists.get("Formulas") ?? []).map(([name, formula, note]) => ({ name, formula, note })),
      outcomes: this.lists.get("Outcomes")?.map(([id, label, note]) => ({ id, label, note })),
      tables: this.tables.filter((table) => conclusion.dialect === "dmn" || table !== conclusion.table),
      conclusion,
    };
  }

  /** A table with no `->` is prose, unless it has another arrow, or goes on from the table above it. */
  private reportLostArrows(grids: readonly Grid[]): void {
    for (const [index, grid] of grids.entries()) {
      if (hasOutputs(grid)) continue;
      const above = grids[index - 1];
      const arrow = grid.header.find(({ text }) => OTHER_ARROW.test(text));
      if (arrow) this.faults.add("TABLE", arrow, "an output column starts with -> or →, and no other arrow");
      else if (above && hasOutputs(above) && columnNames(above) === columnNames(grid)) {
        const message = "this table has the columns of the one above, but would be skipped as prose";
        const hint = "move its rows into that table; if it is only prose, give a column another header";
        this.faults.add("TABLE", grid.header[0] as Written, message, hint);
      }
    }
  }

  private conclude(start: Written): Conclusion | undefined {
    if (this.settings.dialect) return this.readFinals(this.settings.final ?? this.settings.dialect);
    const [table, second] = this.tables.filter(({ name }) => isWord(name.text, DECISION));
    if (second) return this.faults.add("HEADING", second.name, "a pack has only one Decision table");
    if (table) return { dialect: "jpack", table };
    const slip = this.tables.find(({ name }) => likelyHeading(name.text) === DECISION)?.name;
    const hint = slip ? "did you mean `Decision`?" : "put a table with a column `-> outcome` under `## Decision`";
    return this.faults.add("HEADING", slip ?? start, "the pack has no Decision table", hint);
  }

  private readFinals(setting: Written): Conclusion | undefined {
    const names = readJson(sourceFromText("final", setting.text));
    if (
      names.ok &&
      isArray(names.value) &&
      names.value.length > 0 &&
      names.value.every((name) => typeof name === "string")
    ) {
      return { dialect: "dmn", finals: names.value.map((name) => standingFor(setting, name)) };
    }
    const hint = 'write, for example, final: ["Approval"]';
    return this.faults.add("FRONT-MATTER", setting, "the DMN dialect needs a list of its final decisions", hint);
  }

  private reportNoTable(heading: Written): void {
    if (heading === this.page.title) return;
    const hint = "a table has a header, then a line such as |---|---|, then its rows";
    this.faults.add("HEADING", heading, `there is no table under ${quote(heading.text)}`, hint);
  }

  /** A blank cell means "anything", so a row that is short of cells is never filled up with blanks. */
  private wholeRows({ header, rows }: Grid, table: Written, notes: number): (readonly Written[])[] {
    const needed = notes === header.length - 1 ? notes : header.length;
    const meant = rows.filter((row) => row.some(filled));
    for (const [index, row] of meant.entries()) {
      const extra = row.slice(header.length).find(filled);
      if (row.length >= needed && extra === undefined) continue;
      const cells = count(row.length, "cell");
      const message = `row ${index + 1} of ${quote(table.text)} has ${cells}, but the header has ${header.length}`;
      const hint = extra
        ? "give the column a header; in Markdown, write a | inside a cell as \\|"
        : "write - in a cell that takes anything, and leave a blank line between a table and prose";
      this.faults.add("TABLE", extra ?? (row[0] as Written), message, hint);
    }
    return meant.filter((row) => row.length >= needed);
  }

  private readList({ heading, grids }: Section): boolean {
    const list = LISTS.find((name) => isWord(heading.text, name));
    if (list === undefined) return false;
    if (grids.length === 0) this.reportNoTable(heading);
    const entries = this.lists.get(list) ?? [];
    for (const grid of grids) entries.push(...this.readEntries(list, heading, grid));
    this.lists.set(list, entries);
    return true;
  }

  private readEntries(list: ListName, heading: Written, grid: Grid): Entry[] {
    const [keys, values] = LIST_COLUMNS[list];
    const key = findColumn(grid, keys);
    const value = findColumn(grid, values);
    const note = findColumn(grid, NOTE_COLUMNS);
    const stray = grid.header.find((cell, index) => filled(cell) && ![key, value, note].includes(index));
    if (hasOutputs(grid)) {
      const message = `this table has an output column, but stands under ${quote(heading.text)}`;
      this.faults.add(
        "HEADING",
        grid.header[0] as Written,
        message,
        "give it a heading, such as `## Decision (first)`",
      );
      return [];
    }
    if (key < 0 || value < 0 || stray) {
      const columns = `${quote(keys[0])} and ${quote(values[0])}`;
      const message = `the ${list} table has the columns ${columns}, and may have \`Description\``;
      this.faults.add("TABLE", stray ?? grid.header[0] ?? heading, message);
      return [];
    }
    return this.wholeRows(grid, heading, note).map((row, index) => {
      for (const column of [key, value].filter((column) => !filled(row[column]))) {
        const header = quote(grid.header[column]?.text ?? "");
        const message = `row ${index + 1} of ${quote(list)} has nothing in the column ${header}`;
        this.faults.add("CELL", row[column] as Written, message);
      }
      return [row[key] as Written, row[value] as Written, filled(row[note])];
    });
  }

  private readTables({ heading, grids }: Section): void {
    const { name, remark, hitPolicy } = readHeading(heading);
    const isPlainDecision = remark === undefined && isWord(name.text, DECISION);
    if (hitPolicy === undefined && !isPlainDecision) {
      for (const grid of grids) this.reportIfOurs(heading, grid);
      return;
    }
    const [grid = grids[0], second] = grids.filter(hasOutputs);
    if (grid === undefined) this.reportNoTable(heading);
    else if (second) {
      const message = `${quote(heading.text)} has a second table`;
      this.faults.add("TABLE", second.header[0] ?? heading, message, "join them, or give each its own heading");
    } else this.readTable(name, hitPolicy ?? "unique", grid);
  }

  private reportIfOurs(heading: Written, grid: Grid): void {
    const { name, remark } = readHeading(heading);
    const at = filled(heading) ?? grid.header[0] ?? heading;
    const meant = listShapeOf(grid) ?? likelyHeading(name.text);
    const slip = remark === undefined ? undefined : nearest(remark, HIT_POLICIES);
    if (remark !== undefined && (hasOutputs(grid) || slip || meant === DECISION)) {
      const ours = HIT_POLICIES.filter((policy) => policy !== "priority" && policy !== "output order");
      const hint = slip ? `did you mean ${quote(slip)}?` : `they are ${listed(ours.map(quote))}`;
      this.faults.add("HEADING", at, `${quote(remark)} is not a hit policy`, hint);
    } else if (meant !== undefined) {
      const message = `this table looks like the pack's ${meant}, but is not under that heading`;
      this.faults.add("HEADING", at, message, `head it ${quote(meant)}; if it is only prose, word it another way`);
    } else if (hasOutputs(grid)) {
      const example = quote(`${name.text || "name"} (unique)`);
      const hint = `head it \`Decision\`, or as a formula with a hit policy: ${example}`;
      this.faults.add("HEADING", at, "this table has an output column, but its heading has no hit policy", hint);
    }
  }

  private findOwnColumn(grid: Grid, word: string): number {
    const names = [...(this.lists.get("Inputs") ?? []), ...(this.lists.get("Formulas") ?? [])].map(([key]) => key.text);
    const places = grid.header.flatMap(({ text }, index) => (isWord(text, word) ? [index] : []));
    if (places.length > 1) return (word === "Rule" ? places[0] : places.at(-1)) ?? -1;
    return places.find((index) => !names.includes(grid.header[index]?.text ?? "")) ?? -1;
  }

  private readTable(name: Written, hitPolicy: HitPolicy, grid: Grid): void {
    const { header } = grid;
    if (name.text === "") this.faults.add("HEADING", name, "a table needs a name before its hit policy");
    if (!hasOutputs(grid)) {
      const hint = "start the header of each output column with ->, as in `-> outcome`";
      this.faults.add("TABLE", header[0] ?? name, `${quote(name.text)} has no output column`, hint);
    }
    const ids = this.findOwnColumn(grid, "Rule");
    const whys = this.findOwnColumn(grid, "Why");
    const all = this.wholeRows(grid, name, whys);
    const tests: number[] = [];
    const values: number[] = [];
    for (const [index, cell] of header.entries()) {
      if (index === ids || index === whys) continue;
      if (cell.text.replace(ARROW, "") !== "") (ARROW.test(cell.text) ? values : tests).push(index);
      else if (filled(cell) || all.some((row) => filled(row[index]))) {
        this.faults.add("TABLE", cell, `column ${index + 1} of ${quote(name.text)} has no name`);
      }
    }
    for (const [index, row] of all.entries()) {
      if ([...tests, ...values].some((column) => filled(row[column])) || values.length === 0) continue;
      const message = `row ${index + 1} of ${quote(name.text)} has no test and no value, so it would hold for every case`;
      const hint = "if it is a note, move it out of the table; if it is a row, write - in its cells";
      this.faults.add("TABLE", row.find(filled) ?? name, message, hint);
    }
    const described = (marker: string) =>
      this.settings.dialect ? all.find((row) => row[ids]?.text === marker) : undefined;
    const labels = described(COLUMN_ROWS.label);
    const fallbacks = described(COLUMN_ROWS.fallback);
    const orders = described(COLUMN_ROWS.order);
    const readRow = (row: readonly Written[]): DraftRow => ({
      start: row[0] as Written,
      id: filled(row[ids]),
      why: filled(row[whys]),
      tests: tests.map((index) => row[index] as Written),
      values: values.map((index) => row[index] as Written),
    });
    this.tables.push({
      name,
      hitPolicy,
      columns: tests.map((index) => ({ expression: header[index] as Written, label: filled(labels?.[index]) })),
      outputs: values.map((index) => {
        const cell = header[index] as Written;
        const output = sliceOf(cell, ARROW.exec(cell.text)?.[0].length ?? 0);
        return { name: output, fallback: filled(fallbacks?.[index]), order: filled(orders?.[index]) };
      }),
      rows: all.filter((row) => row !== labels && row !== fallbacks && row !== orders).map(readRow),
    });
  }
}

/** Gives a page's headings and tables their meaning. What looks meant for us but is not understood is a fault. */
export function draftOfPage(page: Page, start: Written, faults: SourceFaults): Draft | undefined {
  return new PageReader(page, faults).read(start);
}
