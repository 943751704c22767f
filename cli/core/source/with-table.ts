import type { FactsExtension, Formula } from "../formula/extension.ts";
import type { DecisionTable, OutputCell, Table } from "../formula/table.ts";
import type { Pack } from "../pack/pack.ts";
import { compileRows } from "./rules.ts";

function outputTable(decision: DecisionTable, former: Table): Table {
  const output = decision.outputs.indexOf(former.outputs[0] ?? "");
  const rows = decision.rows.map((row) => ({ ...row, values: [row.values[output] as OutputCell] }));
  return { ...former, columns: decision.columns, order: decision.order, rows };
}

function withBodies({ formulas }: FactsExtension, replace: (table: Table) => Table): Formula[] {
  return formulas.map((formula) => {
    const { body } = formula;
    return body.kind === "table" ? { ...formula, body: { ...body, table: replace(body.table) } } : formula;
  });
}

/**
 * The pack with the table at `edited.pointer` replaced, as if its author had made the edit. The table must keep its
 * types and outcomes, and use no formula that it did not use before. Where rows are left out, `order` must follow.
 */
export function withTable(pack: Pack, edited: Table): Pack {
  const { facts, tables } = pack;
  if (facts === undefined || tables === undefined) throw new Error("the pack has no tables");
  const replace = (table: Table): Table => (table.pointer === edited.pointer ? edited : table);
  if (tables.decision?.pointer !== edited.pointer) {
    const formulas = withBodies(facts, replace);
    return { ...pack, facts: { ...facts, formulas }, tables: { ...tables, formulas: tables.formulas.map(replace) } };
  }
  const decision = { ...tables.decision, ...edited };
  const kept = withBodies(facts, (table) => (table.isOutputOfDecision ? outputTable(decision, table) : replace(table)));
  const { rules, exceptions, applicability, conditions, clauses } = compileRows(decision, {
    outcomes: decision.rows.map(({ values }) => String(values[decision.outcomeColumn]?.constant)),
    taken: [...facts.tree.members.keys(), ...facts.names],
  });
  const formulas = [
    ...kept.filter(({ isCondition }) => !isCondition),
    ...conditions.map(({ name, definition, body }) => ({ name, definition, body, isCondition: true })),
  ];
  const { applicability: _, ...rest } = pack;
  return {
    ...rest,
    rules,
    exceptions,
    ...(applicability && { applicability }),
    facts: { ...facts, formulas },
    tables: { ...tables, decision: { ...decision, clauses } },
  };
}
