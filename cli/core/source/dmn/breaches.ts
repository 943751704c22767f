import { quote } from "../../diagnostic/text.ts";
import type { FactsExtension } from "../../formula/extension.ts";
import { type Checked, partsOf } from "../../formula/syntax.ts";
import type { Table } from "../../formula/table.ts";
import { compileDraft } from "../compile.ts";
import { SourceFaults, type Written } from "../written.ts";
import { DeclaredTypes } from "./declared-type.ts";
import { type ItemType, type ModelTable, typeNamed } from "./model.ts";
import type { ModelDraft } from "./read.ts";
import type { Declaration } from "./resolve.ts";

/** A value that may break what the model declares of it. */
export interface Breach {
  readonly at: Written;
  readonly place: string;
  readonly cause: string;
  /** The formula or table that holds it. */
  readonly formula: string;
}

type Duty = Declaration & { readonly node: Checked };

/** Modellers give every new column the type `string`, and authors often leave it so whatever the column holds. */
function ofColumn(typeRef: string | undefined, allowed: ItemType["allowed"]): ItemType {
  return typeNamed(typeRef === "string" ? undefined : typeRef, allowed);
}

function* dutiesOfTable(written: ModelTable, { name, columns, rows, fallback = [] }: Table): Generator<Duty> {
  for (const [index, { expression: node, header }] of columns.entries()) {
    const column = written.columns[index];
    if (column === undefined) continue;
    const declared = ofColumn(column.expression.typeRef, column.allowed);
    yield { node, declared, at: column.expression, place: `the header ${quote(header)} of ${quote(name)}` };
  }
  for (const [index, output] of written.outputs.entries()) {
    const declared = ofColumn(output.typeRef, output.allowed);
    const seen = new Set<Checked>();
    for (const [row, cells] of [...rows.map(({ values }) => values), fallback].entries()) {
      const node = cells[index]?.expression;
      const at = written.rows[row]?.values[index] ?? output.fallback;
      if (node === undefined || at === undefined || seen.has(node)) continue;
      seen.add(node);
      const which = row < rows.length ? `row ${row + 1}` : "the default";
      yield { node, declared, at, place: `${which} of ${quote(name)}, column ${quote(output.name.text)}` };
    }
  }
}

function dutiesOfCalls(node: Checked, declarations: ReadonlyMap<string, Declaration>): Duty[] {
  const own = (node.kind === "record" ? node.members : []).flatMap(({ name, value }) => {
    const declaration = declarations.get(name);
    return declaration ? { ...declaration, node: value } : [];
  });
  return [...own, ...partsOf(node).flatMap((part) => dutiesOfCalls(part, declarations))];
}

function breachesIn(
  checked: FactsExtension,
  { types }: ModelDraft,
  dutiesOf: (name: string, body: Checked) => readonly Duty[],
): Breach[] {
  const declaredTypes = new DeclaredTypes(checked, types);
  return checked.formulas.flatMap(({ name, body }) => {
    const found = dutiesOf(name, body).flatMap(({ node, declared, at, place }) => {
      const cause = declaredTypes.breach(node, declared);
      return cause === undefined ? [] : { at, place, cause, formula: name };
    });
    // A bad cell breaks its table's type too, and says more.
    return found.filter(({ cause }, index) => found.findIndex((other) => other.cause === cause) === index);
  });
}

/** `checked` is the model's draft, compiled with nothing left out. */
export function findBreaches(model: ModelDraft, checked: FactsExtension): Breach[] {
  const tables = new Map(model.tables.map((table) => [table.name.text, table]));
  const decisions = new Map(Array.from(model.typeRefs, ([at, typeRef]) => [at.text, { at, typeRef }]));
  const ofDecisions = breachesIn(checked, model, (name, node) => {
    const table = tables.get(name);
    const duties = table && node.kind === "table" ? [...dutiesOfTable(table, node.table)] : [];
    const decision = decisions.get(name);
    return decision
      ? [...duties, { node, declared: typeNamed(decision.typeRef), at: decision.at, place: quote(name) }]
      : duties;
  });
  const calls = model.withCallsMarked();
  if (calls === undefined) return ofDecisions;
  const compiled = compileDraft(calls.draft, new SourceFaults());
  if (!Array.isArray(compiled)) {
    return [
      ...ofDecisions,
      ...breachesIn(compiled.checked, model, (_, body) => dutiesOfCalls(body, calls.declarations)),
    ];
  }
  const [refused] = compiled;
  const cause = `its arguments cannot be held to their declared types: ${refused?.fault.message}`;
  return [...ofDecisions, { at: refused?.written ?? model.draft.start, place: "a call", cause, formula: "" }];
}
