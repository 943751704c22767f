import type { Table } from "../operation.ts";

export const authorOperations = {
  init: { load: () => import("./init.ts") },
  check: { load: () => import("./check.ts") },
} satisfies Table;
