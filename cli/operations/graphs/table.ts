import type { Table } from "../operation.ts";

export const graphOperations = {
  "experimental graph test": { alias: "test-graphs", load: () => import("./test.ts") },
  "experimental graph list": { alias: "list-graphs", load: () => import("./list.ts") },
  "get-graph": { load: () => import("./get.ts") },
  "experimental graph evaluate": { alias: "evaluate-graph", load: () => import("./evaluate.ts") },
  "experimental graph validate": { load: () => import("./validate.ts") },
  "experimental graph explain": { load: () => import("./explain.ts") },
  "experimental graph schema": { load: () => import("./schema.ts") },
} satisfies Table;
