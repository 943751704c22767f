import * as v from "valibot";
import { NEWEST_VERSION } from "../../core/pack/versions.ts";
import { defineCommand } from "../../door/command.ts";
import { text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { columns, page } from "../../report/layout.ts";
import { describeWritten } from "../../report/written.ts";
import { type ExamplesReport, showExamples } from "../../workspace/examples.ts";
import { specVersionField, writeField } from "../fields.ts";

const formats: Formats<ExamplesReport> = {
  human: (report, view) =>
    "examples" in report
      ? page(columns(report.examples.map(({ name, focus }) => [view.strong(name), focus])), [
          view.faint("`jpack spec examples NAME` prints one, and --write FILE saves it."),
        ])
      : describeWritten(report),
};

export const command = defineCommand({
  summary: "List the example packs, or print one to start from.",
  example: "jpack spec examples refunds --write returns.pack.json",
  tool: {
    name: "list_examples",
    description: "Lists complete, valid example packs and what each one shows. Fetch one with `get_example`.",
    output: { examples: v.array(v.looseObject({})) },
  },
  input: {
    name: text({ argv: "[name]", help: "The example's name" }),
    version: specVersionField(`The Core version to write it in (default: ${NEWEST_VERSION})`),
    write: writeField,
  },
  writes: ["new-file"],
  run: showExamples,
  formats,
});
