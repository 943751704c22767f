import type { Table } from "../operation.ts";

export const recordOperations = {
  "packs lock": { load: () => import("./lock.ts") },
  "packs verify": { load: () => import("./verify-lock.ts") },
  "audit verify": { load: () => import("./verify-trail.ts") },
  "audit checkpoint": { load: () => import("./checkpoint.ts") },
  "audit repair": { load: () => import("./repair.ts") },
  "audit replay": { load: () => import("./replay.ts") },
} satisfies Table;
