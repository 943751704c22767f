import { quote } from "../../diagnostic/text.ts";
import { usesOf } from "../../formula/program.ts";
import type { Checked } from "../../formula/syntax.ts";
import { columnPointer, rowName, valuePointer } from "../../formula/table.ts";
import { pointerTo } from "../../json/pointer.ts";
import { FACTS_EXTENSION, type Pack } from "../../pack/pack.ts";
import type { AnalysisContext } from "../context.ts";
import type { AnalysisFinding } from "../finding.ts";
import type { Formulas } from "../formulas/encode.ts";
import type { Symbolic } from "../formulas/symbolic.ts";
import { ALWAYS, type Claim, NEVER, not } from "../logic/logic.ts";
import { tablesOf } from "./tables.ts";

/** An expression that the author wrote, and the inputs for which its value is used. */
interface Written {
  readonly node: Checked;
  readonly pointer: string;
  readonly name: string;
  readonly isUsed: Claim;
}

/** A table that is unknown for lack of a row, or for too many, has findings of its own. */
function* writtenIn(pack: Pack, formulas: Formulas): Generator<Written> {
  for (const { name, body, isCondition } of formulas.extension.formulas) {
    const pointer = pointerTo(["extensions", FACTS_EXTENSION, "formulas", name]);
    if (!isCondition && body.kind !== "table")
      yield { node: body, pointer, name: `the formula ${quote(name)}`, isUsed: ALWAYS };
  }
  for (const table of tablesOf(pack)) {
    for (const [index, { expression, header }] of table.columns.entries()) {
      yield {
        node: expression,
        pointer: columnPointer(table, index),
        name: `the column ${quote(header)}`,
        isUsed: ALWAYS,
      };
    }
    for (const [row, { values }] of table.rows.entries()) {
      for (const [index, { expression, text }] of values.entries()) {
        if (expression.kind === "literal") continue;
        const name = `${quote(text)}, in ${rowName(table, row)} of ${quote(table.name)},`;
        yield { node: expression, pointer: valuePointer(table, row, index), name, isUsed: formulas.takes(table, row) };
      }
    }
  }
}

/** Each is reported where it first arises, and not again in the formulas that use it. */
export function* unknownFormulas(context: AnalysisContext, formulas: Formulas): Generator<AnalysisFinding> {
  const { space, model, finder, replay } = context;
  const { symbolics } = formulas;
  const complete = space.logic.inside(space.complete);
  for (const { node, pointer, name, isUsed } of writtenIn(model.pack, formulas)) {
    const isUnknown = symbolics.hasUnknown(formulas.value(node));
    if (isUnknown === NEVER) continue;
    const used = Array.from(usesOf(node).formulas, (each) =>
      not(symbolics.hasUnknown(formulas.values.get(each) as Symbolic)),
    );
    const found = finder.findOutside([isUnknown, isUsed, complete, ...used], []);
    if (!found) continue;
    const { witness } = found;
    const cause = witness.assumes ? "" : `: ${replay.whyUnknown(witness, node)}`;
    yield {
      kind: "unknown-formula",
      severity: witness.assumes ? "note" : "warning",
      pointer,
      witness,
      message: `${name} can be unknown though no input is missing${cause}`,
    };
  }
}
