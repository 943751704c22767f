import { required, text } from "../field.ts";
import { defineOperation } from "../operation.ts";
import { operation as examples } from "./examples.ts";

export const operation = defineOperation({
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
  run: examples.run,
});
