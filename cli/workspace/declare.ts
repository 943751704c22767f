import { declareInputs, type IgnoredUnknown, ignoredUnknowns } from "../core/analysis/declare.ts";
import type { Exactness } from "../core/analysis/logic/budget.ts";
import { describeLocation, type Location } from "../core/diagnostic/diagnostic.ts";
import { describeProblem, EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { listed, quote } from "../core/diagnostic/text.ts";
import { sourceFromText } from "../core/json/source.ts";
import { stringify } from "../core/json/stringify.ts";
import type { Json, JsonObject } from "../core/json/value.ts";
import { formatOf } from "../core/source/format.ts";
import { packFrom } from "./choose.ts";
import { type DocumentRef, deliver } from "./documents.ts";
import { loadPackFrom } from "./load.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

export interface DeclareOptions {
  readonly pack: DocumentRef;
  readonly write: string | undefined;
}

export interface DeclareReport extends Exactness {
  readonly status: "declared";
  /** Each input's type, by name. */
  readonly inputs: Readonly<Record<string, string>>;
  /** The `"onUnknown": "ignore"` that still let a missing input reach an outcome. Only if it is exact are they all. */
  readonly ignored: readonly (IgnoredUnknown & { readonly location: Location })[];
  /** Unless it went to a file. */
  readonly pack?: Json | undefined;
  readonly writtenTo?: string | undefined;
}

function noteOn({ id, missing, outcomeId, location }: DeclareReport["ignored"][number]): string {
  const lack = listed(missing.map(quote));
  return `${describeLocation(location)}: without ${lack}, ${quote(id)} is ignored and the pack can still give ${quote(outcomeId)}; to stop that, write "onUnknown": "escalate"`;
}

export async function declare(
  { pack: reference, write = "-" }: DeclareOptions,
  workspace: Workspace<"new-file">,
): Promise<Result<Answer<DeclareReport>>> {
  const chosen = await packFrom(reference, workspace);
  if (!chosen.ok) return chosen;
  const { evaluator, document, locate, source } = chosen.value.loaded;
  if (!evaluator.ok) {
    const { evaluationError: _, ...refusal } = evaluator.refusal;
    return { ok: false, refusal };
  }
  if (formatOf(source) !== "json") {
    const hint = "`jpack convert` writes it as a JSON pack";
    return refuse("DECLARE-FORMAT", EXIT.unsupported, "a pack of tables declares its inputs already", { hint });
  }
  const { pack } = evaluator.value;
  const declared = pack.facts ? ok(document as JsonObject) : declareInputs(document as JsonObject, pack, locate);
  if (!declared.ok) return declared;
  const text = `${stringify(declared.value, { indent: true })}\n`;
  const copy = (await loadPackFrom(sourceFromText("the declared pack", text))).evaluator;
  if (!copy.ok)
    return refuse("DECLARE-TYPE", EXIT.failed, `with its inputs declared, ${describeProblem(copy.refusal)}`);
  const delivery = deliver(workspace, write, text, "DECLARE-WRITE");
  if (!delivery.ok) return delivery;

  const { writtenTo } = delivery.value;
  const { ignored, ...proof } = ignoredUnknowns(copy.value.pack);
  const report: DeclareReport = {
    status: "declared",
    inputs: Object.fromEntries(copy.value.pack.facts?.inputs.map(({ name, declaration }) => [name, declaration]) ?? []),
    ignored: ignored.map((each) => ({ ...each, location: locate(each.pointer) })),
    ...proof,
    pack: writtenTo === undefined ? declared.value : undefined,
    writtenTo,
  };
  const notes = [
    ...(pack.facts ? ["the pack declares its inputs already, and is unchanged"] : []),
    ...report.ignored.map(noteOn),
    ...(proof.reason ? [`other rules may be ignored too: ${proof.reason}`] : []),
  ];
  return answer(report, EXIT.ok, { document: delivery.value.document, notes });
}
