import { writable } from "../../audit/append.ts";
import { resemblesTrail } from "../../audit/recognise.ts";
import { repairTrail } from "../../audit/repair.ts";
import { readTrail } from "../../audit/trail-file.ts";
import { TOOL } from "../envelope.ts";
import { answer, defineOperation } from "../operation.ts";
import { notATrail, trailFields, withChosenTrail } from "./chosen-trail.ts";

export const operation = defineOperation({
  summary: "Close the audit trail's torn last line, keeping it, so that decisions can be recorded again.",
  example: "jpack audit repair",
  writes: ["audit"],
  input: trailFields,
  run: (input, context) =>
    withChosenTrail(context, input, (file) => {
      // A mistyped --trail must not get a lock file, a new mode or a record.
      const known = readTrail(file, (extent) => !input.trail || resemblesTrail(extent));
      if (!known.ok) return known;
      if (!known.value) return notATrail(file);
      const repaired = repairTrail(writable(file, context.permit, "audit"), { surface: context.command, tool: TOOL });
      if (!repaired.ok) return repaired;
      return answer({
        status: repaired.value ? "repaired" : "intact",
        trailPath: file.name,
        discontinuity: repaired.value,
      });
    }),
});
