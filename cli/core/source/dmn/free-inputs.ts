import { type Diagnostic, diagnostic } from "../../diagnostic/diagnostic.ts";
import { abbreviate, quote } from "../../diagnostic/text.ts";
import { Vocabulary } from "../../formula/scanner.ts";
import type { Unread } from "../../formula/table.ts";
import { spellName } from "../../formula/table-words.ts";
import { pointerTo } from "../../json/pointer.ts";
import { type Compiled, compileDraft, type Refused } from "../compile.ts";
import { EXTENSION } from "../document.ts";
import type { Draft, DraftColumn, DraftInput, DraftTable } from "../draft.ts";
import { fingerprint, UniqueNames } from "../ids.ts";
import { locateIn } from "../places.ts";
import { type SourceFaults, standingFor, type Written } from "../written.ts";
import { type Breach, findBreaches } from "./breaches.ts";
import { builtInType, inputName, typeOfCells } from "./inputs.ts";
import type { Feel, Model } from "./model.ts";
import type { ModelDraft } from "./read.ts";

// What we cannot read in a model is replaced by an input that may have any value. Whatever analysis then proves absent
// is absent from the real model too. Such a pack is never evaluated.

export interface CompiledModel extends Compiled {
  readonly lacks: readonly Diagnostic[];
}

/** Each round frees what the checker refused, which may uncover more in what depends on it. */
const MOST_ROUNDS = 50;
const LONGEST_NAME = 60;
const FREED = "`jpack analyze` and `jpack compare` still work, and take it as a free input";

/** An edit to the expression renames its input, so no comparison of two models can overlook it. */
function nameFor(source: string): string {
  const text = source.replace(/\s+/g, " ");
  const shown = abbreviate(text.replaceAll("`", "'"), LONGEST_NAME);
  return shown === text ? `<${text}>` : `<${shown} ${fingerprint(text)}>`;
}

function inputPointer({ text }: Written): string {
  return pointerTo(["extensions", EXTENSION, "inputs", text]);
}

class Freeing {
  readonly unread: Unread[] = [];
  readonly lacks: Diagnostic[] = [];
  private readonly types: Model["types"];
  private readonly names = new UniqueNames(" ");
  private readonly inputs = new Map<string, DraftInput & { readonly plainName: string }>();
  private refused: ReadonlyMap<Written, Refused> = new Map();

  constructor(types: Model["types"]) {
    this.types = types;
  }

  /** The draft with what the checker refused, and what is known to be beyond us, replaced. */
  free(draft: Draft, refused: readonly Refused[], lacks: ReadonlyMap<Written, string>): Draft {
    this.refused = new Map(refused.map((each) => [each.written, each]));
    const known = new Set(this.inputs.values());
    const isUnread = (feel: Feel, place: string): boolean => this.note(feel, place, feel.lack ?? lacks.get(feel));
    const declared = draft.inputs.map((input) => {
      const { name, type } = input;
      if (!this.note(type, `the allowed values of ${quote(name.text)}`, undefined)) return input;
      this.unread.push({ pointer: inputPointer(name), message: this.lacks.at(-1)?.message ?? "" });
      return { ...input, type: standingFor(type, type.text.split(" ")[0] ?? "text") };
    });
    const formulas = draft.formulas.map((entry) =>
      isUnread(entry.formula, quote(entry.name.text)) ? { ...entry, formula: this.standIn(entry.formula) } : entry,
    );
    const tables = draft.tables.map((table) => this.freeTable(table, isUnread));
    const added = [...this.inputs.values()].filter((input) => !known.has(input));
    return { ...draft, inputs: [...declared, ...added], formulas, tables };
  }

  /** What is imported has no definition here, so it is already taken for an input. */
  noteImports(imports: readonly Written[]): void {
    for (const name of imports) {
      this.note(name, quote(name.text), "importing another model is not supported");
      this.unread.push({ pointer: "", message: this.lacks.at(-1)?.message ?? "" });
    }
  }

  noteBreaches(breaches: readonly Breach[]): void {
    for (const { at, place, cause, formula } of breaches) {
      this.note(at, place, cause, "`jpack analyze` and `jpack compare` still work, and take the value as it is");
      const pointer = pointerTo(["extensions", EXTENSION, "formulas", formula]);
      this.unread.push({ pointer, message: this.lacks.at(-1)?.message ?? "", mayBreakDeclaration: true });
    }
  }

  private note(written: Written, place: string, lack: string | undefined, advice = FREED): boolean {
    const fault = this.refused.get(written)?.fault;
    const cause = lack ?? fault?.message;
    if (cause === undefined) return false;
    const message = /^(?:row \d+ of|the header) /.test(cause) ? cause : `${place}: ${cause}`;
    const location = locateIn(written, fault?.part);
    const hint = fault?.hint ?? advice;
    this.lacks.push(diagnostic("capability", "CAPABILITY-DMN", "", message, { hint, location }));
    return true;
  }

  private standIn(feel: Feel, fallbackType = "text", source: string = feel.text): Written {
    const type = builtInType(feel.typeRef, this.types) ?? fallbackType;
    const key = `${type} ${source}`;
    const plainName = this.inputs.get(key)?.plainName ?? this.names.take(nameFor(source));
    const name = standingFor(feel, inputName([plainName]));
    if (!this.inputs.has(key)) {
      this.inputs.set(key, { name, type: standingFor(feel, type), plainName });
      this.unread.push({ pointer: inputPointer(name), message: this.lacks.at(-1)?.message ?? "", input: plainName });
    }
    return standingFor(feel, spellName(plainName));
  }

  private freeTable(table: DraftTable, isUnread: (feel: Feel, place: string) => boolean): DraftTable {
    const name = quote(table.name.text);
    const headerOf = ({ label, expression }: DraftColumn): Written => label ?? expression;
    const columns = table.columns.map((column, index) => {
      if (!isUnread(column.expression, `the header ${quote(headerOf(column).text)} of ${name}`)) return column;
      const type = typeOfCells(
        table.rows.map(({ tests }) => tests[index] as Written),
        new Vocabulary(),
      );
      return { expression: this.standIn(column.expression, type), label: headerOf(column) };
    });
    const freeValue = (cell: Feel, place: string, output: number): Written => {
      if (!isUnread(cell, `${place}, column ${quote(table.outputs[output]?.name.text ?? "")}`)) return cell;
      return this.standIn(
        cell,
        typeOfCells(
          table.rows.map(({ values }) => values[output] as Written),
          new Vocabulary(),
        ),
      );
    };
    // A cell that we cannot read moves to a column of its own, which says whether it holds.
    const extra = new Map<string, { readonly column: DraftColumn; readonly rows: Map<number, Written> }>();
    const rows = table.rows.map((row, index) => {
      const place = `row ${index + 1} of ${name}`;
      const tests = row.tests.map((cell, at) => {
        const column = table.columns[at] as DraftColumn;
        if (!isUnread(cell, `${place}, column ${quote(headerOf(column).text)}`)) return cell;
        const expression = this.standIn(
          standingFor(cell, cell.text),
          "boolean",
          `${column.expression.text}: ${cell.text}`,
        );
        const label = standingFor(cell, `${headerOf(column).text}: ${cell.text}`);
        const moved = extra.get(expression.text) ?? { column: { expression, label }, rows: new Map() };
        extra.set(expression.text, moved);
        moved.rows.set(index, standingFor(cell, "true"));
        return standingFor(cell, "-");
      });
      return { ...row, tests, values: row.values.map((cell, output) => freeValue(cell, place, output)) };
    });
    const moved = [...extra.values()];
    return {
      ...table,
      columns: [...columns, ...moved.map(({ column }) => column)],
      outputs: table.outputs.map((output, index) => ({
        ...output,
        fallback: output.fallback && freeValue(output.fallback, `the default of ${name}`, index),
      })),
      rows: rows.map((row, index) => ({
        ...row,
        tests: [...row.tests, ...moved.map((each) => each.rows.get(index) ?? standingFor(row.start, "-"))],
      })),
    };
  }
}

export function compileModel(model: ModelDraft, faults: SourceFaults): CompiledModel | Refused[] {
  const { draft: written, imports, types, lacks } = model;
  const freeing = new Freeing(types);
  freeing.noteImports(imports);
  let draft = freeing.free(written, [], lacks);
  for (let round = 1; ; round++) {
    const compiled = compileDraft(draft, faults);
    if (!Array.isArray(compiled)) {
      // A free input's type is a guess, which would show breaches that the model does not have.
      if (freeing.lacks.length === 0) freeing.noteBreaches(findBreaches(model, compiled.checked));
      const { unread } = freeing;
      const finish: Compiled["finish"] = (pack) => {
        const finished = compiled.finish(pack);
        return { ...finished, tables: { formulas: [], ...finished.tables, unread } };
      };
      return { ...compiled, finish, lacks: freeing.lacks };
    }
    const before = freeing.lacks.length;
    draft = freeing.free(draft, compiled, lacks);
    if (freeing.lacks.length === before || round === MOST_ROUNDS || !faults.isEmpty) return compiled;
  }
}
