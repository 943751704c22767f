import type { Table } from "../operation.ts";

export const packOperations = {
  "packs test": { alias: "test-packs", load: () => import("./test.ts") },
  "packs list": { alias: "list-packs", load: () => import("./list.ts") },
  "get-pack": { load: () => import("./get.ts") },
  "experimental evaluate": { alias: "evaluate", load: () => import("./evaluate.ts") },
  "packs validate": { load: () => import("./validate.ts") },
  "packs lint": { load: () => import("./lint.ts") },
  "packs schema": { load: () => import("./schema.ts") },
} satisfies Table;
