import type { ExamplesReport } from "../../operations/spec/examples.ts";
import type { Formats } from "../formats.ts";
import { columns, page } from "../layout.ts";
import { describeWritten } from "../written.ts";

export const formats: Formats<ExamplesReport> = {
  human: (report, view) =>
    "examples" in report
      ? page(columns(report.examples.map(({ name, focus }) => [view.strong(name), focus])), [
          view.faint("`jpack spec examples NAME` prints one, and --write FILE saves it."),
        ])
      : describeWritten(report),
};
