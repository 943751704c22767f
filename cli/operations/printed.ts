import { ok, type Result } from "../core/diagnostic/result.ts";
import { sourceFromText } from "../core/json/source.ts";
import { stringify } from "../core/json/stringify.ts";
import { sha256Hex } from "../host/digest.ts";
import { deliver } from "./documents.ts";
import type { Context } from "./operation.ts";

export interface PrintedMembers {
  readonly bytes: number;
  readonly sha256: string;
  readonly writtenTo?: string | undefined;
}

export interface Printed {
  readonly members: PrintedMembers;
  readonly document: string | undefined;
}

/** Writes a JSON document to a new file, or hands it to the reader if no file is named. */
export function printDocument(
  context: Context<"new-file">,
  value: unknown,
  path: string | undefined,
  code: string,
): Result<Printed> {
  const text = `${stringify(value, { indent: true })}\n`;
  const delivery = deliver(context, path ?? "-", text, code);
  if (!delivery.ok) return delivery;
  const { bytes } = sourceFromText("", text);
  const { writtenTo, document } = delivery.value;
  return ok({ members: { bytes: bytes.length, sha256: sha256Hex(bytes), writtenTo }, document });
}
