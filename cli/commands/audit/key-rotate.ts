import { sanitize } from "../../core/diagnostic/text.ts";
import { defineCommand } from "../../door/command.ts";
import { required, text } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { page } from "../../report/layout.ts";
import { type RotationReport, rotateTrailKey } from "../../workspace/trail.ts";
import { trailFields } from "../fields.ts";

const formats: Formats<RotationReport> = {
  human: ({ trailPath, at, from, next }, view) =>
    page([
      `${view.good("rotated")} ${sanitize(trailPath)}: after line ${at}, key ${next} takes over from ${from}`,
      "Now name the new seed in `audit.signingKey` or JPACK_SIGNING_KEY. Until then, no record is signed.",
    ]),
};

export const command = defineCommand({
  summary: "Hand the signing of the audit trail over from the present key to the next.",
  example: "jpack audit key rotate --next /var/lib/jpack/next.seed",
  writes: ["audit"],
  input: {
    next: required(
      text({ argv: "--next <seed>", help: "The next key, by its absolute path", code: "INVOCATION-AUDIT-KEY" }),
    ),
    ...trailFields,
  },
  run: rotateTrailKey,
  formats,
});
