import type { Table } from "../operation.ts";

export const specOperations = {
  "spec validate": { alias: "validate", load: () => import("./validate.ts") },
  "validate-expectations": { load: () => import("./validate-expectations.ts") },
  "spec schema": { load: () => import("./schema.ts") },
  "spec examples": { load: () => import("./examples.ts") },
  "get-example": { load: () => import("./get-example.ts") },
  "spec test-conformance": { load: () => import("./test-conformance.ts") },
  "experimental evaluate-corpus": { load: () => import("./evaluate-corpus.ts") },
  types: { load: () => import("./types.ts") },
  version: { load: () => import("./version.ts") },
} satisfies Table;
