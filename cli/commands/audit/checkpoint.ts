import { defineCommand } from "../../door/command.ts";
import { integer } from "../../door/field.ts";
import type { Formats } from "../../report/formats.ts";
import { type CheckpointReport, checkpointTrail } from "../../workspace/trail.ts";
import { sinceField, trailFields } from "../fields.ts";

const formats: Formats<CheckpointReport> = {
  human: ({ checkpoints }) => checkpoints.map((line) => `${JSON.stringify(line)}\n`).join(""),
};

export const command = defineCommand({
  summary: "Print a checkpoint of the audit trail's last record, to be kept somewhere else.",
  example: "jpack audit checkpoint >> checkpoints.jsonl",
  input: {
    ...trailFields,
    since: { ...sinceField, help: "Print one for each record after this line" },
    limit: integer({ argv: "--limit <count>", help: "With --since, print at most this many" }, 1),
  },
  run: checkpointTrail,
  formats,
});
