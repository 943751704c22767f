import type { recordOperations } from "../../operations/records/table.ts";
import type { FormatTable } from "../formats.ts";

export const recordFormats: FormatTable<typeof recordOperations> = {
  "packs lock": () => import("./lock.ts"),
  "packs verify": () => import("./verify-lock.ts"),
  "audit verify": () => import("./verify-trail.ts"),
  "audit checkpoint": () => import("./checkpoint.ts"),
  "audit repair": () => import("./repair.ts"),
  "audit replay": () => import("./replay.ts"),
};
