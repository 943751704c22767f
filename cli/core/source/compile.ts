import { type Diagnostic, diagnostic } from "../diagnostic/diagnostic.ts";
import { quote } from "../diagnostic/text.ts";
import type { ExtensionFault, FactsExtension } from "../formula/extension.ts";
import { FORMULA_LANGUAGE } from "../formula/language.ts";
import { type DecisionTable, isSingleHit, type OutputCell, type Row, type Table } from "../formula/table.ts";
import { spellName } from "../formula/table-words.ts";
import type { Locator } from "../json/locate.ts";
import type { Json, JsonObject } from "../json/value.ts";
import { DIAGNOSTIC_LIMIT } from "../pack/layer-faults.ts";
import type { Pack } from "../pack/pack.ts";
import {
  type Clauses,
  checkEvidence,
  type Entry,
  EXTENSION,
  evidenceIdOf,
  extensionJson,
  isEvidence,
  packJson,
  tableJson,
} from "./document.ts";
import type { Draft, DraftOutcome, DraftOutput, DraftTable } from "./draft.ts";
import { isWord } from "./headings.ts";
import { UniqueNames } from "./ids.ts";
import { type Outcomes, slugOutcomes, writtenOutcomes } from "./outcomes.ts";
import { locateIn, Places } from "./places.ts";
import { compileRows } from "./rules.ts";
import { type SourceFaults, standingFor, type Written } from "./written.ts";

// A draft becomes a pack in two steps. Its inputs, formulas and tables are checked as a `jpack.facts` extension, with
// the Decision table among them. Then the checked rows become Core's clauses, and that table is left out again.

/** What the checker refuses, at what the author wrote. */
export interface Refused {
  readonly written: Written;
  readonly fault: ExtensionFault;
}

export interface Compiled {
  readonly document: JsonObject;
  readonly locate: Locator;
  readonly finish: (pack: Pack) => Pack;
  readonly checked: FactsExtension;
}

/** The Decision table is in no document, so `locate` has a place of its own for it. */
const DECISION_POINTER = "/table";
/** No author can write this name, since cells are trimmed. */
const DECISION_FORMULA = " decision";
const COMPUTED = "computed";

function tableNamed({ formulas }: FactsExtension, name: string): Table | undefined {
  const body = formulas.find((formula) => formula.name === name)?.body;
  return body?.kind === "table" ? body.table : undefined;
}

function withOneOutput(table: DraftTable, output: number, cells?: readonly Written[]): DraftTable {
  const rows = table.rows.map((row, index) => ({
    ...row,
    values: [(cells?.[index] ?? row.values[output]) as Written],
  }));
  return { ...table, outputs: [table.outputs[output] as DraftOutput], rows };
}

function outcomeCell(cell: OutputCell, written: Written | undefined, id: Written | undefined): OutputCell {
  return { ...cell, text: written?.text ?? "", constant: id?.text ?? null };
}

class PackBuilder {
  private readonly draft: Draft;
  private readonly faults: SourceFaults;
  private readonly places = new Places();
  private readonly inputs: Entry[];
  private readonly formulas: Entry[];
  private readonly conditions: Entry[] = [];
  private readonly outputs: Written[] = [];

  constructor(draft: Draft, faults: SourceFaults) {
    this.draft = draft;
    this.faults = faults;
    this.inputs = draft.inputs.filter((input) => !isEvidence(input)).map(({ name, type }) => [name, type.text, type]);
    this.formulas = [
      ...draft.formulas.map(({ name, formula }): Entry => [name, formula.text, formula]),
      ...draft.tables.map((table): Entry => [table.name, tableJson(table, this.places), table.name]),
    ];
    for (const input of draft.inputs.filter(isEvidence)) checkEvidence(input, faults);
  }

  build(): Compiled | Refused[] {
    const { conclusion } = this.draft;
    return conclusion.dialect === "dmn" ? this.fromFinals(conclusion.finals) : this.fromDecision(conclusion.table);
  }

  private extension(formulas: readonly Entry[]): JsonObject {
    const { inputs, conditions, outputs } = this;
    return extensionJson(
      { dialect: this.draft.conclusion.dialect, inputs, formulas, conditions, outputs },
      this.places,
    );
  }

  /** An object holds a name once, so the checker could not see these. */
  private reportRepeats(): void {
    for (const names of [this.draft.inputs.map(({ name }) => name), this.formulas.map(([name]) => name)]) {
      const seen = new Set<string>();
      for (const name of names) {
        if (seen.has(name.text)) {
          const hint = "each input, formula, table and output of the Decision needs a name of its own";
          this.faults.add("TABLE", name, `the name ${quote(name.text)} is used twice`, hint);
        }
        seen.add(name.text);
      }
    }
  }

  private check(extra: readonly Entry[]): FactsExtension | Refused[] {
    this.reportRepeats();
    const extension = this.extension([...this.formulas, ...extra]);
    const evidence = this.draft.inputs.filter(isEvidence).map((input) => evidenceIdOf(input).text);
    const read = FORMULA_LANGUAGE.read(extension, [], evidence);
    if ("formulas" in read) return read;
    const root = { extensions: { [EXTENSION]: extension } };
    return read.map((fault) => ({
      written: this.places.find(root, fault.pointer, fault.part === "name") ?? this.draft.start,
      fault,
    }));
  }

  private fromDecision(written: DraftTable): Compiled | Refused[] {
    const { name, hitPolicy } = written;
    const column = written.outputs.findIndex((output) => isWord(output.name.text, "outcome"));
    if (!isSingleHit(hitPolicy) || hitPolicy === "priority") {
      const message = `the Decision table cannot have the hit policy ${quote(hitPolicy)}`;
      this.faults.add("HEADING", name, message, "it gives one outcome: use `first`, `unique` or `any`");
      return [];
    }
    if (column < 0) {
      this.faults.add("TABLE", written.outputs[0]?.name ?? name, "the Decision table needs a column `-> outcome`");
      return [];
    }
    const second = written.outputs.slice(column + 1).find((output) => isWord(output.name.text, "outcome"));
    if (second) this.faults.add("TABLE", second.name, "the Decision table has two columns `-> outcome`");
    const outcomes = writtenOutcomes(written, column, this.draft.outcomes, this.faults);
    for (const [index, output] of written.outputs.entries()) {
      if (index === column) continue;
      this.formulas.push([output.name, tableJson(withOneOutput(written, index), this.places, name.text), output.name]);
      this.outputs.push(output.name);
    }
    const quoted = outcomes.byRow.map((id) => standingFor(id, JSON.stringify(id.text)));
    const ofOutcomes = tableJson(withOneOutput(written, column, quoted), this.places, name.text);
    const checked = this.check([[standingFor(name, DECISION_FORMULA), ofOutcomes, name]]);
    if (Array.isArray(checked)) return checked;
    if (!this.faults.isEmpty) return [];

    const columns = written.outputs.map(
      (output, index) => tableNamed(checked, index === column ? DECISION_FORMULA : output.name.text) as Table,
    );
    const table = columns[column] as Table;
    const rows = table.rows.map((row, index): Row => {
      const values = columns.map((each) => each.rows[index]?.values[0] as OutputCell);
      const outcome = outcomeCell(
        values[column] as OutputCell,
        written.rows[index]?.values[column],
        outcomes.byRow[index],
      );
      return { ...row, values: values.with(column, outcome) };
    });
    const outputs = written.outputs.map((output) => output.name.text);
    const whole = { ...table, pointer: DECISION_POINTER, isOutputOfDecision: false, outputs, rows };
    return this.fromRows(checked, written, whole, outcomes, column);
  }

  private fromFinals(finals: readonly Written[]): Compiled | Refused[] {
    this.outputs.push(...finals);
    const checked = this.check([]);
    if (Array.isArray(checked)) return checked;
    if (!this.faults.isEmpty) return [];
    const written =
      finals.length === 1 ? this.draft.tables.find(({ name }) => name.text === finals[0]?.text) : undefined;
    const table = written && isSingleHit(written.hitPolicy) ? tableNamed(checked, written.name.text) : undefined;
    const outcomes = written && table && slugOutcomes(written, table);
    if (!written || !table || !outcomes) return { ...this.computing(finals[0] ?? this.draft.start), checked };

    // The first column is an output too. Its id loses case and signs, so an edit to those would go unnoticed.
    const columns = written.outputs.length > 1 ? written.outputs : [];
    if (columns.length > 0) this.outputs.length = 0;
    const names = new UniqueNames(" ", this.takenNames(checked));
    for (const { name } of columns) {
      const output = standingFor(name, names.take(name.text));
      this.formulas.push([output, `${spellName(table.name)}.${spellName(name.text)}`, standingFor(name, "")]);
      this.outputs.push(output);
    }
    const rows = table.rows.map((row, index): Row => {
      const outcome = outcomeCell(row.values[0] as OutputCell, written.rows[index]?.values[0], outcomes.byRow[index]);
      return { ...row, values: row.values.with(0, outcome) };
    });
    const [first, ...others] = table.fallback ?? [];
    const fallback = first && [outcomeCell(first, written.outputs[0]?.fallback, outcomes.fallback), ...others];
    return this.fromRows(checked, written, { ...table, rows, ...(fallback && { fallback }) }, outcomes, 0);
  }

  private takenNames({ tree }: FactsExtension): string[] {
    return [...tree.members.keys(), ...this.formulas.map(([name]) => name.text)];
  }

  private fromRows(
    checked: FactsExtension,
    written: DraftTable,
    table: Table,
    outcomes: Outcomes,
    outcomeColumn: number,
  ): Compiled {
    const writtenAt = (row: number | undefined, column: number | undefined): Written => {
      const inRow = row === undefined ? undefined : written.rows[row];
      if (column === undefined) return inRow?.start ?? written.name;
      return inRow?.tests[column] ?? written.columns[column]?.expression ?? written.name;
    };
    const compiled = compileRows(table, {
      outcomes: outcomes.byRow.map(({ text }) => text),
      taken: this.takenNames(checked),
      mark: (part, row, column) =>
        this.places.of(part, writtenAt(row, column), "outcome" in part ? { outcome: outcomes.byRow[row] } : undefined),
    });
    for (const { name, definition, row, column } of compiled.conditions) {
      const at = writtenAt(row, column);
      this.conditions.push([standingFor(at, name), definition, standingFor(at, "")]);
    }
    const decision: DecisionTable = { ...table, outcomeColumn, clauses: compiled.clauses };
    const clauses = { ...compiled, fallback: outcomes.fallback, at: written.name };
    return { ...this.assemble(clauses, outcomes.declared, decision, tableJson(written, this.places)), checked };
  }

  /** A model whose result is not one of a few values has one outcome, which says only that there is a result. */
  private computing(at: Written): Omit<Compiled, "checked"> {
    const when = { op: "literal", value: true } as const;
    const description = "The final decisions are computed";
    const rules = [{ id: COMPUTED, description, when, outcome: COMPUTED, onUnknown: "escalate" } as const];
    const outcome = { id: standingFor(at, COMPUTED), label: standingFor(at, "Computed") };
    return this.assemble({ rules, exceptions: [], applicability: undefined, at }, [outcome], undefined, null);
  }

  private assemble(
    clauses: Omit<Clauses, "outcomes">,
    declared: readonly DraftOutcome[],
    decision: DecisionTable | undefined,
    table: Json,
  ): Omit<Compiled, "checked"> {
    const { places, draft } = this;
    const outcomes: JsonObject[] = declared.map(({ id, label, note }) =>
      places.of({ id: id.text, label: label.text, ...(note && { description: note.text }) }, id),
    );
    const paddedOutcome = declared.length === 1 ? `not-${declared[0]?.id.text}` : undefined;
    if (paddedOutcome) outcomes.push({ id: paddedOutcome, label: "Never given: Core needs two outcomes" });
    const document = packJson(draft, { ...clauses, outcomes }, this.extension(this.formulas), places);
    const withTable = { table };
    return {
      document,
      locate(pointer, part) {
        const root = pointer.startsWith(DECISION_POINTER) ? withTable : document;
        return locateIn(places.find(root, pointer, part === "name") ?? draft.start, part);
      },
      finish: (pack) => ({
        ...pack,
        tables: {
          formulas: (pack.tables?.formulas ?? []).filter(
            (each) => !each.isOutputOfDecision && each.pointer !== decision?.pointer,
          ),
          unread: [],
          ...(decision ? { decision } : { onlyComputes: true }),
          ...(paddedOutcome && { paddedOutcome }),
        },
      }),
    };
  }
}

/** Faults of the draft's own go to `faults`, and what the checker refuses is returned. */
export function compileDraft(draft: Draft, faults: SourceFaults): Compiled | Refused[] {
  return new PackBuilder(draft, faults).build();
}

/** Each output of the Decision is checked with all of its tests, so a bad cell may have been refused several times. */
export function diagnosticsOf(refused: readonly Refused[]): Diagnostic[] {
  const distinct = new Map<string, Diagnostic>();
  for (const { written, fault } of refused) {
    if (distinct.size === DIAGNOSTIC_LIMIT) break;
    const location = locateIn(written, fault.part);
    const advice = { hint: fault.hint, location };
    const key = `${location.line}:${location.column} ${fault.message}`;
    distinct.set(key, diagnostic("semantic", `SEMANTIC-FACTS-${fault.code}`, "", fault.message, advice));
  }
  return [...distinct.values()];
}
