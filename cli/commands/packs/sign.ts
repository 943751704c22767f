import { sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { type PackSignatureReport, signPack } from "../../workspace/pack-signature.ts";
import { expectedKeyField } from "../record-fields.ts";

const formats: Formats<PackSignatureReport> = {
  human: ({ packPath, signaturePath, keyId }, view) =>
    page([`${view.good("signed")} ${sanitize(packPath)} with key ${keyId}: ${sanitize(signaturePath)}`]),
};

export const command = defineCommand({
  summary: "Sign the exact bytes of a valid pack, in a file beside it.",
  example: "jpack packs sign packs/refunds.pack.json --key /var/lib/jpack/authors.seed",
  writes: ["new-file"],
  input: {
    pack: required(text({ argv: "<pack>", help: "The pack's file" })),
    key: required(text({ argv: "--key <seed>", help: "The signing key, by its absolute path" })),
    publicKey: expectedKeyField,
    output: text({ argv: "--output <file>", help: "The file to create (default: <pack>.sig.json)" }),
  },
  run: signPack,
  formats,
});
