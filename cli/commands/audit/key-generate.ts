import { defineCommand } from "../../door/command.ts";
import { generateSeed } from "../../workspace/signing.ts";
import { keyFormats, seedField } from "./key-public.ts";

export const command = defineCommand({
  summary: "Write a new signing key to a private file, and print its public key.",
  example: "jpack audit key generate /var/lib/jpack/decisions.seed > decisions.pub",
  writes: ["new-file"],
  input: { seed: seedField },
  run: generateSeed,
  formats: keyFormats,
});
