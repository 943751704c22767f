import { present } from "../../argv/present.ts";
import { defineCommand } from "../../door/command.ts";
import { flag } from "../../door/field.ts";
import { rule, rulingFields, rulingFormats } from "./rule.ts";

export const command = defineCommand({
  summary: "Show a held tool call in full, and let that exact call run once.",
  example: "jpack govern approve 3f9c2a7be1d04c58",
  writes: ["govern-state"],
  input: { ...rulingFields, yes: flag({ argv: "--yes", help: "Do not ask. Without a terminal, this is required" }) },
  formats: rulingFormats,
  execute: (input, context, invocation) =>
    present(invocation, rule(input, "approved", context, invocation), rulingFormats),
});
