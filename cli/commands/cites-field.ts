import * as v from "valibot";
import { stringify } from "../core/json/stringify.ts";
import { Citations } from "../core/matrix/citations.ts";
import { field } from "../door/field.ts";
import type { DocumentRef } from "../workspace/documents.ts";

export const citesField = field<DocumentRef | undefined>(
  {
    argv: "--cites <file>",
    tool: "cites",
    help: "Receipts to name in the decision's record",
    code: "INVOCATION-CITES",
  },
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
