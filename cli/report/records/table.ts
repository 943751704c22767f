import type { recordOperations } from "../../operations/records/table.ts";
import type { FormatTable } from "../formats.ts";

export const recordFormats: FormatTable<typeof recordOperations> = {
  "packs lock": async () => ({ formats: (await import("./lock.ts")).lockFormats }),
  "packs verify": async () => ({ formats: (await import("./lock.ts")).driftFormats }),
  "audit verify": () => import("./verify-trail.ts"),
  "audit checkpoint": async () => ({ formats: (await import("./upkeep.ts")).checkpointFormats }),
  "audit repair": async () => ({ formats: (await import("./upkeep.ts")).repairFormats }),
  "audit replay": () => import("./replay.ts"),
};
