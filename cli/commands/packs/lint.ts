import { count } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { document } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { checkBlocks, verdictLine } from "../../report/pack-checks.ts";
import { lintPacks, type PackLintReport } from "../../workspace/lint.ts";
import { configField, packIdField } from "../fields.ts";

export const producersField = document({
  argv: "--producers <file>",
  help: "A manifest of the facts and evidence that your systems supply (default: the hints in jpack.json)",
});

const formats: Formats<PackLintReport> = {
  human(report, view) {
    const { passed, failed } = report.summary;
    const last =
      report.status === "skipped"
        ? view.strong(view.warn("Nothing was checked: no pack reads a fact or declares evidence."))
        : verdictLine(`${count(passed, "pack")} passed, ${failed} failed`, report.status === "passed", failed, view);
    return page(...checkBlocks(report, view), [last]);
  },
};

export const command = defineCommand({
  summary: "Check that something produces each fact and piece of evidence that the packs read.",
  example: "jpack packs lint --producers producers.json",
  input: { id: packIdField, producers: producersField, config: configField },
  run: lintPacks,
  formats,
});
