import { count, sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { type RepairReport, repairChosenTrail } from "../../workspace/trail.ts";
import { trailFields } from "../fields.ts";

const formats: Formats<RepairReport> = {
  human({ trailPath, discontinuity }, view) {
    const name = sanitize(trailPath);
    if (!discontinuity) return page([`nothing to repair: ${name} does not end in a torn line`]);
    const { damagedLine: line, bytes } = discontinuity;
    const what = `line ${line} (${count(bytes, "byte")}) is kept as it was, and line ${line + 1} marks the gap`;
    return page([`${view.good("repaired")} ${name}: ${what}`]);
  },
};

export const command = defineCommand({
  summary: "Close the audit trail's torn last line, keeping it, so that decisions can be recorded again.",
  example: "jpack audit repair",
  writes: ["audit"],
  input: trailFields,
  run: repairChosenTrail,
  formats,
});
