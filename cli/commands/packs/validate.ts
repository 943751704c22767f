import { count } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { checkBlocks, verdictLine } from "../../report/pack-checks.ts";
import { strayFileBlocks } from "../../report/rows.ts";
import { type PackValidateReport, validatePacks } from "../../workspace/validate-packs.ts";
import { configField, packIdField } from "../fields.ts";

const formats: Formats<PackValidateReport> = {
  human(report, view) {
    const { passed, failed } = report.summary;
    return page(...strayFileBlocks(report.strayFiles, view), ...checkBlocks(report, view), [
      verdictLine(`${count(passed, "pack")} valid, ${failed} invalid`, report.status === "valid", failed, view),
    ]);
  },
};

export const command = defineCommand({
  summary: "Check the project's packs, matrices, paths, version pins and hints, without running a row.",
  example: "jpack packs validate",
  input: { id: packIdField, config: configField },
  run: validatePacks,
  formats,
});
