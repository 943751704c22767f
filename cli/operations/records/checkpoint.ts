import type { Checkpoint } from "../../audit/checkpoint.ts";
import { readTrail } from "../../audit/trail-file.ts";
import { verifyTrail } from "../../audit/verify.ts";
import { badArguments, EXIT, refuse } from "../../core/diagnostic/result.ts";
import { quotePath } from "../../core/diagnostic/text.ts";
import { integer } from "../field.ts";
import { answer, defineOperation } from "../operation.ts";
import { sinceField, trailFields, withChosenTrail } from "./chosen-trail.ts";

export const operation = defineOperation({
  summary: "Print a checkpoint of the audit trail's last record, to be kept somewhere else.",
  example: "jpack audit checkpoint >> checkpoints.jsonl",
  input: {
    ...trailFields,
    since: { ...sinceField, help: "Print one for each record after this line" },
    limit: integer({ argv: "--limit <count>", help: "With --since, print at most this many" }, 1),
  },
  run({ since, limit, ...choice }, context) {
    if (limit !== undefined && since === undefined) {
      return badArguments("--limit needs --since");
    }
    return withChosenTrail(context, choice, (file) => {
      const checkpoints: Checkpoint[] = [];
      const visit = (checkpoint: Checkpoint): void => {
        if (checkpoint.sequence > (since ?? Infinity) && checkpoints.length !== limit) checkpoints.push(checkpoint);
      };
      const verified = readTrail(file, (snapshot) => verifyTrail(snapshot, { visit }));
      if (!verified.ok) return verified;
      const { head, findings, coverage } = verified.value;
      const name = quotePath(file.name);
      // A checkpoint of a broken chain would vouch for the damage.
      if (findings[0]) {
        const message = `${name} does not verify at line ${findings[0].line}: ${findings[0].detail}`;
        return refuse("AUDIT-CHECKPOINT-REFUSED", EXIT.failed, message, { hint: "run `jpack audit verify`" });
      }
      if (!head) return refuse("AUDIT-CHECKPOINT-REFUSED", EXIT.failed, `${name} has no chained record yet`);
      if (since === undefined) checkpoints.push(head);
      else if (since > head.sequence) {
        const message = `the chain in ${name} ends at line ${head.sequence}, before line ${since}`;
        return refuse("AUDIT-CHECKPOINT-REFUSED", EXIT.failed, message, { hint: "it may have been cut short" });
      }
      const notes = coverage.uncovered > 0 ? [`the unchained lines after line ${head.sequence} are not covered`] : [];
      return answer(
        { status: "valid", trailPath: file.name, head, checkpoints, uncovered: coverage.uncovered },
        EXIT.ok,
        { notes },
      );
    });
  },
});
