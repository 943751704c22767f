import type { ReportOf } from "../../operations/operation.ts";
import type { operation } from "../../operations/records/checkpoint.ts";
import type { Formats } from "../formats.ts";

export const formats: Formats<ReportOf<typeof operation>> = {
  human: ({ checkpoints }) => checkpoints.map((line) => `${JSON.stringify(line)}\n`).join(""),
};
