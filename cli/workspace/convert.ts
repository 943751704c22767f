import { badArguments, describeProblem, EXIT, ok, type Result, refuse } from "../core/diagnostic/result.ts";
import { quotePath } from "../core/diagnostic/text.ts";
import type { LoadedPack } from "../core/evaluate/admit.ts";
import { convertPack } from "../core/source/convert.ts";
import { formatOf, formatOfName, type PackFormat } from "../core/source/format.ts";
import { sha256Hex } from "../host/digest.ts";
import { packFrom } from "./choose.ts";
import { type DocumentRef, deliver, type PrintedMembers } from "./documents.ts";
import { loadPackFrom } from "./load.ts";
import { type Answer, answer, type Workspace } from "./workspace.ts";

type Target = Exclude<PackFormat, "dmn">;

export interface ConvertOptions {
  readonly source: DocumentRef;
  readonly write: string;
}

export interface ConvertReport extends PrintedMembers {
  readonly status: "converted";
  readonly from: PackFormat;
  readonly to: Target;
}

/** What is written must load, so that nobody deletes a source for a copy that is of no use. */
async function converted(loaded: LoadedPack, from: PackFormat, to: Target, name: string): Promise<Result<Uint8Array>> {
  if (from === to) return ok(loaded.source.bytes);
  if (from === "json") {
    const hint = "rules need not form a table; to see them as one, run `jpack check --format html`";
    return refuse("CONVERT-FORMAT", EXIT.unsupported, "a JSON pack cannot be converted to a table", { hint });
  }
  const bytes = convertPack(loaded, from, to);
  const copy = bytes.ok ? (await loadPackFrom({ name, bytes: bytes.value })).evaluator : bytes;
  if (copy.ok || !bytes.ok) return bytes;
  const message = `this pack cannot be written as ${to}, since the copy would not load: ${describeProblem(copy.refusal)}`;
  return refuse("CONVERT-FORMAT", EXIT.unsupported, message);
}

export async function convert(
  { source, write }: ConvertOptions,
  workspace: Workspace<"new-file">,
): Promise<Result<Answer<ConvertReport>>> {
  const to = write === "-" ? "json" : formatOfName(write);
  if (to === undefined || to === "dmn") {
    return badArguments(
      `jpack cannot write ${quotePath(write)}`,
      "end the name with .pack.md, .pack.xlsx or .pack.json",
    );
  }
  const chosen = await packFrom(source, workspace);
  if (!chosen.ok) return chosen;
  const { loaded } = chosen.value;
  if (!loaded.evaluator.ok) {
    const { evaluationError: _, ...refusal } = loaded.evaluator.refusal;
    return { ok: false, refusal };
  }
  const from = formatOf(loaded.source);
  const bytes = await converted(loaded, from, to, write);
  if (!bytes.ok) return bytes;
  const delivery = deliver(workspace, write, bytes.value, "CONVERT-WRITE");
  if (!delivery.ok) return delivery;
  const members = { bytes: bytes.value.length, sha256: sha256Hex(bytes.value), writtenTo: delivery.value.writtenTo };
  return answer({ status: "converted", from, to, ...members }, EXIT.ok, { document: delivery.value.document });
}
