import type { Table } from "../operation.ts";

export const analysisOperations = {
  analyze: { load: () => import("./analyze.ts") },
  "experimental compare": { alias: "compare", load: () => import("./compare.ts") },
  "packs suggest": { load: () => import("./suggest.ts") },
} satisfies Table;
