import * as v from "valibot";
import { EXIT, ok, type Result, recode, refuse } from "../../core/diagnostic/result.ts";
import { MIB } from "../../core/json/limits.ts";
import { readSavedJson } from "../../core/json/read.ts";
import { readShape } from "../../core/json/shape.ts";
import { stringify } from "../../core/json/stringify.ts";
import { type Citation, Citations } from "../../core/matrix/citations.ts";
import { isStdin, readDocument } from "../documents.ts";
import { type DocumentRef, field } from "../field.ts";
import type { Context } from "../operation.ts";

const CITATIONS_BYTES = MIB;
const CODE = "INVOCATION-CITES";

export const citesField = field<DocumentRef | undefined>(
  { argv: "--cites <file>", tool: "cites", help: "Receipts to name in the decision's record", code: CODE },
  v.pipe(
    v.string(),
    v.transform((path) => (path ? { path } : undefined)),
  ),
  v.pipe(
    Citations,
    v.transform((cites) => ({ name: "cites", text: stringify(cites) })),
  ),
  undefined,
);

/** Only their shape is checked: nothing here can tell whether a receipt exists or its signature holds. */
export function readCitations(context: Context, reference: DocumentRef | undefined): Result<readonly Citation[]> {
  if (reference === undefined) return ok([]);
  if (isStdin(reference)) return refuse("INVOCATION-STDIN", EXIT.malformed, "citations cannot come from stdin");
  const source = readDocument(context, reference, CITATIONS_BYTES);
  if (!source.ok) return source;
  const parsed = readSavedJson(source.value);
  if (!parsed.ok) return recode(parsed, CODE, EXIT.malformed);
  return readShape(Citations, parsed.value, { source: source.value, code: CODE, exit: EXIT.malformed });
}
