import * as v from "valibot";
import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import { getPack } from "../../workspace/list-packs.ts";
import { configField } from "../fields.ts";

export const command = defineCommand({
  summary: "Print one of the project's packs, exactly as it is written. A workbook is shown as Markdown.",
  example: "jpack get-pack refunds",
  tool: {
    name: "get_pack",
    description:
      "Gives the exact text of one of the project's packs, by the `id` that list_packs shows. A workbook is given as Markdown. It does not validate the pack.",
    output: { id: v.string(), sha256: v.string(), text: v.string() },
  },
  input: {
    id: required(text({ argv: "<id>", tool: "pack_id", help: "The pack's decision id" })),
    config: configField,
  },
  run: getPack,
});
