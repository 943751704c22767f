import { sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { problemLines } from "../../report/problem.ts";
import { type PackSignatureReport, verifyPackSignature } from "../../workspace/pack-signature.ts";

const formats: Formats<PackSignatureReport> = {
  human({ status, packPath, keyId, diagnostics = [] }, view) {
    const signed = `${sanitize(packPath)} is signed by key ${keyId}`;
    if (status === "valid") return page([`${view.good("valid:")} ${signed}`]);
    const headline = `${view.bad(`${status}:`)} ${signed}, but the pack is ${status.replace("pack-", "")}`;
    return page([headline], ...diagnostics.map((diagnostic) => problemLines(diagnostic, view)));
  },
};

export const command = defineCommand({
  summary: "Check that a pack is signed by the key that you expect, and then that it is valid.",
  example: "jpack packs verify-signature packs/refunds.pack.json --public-key authors.pub",
  input: {
    pack: required(text({ argv: "<pack>", help: "The pack's file" })),
    publicKey: required(text({ argv: "--public-key <file>", help: "The key that must have signed it" })),
    signature: text({ argv: "--signature <file>", help: "The signature (default: <pack>.sig.json)" }),
  },
  run: verifyPackSignature,
  formats,
});
