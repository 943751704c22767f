import type { Draft } from "../draft.ts";
import { UniqueNames } from "../ids.ts";
import { type SourceFaults, standingFor, type Written } from "../written.ts";
import { findInputs } from "./inputs.ts";
import { type Model, type ModelTable, readModel } from "./model.ts";
import { type ResolvedModel, resolveModel } from "./resolve.ts";
import { readXml } from "./xml.ts";

export interface ModelDraft {
  readonly draft: Draft;
  readonly imports: Model["imports"];
  readonly types: Model["types"];
  readonly typeRefs: ResolvedModel["typeRefs"];
  /** The draft's tables, with what the model declares of their columns. */
  readonly tables: readonly ModelTable[];
  /** Undefined if no knowledge model with a declared type is called. */
  readonly withCallsMarked: () => ({ readonly draft: Draft } & Pick<ResolvedModel, "declarations">) | undefined;
  /** The pieces of FEEL that cannot be evaluated, with the reasons. */
  readonly lacks: ReadonlyMap<Written, string>;
}

/** Modellers leave a blank column in a table that needs none, and may repeat an id or an output's name. */
function tidied(table: ModelTable): ModelTable {
  const isUsed = table.columns.map(
    ({ expression }, index) =>
      expression.text !== "" || table.rows.some(({ tests }) => !/^-?$/.test(tests[index]?.text ?? "")),
  );
  const ids = new UniqueNames("-");
  const names = new UniqueNames(" ");
  return {
    ...table,
    columns: table.columns.filter((_, index) => isUsed[index]),
    outputs: table.outputs.map((output) => ({
      ...output,
      name: standingFor(output.name, names.take(output.name.text)),
    })),
    rows: table.rows.map((row) => ({
      ...row,
      id: row.id && standingFor(row.id, ids.take(row.id.text)),
      tests: row.tests.filter((_, index) => isUsed[index]),
    })),
  };
}

export function readDmn(file: Written, faults: SourceFaults): ModelDraft | undefined {
  const root = readXml(file, faults);
  const model = root && readModel(root, faults);
  if (model === undefined) return undefined;
  const resolved = resolveModel(model, "plain");
  const { inputs, lacks } = findInputs(model, resolved);
  const { formulas, finals, typeRefs } = resolved;
  const tables = resolved.tables.map(tidied);
  const question =
    finals.length === 1 ? model.decisions.find(({ name }) => name.text === finals[0]?.text)?.question : undefined;
  const draft: Draft = {
    start: model.start,
    settings: question ? { question } : {},
    inputs,
    formulas,
    tables,
    conclusion: { dialect: "dmn", finals },
  };
  const withCallsMarked: ModelDraft["withCallsMarked"] = () => {
    if (resolved.declarations.size === 0) return undefined;
    const marked = resolveModel(model, "marked");
    const { formulas, declarations } = marked;
    // An argument that no body uses may read an input that nothing else does.
    const names = new Set(inputs.map(({ name }) => name.text));
    const further = findInputs(model, marked).inputs.filter(({ name }) => !names.has(name.text));
    return {
      draft: { ...draft, inputs: [...inputs, ...further], formulas, tables: marked.tables.map(tidied) },
      declarations,
    };
  };
  return { draft, imports: model.imports, types: model.types, typeRefs, tables, withCallsMarked, lacks };
}
