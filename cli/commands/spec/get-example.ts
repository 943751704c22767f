import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import { showExamples } from "../../workspace/examples.ts";
import { command as examples } from "./examples.ts";

export const command = defineCommand({
  summary: "Print one example pack.",
  example: "jpack get-example refunds",
  tool: {
    name: "get_example",
    description:
      "Gives the text of a complete, valid pack to start from, such as `refunds`. `list_examples` has the names.",
  },
  input: {
    ...examples.input,
    name: required<string>(text({ argv: "<name>", tool: "name", help: "The example's name" })),
  },
  writes: ["new-file"],
  run: showExamples,
  formats: examples.formats,
});
