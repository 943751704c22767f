import { present } from "../../argv/present.ts";
import { defineCommand } from "../../door/command.ts";
import { rule, rulingFields, rulingFormats } from "./rule.ts";

export const command = defineCommand({
  summary: "Make a held tool call VOID until its hold expires.",
  example: "jpack govern reject 3f9c2a7be1d04c58",
  writes: ["govern-state"],
  input: rulingFields,
  formats: rulingFormats,
  execute: (input, context, invocation) =>
    present(invocation, rule(input, "rejected", context, invocation), rulingFormats),
});
