import { count } from "../../core/diagnostic/text.ts";
import type { PackValidateReport } from "../../operations/packs/validate.ts";
import type { Formats } from "../formats.ts";
import { page } from "../layout.ts";
import { strayFileBlocks } from "../rows.ts";
import { checkBlocks, verdictLine } from "./checks.ts";

export const formats: Formats<PackValidateReport> = {
  human(report, view) {
    const { passed, failed } = report.summary;
    return page(...strayFileBlocks(report.strayFiles, view), ...checkBlocks(report, view), [
      verdictLine(`${count(passed, "pack")} valid, ${failed} invalid`, report.status === "valid", failed, view),
    ]);
  },
};
