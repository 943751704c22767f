// Fields that several commands share about records: what a caller can have kept in one, and keys.

import * as v from "valibot";
import { Binding } from "../audit/binding.ts";
import { stringify } from "../core/json/stringify.ts";
import { Citations } from "../core/matrix/citations.ts";
import { type Declaration, type Field, field, text } from "../door/field.ts";
import type { DocumentRef } from "../workspace/documents.ts";

/** A file on the command line, and over MCP the value itself. */
function shapedField(declaration: Declaration, shape: v.GenericSchema): Field<DocumentRef | undefined> {
  const onArgv = v.pipe(
    v.string(),
    v.transform((path) => (path ? { path } : undefined)),
  );
  const onTool = v.pipe(
    shape,
    v.transform((value) => ({ name: declaration.tool ?? "", text: stringify(value) })),
  );
  return field<DocumentRef | undefined>(declaration, onArgv, onTool, undefined);
}

export const citesField = shapedField(
  {
    argv: "--cites <file>",
    tool: "cites",
    help: "Receipts to name in the decision's record",
    code: "INVOCATION-CITES",
  },
  Citations,
);

export const bindingField = shapedField(
  {
    argv: "--binding <file>",
    tool: "binding",
    help: "A `kind` and a `digest` of the caller's own, to keep in the decision's record",
    code: "INVOCATION-BINDING",
  },
  Binding,
);

export const refField = text({
  argv: "--ref <text>",
  tool: "ref",
  help: "The caller's name for the case, by which `jpack audit show` finds its record",
});

/** An empty name is kept, and fails: an unset shell variable must not turn the check off. */
export const expectedKeyField = field<string | undefined>(
  { argv: "--public-key <file>", help: "The public key that the seed must have" },
  v.string(),
  v.string(),
  undefined,
);
