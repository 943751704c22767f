import { count, sanitize } from "../../core/diagnostic/text.ts";
import type { ReportOf } from "../../operations/operation.ts";
import type { operation } from "../../operations/records/repair.ts";
import type { Formats } from "../formats.ts";
import { page } from "../layout.ts";

export const formats: Formats<ReportOf<typeof operation>> = {
  human({ trailPath, discontinuity }, view) {
    const name = sanitize(trailPath);
    if (!discontinuity) return page([`nothing to repair: ${name} does not end in a torn line`]);
    const { line, bytes } = discontinuity;
    const what = `line ${line} (${count(bytes, "byte")}) is kept as it was, and line ${line + 1} marks the gap`;
    return page([`${view.good("repaired")} ${name}: ${what}`]);
  },
};
