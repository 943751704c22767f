import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { type KeyReport, publicKeyOfSeed } from "../../workspace/signing.ts";
import { expectedKeyField } from "../record-fields.ts";

export const seedField = required(text({ argv: "<seed>", help: "The file that holds the key's secret" }));

export const keyFormats: Formats<KeyReport> = { human: ({ publicKey }) => `${publicKey}\n` };

export const command = defineCommand({
  summary: "Print the public key of a signing key.",
  example: "jpack audit key public /var/lib/jpack/decisions.seed > decisions.pub",
  input: { seed: seedField, publicKey: expectedKeyField },
  run: publicKeyOfSeed,
  formats: keyFormats,
});
