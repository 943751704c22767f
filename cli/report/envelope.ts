import { TOOL } from "../workspace/members.ts";
import type { Report } from "../workspace/workspace.ts";

export interface Envelope {
  readonly outputVersion: "2";
  readonly tool: typeof TOOL;
  readonly command: string;
}

export function payloadOf<R extends Report>(command: string, report: R): Envelope & R {
  return { outputVersion: "2", tool: TOOL, command, ...report };
}
