import { count } from "../../core/diagnostic/text.ts";
import type { PackLintReport } from "../../operations/packs/lint.ts";
import type { Formats } from "../formats.ts";
import { page } from "../layout.ts";
import { checkBlocks, verdictLine } from "./checks.ts";

export const formats: Formats<PackLintReport> = {
  human(report, view) {
    const { passed, failed } = report.summary;
    const last =
      report.status === "skipped"
        ? view.strong(view.warn("Nothing was checked: no pack reads a fact or declares evidence."))
        : verdictLine(`${count(passed, "pack")} passed, ${failed} failed`, report.status === "passed", failed, view);
    return page(...checkBlocks(report, view), [last]);
  },
};
